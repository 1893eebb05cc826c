/* A page cache over a target's memory.
 *
 * A read that fails gives zeros and counts a fault, so a run of reads needs one check. */
#ifndef HS_ACCESS_MEMORY_H
#define HS_ACCESS_MEMORY_H

#include "access/target.h"
#include "base/clock.h"
#include "base/map.h"

#include <string.h>

#define HS_RECENT_PAGES 512

typedef struct {
    hs_address address;
    uint8_t *data;
    bool is_current; /* read since the last renewal */
    bool is_used;    /* asked for since the last hs_memory_forget */
    bool is_present;
    bool is_late; /* it was read under the seal, so it serves only for constants */
    /* While it is not current: a bit for each quarter that it has, and for each that it awaits. */
    uint8_t parts, asked;
} hs_page;

/* Zero-initialise, and set `target`. */
typedef struct {
    hs_target *target;
    uint64_t faults, emptyings;
    uint64_t misses;    /* the faults that are owed to the seal */
    size_t page_limit;  /* beyond it the cache starts afresh; 0 means 256 MiB */
    int64_t pause_end;  /* when a target that we hold must run again; 0 if there is no such time */
    size_t read_ahead;  /* bytes to read along with a page that is missing */
    bool defers_misses; /* what is missing faults, and its quarter page is noted for a fetch */
    bool wants_fresh_pages; /* a page that is noted for a fetch is read again, even if it is current
                             */
    bool is_sealed;         /* the target has moved on, so only what was read before is served */
    bool allows_late_reads; /* but constants are read all the same */
    int constant_readers;   /* see HS_READS_CONSTANTS */
    hs_arena arena, slab_arena;
    hs_map by_address;
    HS_LIST(hs_page *) pages;
    HS_LIST(hs_page *) wanted;
    HS_LIST(uint8_t *) slabs;
    hs_page *recent[HS_RECENT_PAGES]; /* current, used and present */
} hs_memory;

void hs_memory_free(hs_memory *memory);
bool hs_memory_read(hs_memory *memory, hs_address address, void *data, size_t size);
/* Copies a C string, cut to fit; "" if it cannot be read. */
void hs_memory_string(hs_memory *memory, hs_address address, char *text, size_t size);
/* The same memory, for code that knows no cache. */
hs_address_space hs_memory_address_space(hs_memory *memory);

/* Notes a range for the next hs_memory_fetch, which reads all noted pages in a few calls, or as
 * many as the pause has time for. */
void hs_memory_want(hs_memory *memory, hs_address address, size_t size);
void hs_memory_fetch(hs_memory *memory);
/* Declares every page out of date, and notes those that were in use for the next fetch. */
void hs_memory_renew(hs_memory *memory);
/* Declares every page out of date, and no longer in use. */
void hs_memory_forget(hs_memory *memory);

/* Drops every page. That also happens whenever the cache is full. */
void hs_memory_empty(hs_memory *memory);

static inline hs_memory *hs_begin_constant_reads(hs_memory *memory)
{
    memory->constant_readers++;
    return memory;
}

static inline void hs_end_constant_reads(hs_memory **memory)
{
    (*memory)->constant_readers--;
}

/* Says that the rest of this block reads only what stays the same for as long as the JVM has no
 * safepoint: classes, code, the class of an object, the text of a string. */
// NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration
#define HS_READS_CONSTANTS(memory)                                                                 \
    __attribute__((cleanup(hs_end_constant_reads), unused)) hs_memory *constant_reader =           \
        hs_begin_constant_reads(memory)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool hs_is_pause_over(const hs_memory *memory)
{
    return memory->pause_end && hs_now() >= memory->pause_end;
}

/* `deadline`, or the end of the pause if that comes first. */
static inline int64_t hs_within_pause(const hs_memory *memory, int64_t deadline)
{
    return memory->pause_end && memory->pause_end < deadline ? memory->pause_end : deadline;
}

/* `size` is at most 8. */
static inline uint64_t hs_memory_unsigned(hs_memory *memory, hs_address address, size_t size)
{
    uint64_t value = 0;
    size_t offset = address % HS_PAGE_SIZE;
    const hs_page *page = memory->recent[address / HS_PAGE_SIZE % HS_RECENT_PAGES];
    if (page && page->address == address - offset && offset + size <= HS_PAGE_SIZE)
        memcpy(&value, page->data + offset, size);
    else
        hs_memory_read(memory, address, &value, size);
    return value;
}

static inline hs_address hs_memory_return_address(hs_memory *memory, hs_address slot)
{
    return hs_memory_unsigned(memory, slot, 8) & ~hs_signature_bits(memory->target);
}

#endif
