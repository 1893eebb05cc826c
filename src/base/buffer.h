/* A growing run of bytes, always followed by a NUL. */
#ifndef HS_BASE_BUFFER_H
#define HS_BASE_BUFFER_H

#include "base/error.h"

#include <string.h>

/* Zero-initialise. When memory runs out, `failed` is set for good. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} hs_buffer;

/* Room for `size` more bytes at the end, or NULL; hs_buffer_commit counts those that were used. */
char *hs_buffer_reserve(hs_buffer *buffer, size_t size);
void hs_buffer_commit(hs_buffer *buffer, size_t size);
/* In decimal; several times faster than a format. */
void hs_buffer_add_number(hs_buffer *buffer, uint64_t number);
/* The same in hexadecimal, with leading zeros up to `width` digits, which is at most 16. */
void hs_buffer_add_hex(hs_buffer *buffer, uint64_t number, size_t width);
void hs_buffer_format(hs_buffer *buffer, const char *format, ...) HS_PRINTF(2);
void hs_buffer_truncate(hs_buffer *buffer, size_t length);
/* Never NULL; valid until the next change. */
const char *hs_buffer_text(const hs_buffer *buffer);
/* A sink that appends to `buffer`, and fails beyond 1 GiB. */
hs_sink hs_buffer_sink(hs_buffer *buffer);
void hs_buffer_free(hs_buffer *buffer);
#define HS_AUTO_BUFFER __attribute__((cleanup(hs_buffer_free)))

static inline void hs_buffer_add(hs_buffer *buffer, const void *data, size_t size)
{
    if (size && (size < buffer->capacity - buffer->length || hs_buffer_reserve(buffer, size))) {
        char *end = memcpy(buffer->data + buffer->length, data, size);
        buffer->length += size;
        end[size] = '\0';
    }
}

static inline void hs_buffer_add_char(hs_buffer *buffer, char character)
{
    hs_buffer_add(buffer, &character, 1);
}

static inline void hs_buffer_add_string(hs_buffer *buffer, const char *text)
{
    hs_buffer_add(buffer, text, strlen(text));
}

/* Gives bytes to a caller's sink. */
hs_error *hs_sink_write(hs_sink sink, const char *data, size_t size);

#endif
