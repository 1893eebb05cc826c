/* HotSpot's CompressedReadStream, on target memory.
 *
 * unsigned5.hpp: a number takes one to five bytes, least significant first, each worth 64 times
 * the one before. A byte of 192 or more says that another follows. From JDK 20 on no byte is zero,
 * and each counts for one less than its value. */
#ifndef HS_HOTSPOT_VM_COMPRESSED_STREAM_H
#define HS_HOTSPOT_VM_COMPRESSED_STREAM_H

#include "hotspot/vm/vm.h"

enum {
    HS_UNSIGNED5_MAX_LENGTH = 5,
    HS_UNSIGNED5_DIGIT_BITS = 6,
    HS_UNSIGNED5_FIRST_HIGH_BYTE = 192
};

typedef struct {
    hs_vm *vm;
    hs_address next;
} hs_stream;

static inline uint8_t hs_stream_byte(hs_stream *stream)
{
    return (uint8_t)hs_vm_read(stream->vm, stream->next++, 1);
}

static inline uint32_t hs_stream_number(hs_stream *stream)
{
    uint32_t sum = 0;
    for (unsigned i = 0; i < HS_UNSIGNED5_MAX_LENGTH; i++) {
        uint32_t byte = hs_stream_byte(stream);
        sum += (byte - stream->vm->unlisted.unsigned5_excluded) << (HS_UNSIGNED5_DIGIT_BITS * i);
        if (byte < HS_UNSIGNED5_FIRST_HIGH_BYTE)
            break;
    }
    return sum;
}

/* The sign is in the lowest bit: 0, 1, 2, 3 stand for 0, -1, 1, -2. */
static inline int32_t hs_stream_signed(hs_stream *stream)
{
    uint32_t number = hs_stream_number(stream);
    return (int32_t)(number >> 1 ^ (0 - (number & 1)));
}

#endif
