#include "hotspot/census/heap_blocks.h"

#include "base/sort.h"

#define TRANSFER_LIMIT 1024
#define NO_BLOCK UINT64_MAX

void hs_want_blocks(hs_heap_blocks *blocks, hs_address address, uint64_t size)
{
    for (uint64_t number = address / HS_BLOCK_SIZE;
         number <= (address + size - 1) / HS_BLOCK_SIZE &&
         blocks->wanted_count < HS_WANTED_BLOCK_LIMIT;
         number++) {
        size_t slot = number % HS_BLOCK_COUNT;
        if (blocks->numbers[slot] == number || blocks->is_awaited[slot])
            continue;
        blocks->is_awaited[slot] = true;
        blocks->numbers[slot] = blocks->wanted[blocks->wanted_count++] = number;
    }
}

/* What fails here is tried again block by block, if it is needed. */
static void transfer(hs_heap_blocks *blocks, hs_transfer *transfers, size_t count)
{
    blocks->target->operations->read(blocks->target, transfers, count);
    for (const hs_transfer *one = transfers; one < transfers + count; one++)
        for (uint64_t done = 0; !one->done && done < one->size; done += HS_BLOCK_SIZE)
            blocks->numbers[(one->address + done) / HS_BLOCK_SIZE % HS_BLOCK_COUNT] = NO_BLOCK;
}

void hs_fetch_blocks(hs_heap_blocks *blocks)
{
    hs_transfer transfers[TRANSFER_LIMIT];
    size_t count = 0;
    hs_sort_numbers(blocks->wanted, blocks->wanted_count);
    for (size_t i = 0; i < blocks->wanted_count; i++) {
        uint64_t number = blocks->wanted[i];
        size_t slot = number % HS_BLOCK_COUNT;
        blocks->is_awaited[slot] = false;
        if (count && slot && number == blocks->wanted[i - 1] + 1) {
            transfers[count - 1].size += HS_BLOCK_SIZE;
            continue;
        }
        if (count == TRANSFER_LIMIT) {
            transfer(blocks, transfers, count);
            count = 0;
        }
        transfers[count++] =
            (hs_transfer){number * HS_BLOCK_SIZE, blocks->data[slot], HS_BLOCK_SIZE, false};
    }
    if (count)
        transfer(blocks, transfers, count);
    blocks->wanted_count = 0;
}

void hs_forget_blocks(hs_heap_blocks *blocks)
{
    memset(blocks->numbers, 0xff, sizeof blocks->numbers);
}

void hs_load_block(hs_heap_blocks *blocks, uint64_t number)
{
    size_t slot = number % HS_BLOCK_COUNT;
    blocks->numbers[slot] = number;
    if (hs_target_read(blocks->target, number * HS_BLOCK_SIZE, blocks->data[slot], HS_BLOCK_SIZE))
        return;
    memset(blocks->data[slot], 0, HS_BLOCK_SIZE);
    blocks->faults++;
}
