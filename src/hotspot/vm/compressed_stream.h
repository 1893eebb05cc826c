/* HotSpot's compressed numbers (UNSIGNED5), read from target memory. */
#ifndef HS_HOTSPOT_VM_COMPRESSED_STREAM_H
#define HS_HOTSPOT_VM_COMPRESSED_STREAM_H

#include "hotspot/vm/vm.h"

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
    for (unsigned i = 0; i < 5; i++) {
        uint32_t byte = hs_stream_byte(stream);
        sum += (byte - stream->vm->unlisted.number_bias) << (6 * i);
        if (byte < 192)
            break;
    }
    return sum;
}

static inline int32_t hs_stream_signed(hs_stream *stream)
{
    uint32_t number = hs_stream_number(stream);
    return (int32_t)(number >> 1 ^ (0 - (number & 1)));
}

#endif
