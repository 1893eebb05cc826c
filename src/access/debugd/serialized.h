/* Java's serialization format, as far as the answers of a debug server need it. No object is
 * built: the parser walks over them, and keeps the few kinds of value that those answers carry. */
#ifndef HS_ACCESS_DEBUGD_SERIALIZED_H
#define HS_ACCESS_DEBUGD_SERIALIZED_H

#include "base/buffer.h"

/* java.io.ObjectStreamConstants: STREAM_MAGIC with STREAM_VERSION, TC_STRING and TC_BLOCKDATA. */
#define HS_STREAM_MAGIC 0xaced0005
enum { HS_TAG_STRING = 0x74, HS_TAG_BLOCK = 0x77 };

/* Zero-initialise; it can be used again. */
typedef struct {
    hs_buffer blocks;     /* all primitive data outside fields, run together */
    hs_buffer array;      /* the last array of a primitive type */
    hs_buffer strings;    /* the string values, each with a NUL after it */
    char class_name[128]; /* of the outermost object */
} hs_serialized;

typedef struct {
    /* Reads exactly `size` bytes, or returns false. */
    bool (*read)(void *context, void *data, size_t size);
    void *context;
} hs_byte_source;

/* Reads a stream's header and first block; forgets what `value` held. False if it is malformed. */
bool hs_read_serialized_start(hs_byte_source source, hs_serialized *value);
/* Reads one object. False if it is malformed, or beyond the limits. */
bool hs_read_serialized_object(hs_byte_source source, hs_serialized *value);
void hs_serialized_free(hs_serialized *value);

static inline uint64_t hs_big_endian(const void *data, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | ((const uint8_t *)data)[i];
    return value;
}

#endif
