/* A cache of the heap for following references. A system call costs as much as a hundred objects,
 * so those that are wanted next are named first, and fetched together. It is direct mapped, in
 * blocks that are smaller than a page: neighbours in the heap are read as one range. */
#ifndef HS_HOTSPOT_CENSUS_HEAP_BLOCKS_H
#define HS_HOTSPOT_CENSUS_HEAP_BLOCKS_H

#include "access/target.h"

#include <string.h>

#define HS_BLOCK_SIZE ((uint64_t)1024)
#define HS_BLOCK_COUNT ((size_t)16384)
#define HS_WANTED_BLOCK_LIMIT ((size_t)4096)

/* Zero-initialise, and set `target`. */
typedef struct {
    hs_target *target;
    uint64_t faults;
    size_t wanted_count;
    uint64_t wanted[HS_WANTED_BLOCK_LIMIT];
    uint64_t numbers[HS_BLOCK_COUNT]; /* of the block that each slot has, or is to get */
    bool is_awaited[HS_BLOCK_COUNT];
    uint8_t data[HS_BLOCK_COUNT][HS_BLOCK_SIZE];
} hs_heap_blocks;

/* No block may be read between wanting and fetching. */
void hs_want_blocks(hs_heap_blocks *blocks, hs_address address, uint64_t size);
void hs_fetch_blocks(hs_heap_blocks *blocks);
void hs_forget_blocks(hs_heap_blocks *blocks);
/* Zeros, and a fault, if it cannot be read. */
void hs_load_block(hs_heap_blocks *blocks, uint64_t number);

/* `size` is 4 or 8, and `address` is aligned to it. */
static inline uint64_t hs_heap_number(hs_heap_blocks *blocks, hs_address address, size_t size)
{
    uint64_t number = address / HS_BLOCK_SIZE, value = 0;
    if (blocks->numbers[number % HS_BLOCK_COUNT] != number)
        hs_load_block(blocks, number);
    memcpy(&value, blocks->data[number % HS_BLOCK_COUNT] + (address & (HS_BLOCK_SIZE - size)),
           size);
    return value;
}

#endif
