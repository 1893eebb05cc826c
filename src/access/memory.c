#include "access/memory.h"

#include "base/sort.h"

#include <stdlib.h>
#include <sys/mman.h>

#define SLAB_PAGES ((size_t)64)
#define PAGE_LIMIT ((size_t)65536)
#define PART_SIZE (HS_PAGE_SIZE / 4)
#define ALL_PARTS 0xf
#define FETCH_BATCH 1024

_Static_assert(ALL_PARTS == (1 << HS_PAGE_SIZE / PART_SIZE) - 1, "a bit for each part of a page");

void hs_memory_free(hs_memory *memory)
{
    HS_EACH (slab, memory->slabs)
        munmap(*slab, SLAB_PAGES * HS_PAGE_SIZE);
    hs_arena_free(&memory->slab_arena);
    hs_arena_free(&memory->arena);
}

void hs_memory_empty(hs_memory *memory)
{
    memory->emptyings++;
    hs_arena_reset(&memory->arena);
    memory->by_address = (hs_map){0};
    memset(&memory->pages, 0, sizeof memory->pages);
    memset(&memory->wanted, 0, sizeof memory->wanted);
    memset(memory->recent, 0, sizeof memory->recent);
}

static uint8_t *next_frame(hs_memory *memory)
{
    size_t index = memory->pages.count;
    if (index / SLAB_PAGES == memory->slabs.count) {
        /* One call that maps all pages costs far less than a fault for each. */
        uint8_t *slab = mmap(NULL, SLAB_PAGES * HS_PAGE_SIZE, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
        if (slab == MAP_FAILED)
            return NULL;
        if (!HS_PUSH(&memory->slab_arena, memory->slabs, slab)) {
            munmap(slab, SLAB_PAGES * HS_PAGE_SIZE);
            return NULL;
        }
    }
    return memory->slabs.items[index / SLAB_PAGES] + index % SLAB_PAGES * HS_PAGE_SIZE;
}

static hs_page *page_at(hs_memory *memory, hs_address address)
{
    hs_page *page = hs_map_get(&memory->by_address, address);
    if (page)
        return page;
    if (memory->pages.count >= (memory->page_limit ? memory->page_limit : PAGE_LIMIT))
        hs_memory_empty(memory);
    uint8_t *data = next_frame(memory);
    if (!data || !(page = HS_NEW(&memory->arena, hs_page)) ||
        !HS_PUSH(&memory->arena, memory->pages, page))
        return NULL;
    *page = (hs_page){.address = address, .data = data};
    return hs_map_put(&memory->arena, &memory->by_address, address, page);
}

static uint8_t parts_within(size_t offset, size_t size)
{
    return (uint8_t)((2U << (offset + size - 1) / PART_SIZE) - (1U << offset / PART_SIZE));
}

static const hs_page *load(hs_memory *memory, hs_address address, uint8_t parts)
{
    hs_page **recent = &memory->recent[address / HS_PAGE_SIZE % HS_RECENT_PAGES];
    if (*recent && (*recent)->address == address)
        return *recent;
    if (!address)
        return NULL;
    bool is_barred = memory->is_sealed && !(memory->allows_late_reads && memory->constant_readers);
    hs_page *page = is_barred ? hs_map_get(&memory->by_address, address) : page_at(memory, address);
    if (!page || (is_barred && (!page->is_current || page->is_late))) {
        memory->misses += memory->is_sealed;
        return NULL;
    }
    page->is_used = true;
    if (!page->is_current && (page->parts & parts) == parts)
        return page;
    if (!page->is_current && memory->defers_misses) {
        if (!page->asked)
            HS_PUSH(&memory->arena, memory->wanted, page);
        page->asked |= parts;
        return NULL;
    }
    if (!page->is_current && memory->read_ahead) {
        hs_memory_want(memory, address, memory->read_ahead);
        hs_memory_fetch(memory);
        if (!(page = page_at(memory, address))) /* the cache may have started afresh */
            return NULL;
    }
    if (!page->is_current) {
        page->is_present = hs_target_read(memory->target, address, page->data, HS_PAGE_SIZE);
        page->is_current = true;
        page->is_late = memory->is_sealed;
    }
    if (!page->is_present)
        return NULL;
    return page->is_late ? page : (*recent = page);
}

bool hs_memory_read(hs_memory *memory, hs_address address, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        size_t offset = (address + done) % HS_PAGE_SIZE;
        size_t step = size - done < HS_PAGE_SIZE - offset ? size - done : HS_PAGE_SIZE - offset;
        const hs_page *page = load(memory, address + done - offset, parts_within(offset, step));
        if (!page) {
            memset(data, 0, size);
            memory->faults++;
            return false;
        }
        memcpy((char *)data + done, page->data + offset, step);
        done += step;
    }
    return true;
}

void hs_memory_string(hs_memory *memory, hs_address address, char *text, size_t size)
{
    size_t length = 0;
    while (length + 1 < size) {
        /* No further than the part of a page that the next byte lies in. */
        size_t offset = (address + length) % HS_PAGE_SIZE, step = PART_SIZE - offset % PART_SIZE;
        const hs_page *page = load(memory, address + length - offset, parts_within(offset, 1));
        memory->faults += !page;
        if (!page)
            break;
        step = step < size - 1 - length ? step : size - 1 - length;
        size_t taken = strnlen((const char *)page->data + offset, step);
        memcpy(text + length, page->data + offset, taken);
        length += taken;
        if (taken < step)
            break;
    }
    text[length] = '\0';
}

static uint64_t read_unsigned(void *memory, hs_address address, size_t size)
{
    /* With a constant size, the copy is one load. */
    return size == 8 ? hs_memory_unsigned(memory, address, 8)
                     : hs_memory_unsigned(memory, address, size);
}

hs_address_space hs_memory_address_space(hs_memory *memory)
{
    return (hs_address_space){read_unsigned, memory, hs_signature_bits(memory->target)};
}

void hs_memory_want(hs_memory *memory, hs_address address, size_t size)
{
    size_t pages = (address % HS_PAGE_SIZE + size + HS_PAGE_SIZE - 1) / HS_PAGE_SIZE;
    for (size_t i = 0; i < pages && i < PAGE_LIMIT / 4 && !memory->is_sealed; i++) {
        hs_page *page = page_at(memory, (address / HS_PAGE_SIZE + i) * HS_PAGE_SIZE);
        if (!page)
            continue;
        page->is_used = true;
        if (memory->wants_fresh_pages && page->is_current) {
            memory->recent[page->address / HS_PAGE_SIZE % HS_RECENT_PAGES] = NULL;
            page->is_current = false;
            page->parts = 0;
        }
        if (!page->is_current && page->asked != ALL_PARTS &&
            HS_PUSH(&memory->arena, memory->wanted, page))
            page->asked = ALL_PARTS;
    }
}

/* A debug server takes its time for each word, so it is asked for no more than is needed. */
static hs_transfer take_request(hs_page *page)
{
    unsigned asked = page->asked ? page->asked : ALL_PARTS;
    size_t start = (size_t)__builtin_ctz(asked) * PART_SIZE,
           end = (size_t)(32 - __builtin_clz(asked)) * PART_SIZE;
    page->asked = 0;
    page->parts |= parts_within(start, end - start);
    page->is_current = page->parts == ALL_PARTS;
    return (hs_transfer){page->address + start, page->data + start, end - start, false};
}

void hs_memory_fetch(hs_memory *memory)
{
    hs_transfer transfers[FETCH_BATCH];
    hs_page *pages[FETCH_BATCH];
    for (size_t next = 0; next < memory->wanted.count && !hs_is_pause_over(memory);) {
        size_t count = 0;
        while (count < FETCH_BATCH && next < memory->wanted.count) {
            hs_page *page = memory->wanted.items[next++];
            if (page->is_current)
                continue;
            transfers[count] = take_request(page);
            pages[count++] = page;
        }
        memory->target->operations->read(memory->target, transfers, count);
        for (size_t i = 0; i < count; i++) {
            pages[i]->is_present = transfers[i].done;
            pages[i]->is_current |= !transfers[i].done;
        }
    }
    HS_EACH (page, memory->wanted)
        (*page)->asked = 0;
    memory->wanted.count = 0;
}

void hs_memory_renew(hs_memory *memory)
{
    memset(memory->recent, 0, sizeof memory->recent);
    memory->wanted.count = 0;
    HS_EACH (page, memory->pages) {
        if ((*page)->is_used)
            HS_PUSH(&memory->arena, memory->wanted, *page);
        (*page)->is_current = (*page)->is_late = false;
        (*page)->parts = (*page)->asked = 0;
    }
    /* So that neighbours are read as one range. */
    HS_SORT_POINTERS(memory->wanted, address);
}

void hs_memory_forget(hs_memory *memory)
{
    HS_EACH (page, memory->pages)
        (*page)->is_used = false;
    hs_memory_renew(memory);
}
