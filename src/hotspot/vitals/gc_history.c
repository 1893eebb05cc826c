/* For its crash report, the VM keeps a ring of records of when its last collections began and ended
 * (events.hpp; GCHeapLog in collectedHeap.cpp). That gives their share of the recent time at one
 * look, without counters, and from a core too. Shenandoah notes each of its phases in the general
 * log instead. */
#include "hotspot/vitals/gc_history.h"

#include "base/text.h"
#include "hotspot/vm/thread_list.h"

#define RECENT_TIME 60.0 /* seconds */
#define RING_LIMIT 4096
#define LOG_SIZE_LIMIT 512
#define RECORD_SIZE_LIMIT 8192
#define HEAP_WORDS 4 /* the log is among the first members of the heap */

/* Three ints precede the pointer to the records. A record has its time, a thread, and a buffer that
 * starts with a pointer to its own text. */
enum {
    LENGTH_BEFORE = 16,
    NEXT_BEFORE = 12,
    COUNT_BEFORE = 8,
    RECORD_POINTER = 16,
    RECORD_TEXT = 24
};

typedef struct {
    hs_address records;
    uint64_t record_size, length, next, count;
    bool is_general;
} ring;

static bool is_record(hs_vm *vm, hs_address record)
{
    return hs_word(vm, record + RECORD_POINTER) == record + RECORD_TEXT;
}

/* 1 where a collection begins, -1 where it ends, and 0 for any other record. The heap's log has
 * "{Heap before GC" and "Heap after GC", in either case; the general one "Pause Full" and "Pause
 * Full done". */
static int change_at(hs_vm *vm, const ring *log, hs_address record)
{
    char text[256];
    hs_memory_string(&vm->memory, record + RECORD_TEXT, text, sizeof text);
    if (!log->is_general)
        return !!strcasestr(text, "heap before GC") - !!strcasestr(text, "heap after GC");
    if (!hs_after(text, "Pause ") && !hs_after(text, "Concurrent "))
        return 0;
    return hs_ends_with(text, " done") ? -1 : 1;
}

static bool read_ring(hs_vm *vm, hs_address slot, uint64_t length, ring *found)
{
    found->length = hs_vm_read(vm, slot - LENGTH_BEFORE, 4);
    found->next = hs_vm_read(vm, slot - NEXT_BEFORE, 4);
    found->count = hs_vm_read(vm, slot - COUNT_BEFORE, 4);
    found->records = hs_word(vm, slot);
    if (found->length != length || found->next >= length || found->count > length ||
        !is_record(vm, found->records) ||
        (found->count && !found->is_general && !change_at(vm, found, found->records)))
        return false;
    for (found->record_size = RECORD_TEXT; found->record_size < RECORD_SIZE_LIMIT;
         found->record_size += 8)
        if (is_record(vm, found->records + found->record_size))
            return true;
    return false;
}

static bool search_log(hs_vm *vm, hs_address log, ring *found)
{
    uint64_t length = hs_vm_flag(vm, "LogEventsBufferEntries", 4, 0);
    for (uint64_t at = LENGTH_BEFORE; log && at < LOG_SIZE_LIMIT && length <= RING_LIMIT; at += 8)
        if (read_ring(vm, log + at, length, found))
            return true;
    return false;
}

static bool find_ring(const hs_vital_sources *sources, ring *found)
{
    hs_vm *vm = sources->reader->vm;
    if ((found->is_general = sources->reader->heap.is_shenandoah))
        return search_log(vm, hs_word(vm, sources->symbols[HS_SYMBOL_EVENTS]), found);
    for (uint64_t i = 1; i < HEAP_WORDS; i++)
        if (search_log(vm, hs_word(vm, hs_static(vm, vm->layout.heap) + 8 * i), found))
            return true;
    return false;
}

/* The oldest first. */
static hs_address record_at(const ring *log, uint64_t index)
{
    return log->records +
           (log->next + log->length - log->count + index) % log->length * log->record_size;
}

/* In seconds since the VM started. */
static double time_of(hs_vm *vm, hs_address record)
{
    double time;
    hs_memory_read(&vm->memory, record, &time, sizeof time);
    return time;
}

static double later(double left, double right)
{
    return left > right ? left : right;
}

/* Generational ZGC runs two cycles at once, so `depth` counts those that are open. */
static void measure_share(hs_vm *vm, const ring *log, hs_vitals *vitals)
{
    double now =
        later(vitals->uptime, log->count ? time_of(vm, record_at(log, log->count - 1)) : 0);
    double start =
        later(now - RECENT_TIME, log->count == log->length ? time_of(vm, record_at(log, 0)) : 0);
    double busy = 0, reached = start;
    int depth = 0;
    bool is_first = true;
    for (uint64_t i = 0; i < log->count; i++) {
        hs_address record = record_at(log, i);
        double time = later(time_of(vm, record), reached);
        int change = change_at(vm, log, record);
        /* The ring may start within a collection. */
        busy += depth || (change < 0 && is_first) ? time - reached : 0;
        reached = time;
        is_first &= !change;
        if (change > 0)
            depth = vitals->is_concurrent ? depth + 1 : 1;
        else if (change < 0 && depth)
            depth--;
    }
    busy += depth && (vitals->is_collecting || vitals->is_concurrent) ? now - reached : 0;
    if (now > start && now - start <= RECENT_TIME + 1) {
        vitals->recent_time = now - start;
        vitals->recent_share = busy / (now - start);
    }
}

static int64_t count_or_unknown(hs_vm *vm, hs_field field)
{
    uint64_t count;
    return hs_try_get(vm, hs_static(vm, vm->layout.heap), field, &count) ? (int64_t)count
                                                                         : HS_UNKNOWN;
}

void hs_read_gc_history(const hs_vital_sources *sources, hs_vitals *vitals)
{
    hs_vm *vm = sources->reader->vm;
    vitals->is_collecting = hs_is_collecting(vm);
    vitals->collections = count_or_unknown(vm, vm->layout.heap_total_collections);
    /* Shenandoah does not count there, but numbers its cycles for the log. */
    hs_address next_id = sources->symbols[HS_SYMBOL_NEXT_GC_ID];
    if (sources->reader->heap.is_shenandoah && !vitals->collections)
        vitals->collections = next_id ? (int64_t)hs_vm_read(vm, next_id, 4) : HS_UNKNOWN;
    int64_t full = count_or_unknown(vm, vm->unlisted.full_collections);
    /* What the concurrent collectors count as full are their ordinary cycles. */
    if (!vitals->is_concurrent && full <= vitals->collections)
        vitals->full_collections = full;
    int64_t ticks = hs_sum_counters(sources, "sun.gc.collector.?.time"),
            frequency = hs_sum_counters(sources, "sun.os.hrt.frequency");
    /* Shenandoah adds up whole cycles and their phases there, which can exceed the uptime. */
    if (ticks >= 0 && frequency > 0 && !sources->reader->heap.is_shenandoah)
        vitals->collection_time = (double)ticks / (double)frequency;
    /* Between collections, the present cause is "No GC". */
    const char *cause = hs_counter_text(sources, "sun.gc.cause");
    if (!cause || hs_equal(cause, "No GC"))
        cause = hs_counter_text(sources, "sun.gc.lastCause");
    vitals->last_cause = cause && *cause && !hs_equal(cause, "No GC") ? cause : NULL;
    ring log;
    if (vitals->uptime >= 0 && find_ring(sources, &log) && log.length &&
        (log.count || !vitals->collections))
        measure_share(vm, &log, vitals);
}
