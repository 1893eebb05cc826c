#include "query/histogram_query.h"

#include "hotspot/census/class_counts.h"
#include "hotspot/heap/oops.h"
#include "hotspot/vm/thread_list.h"
#include "proc/resources.h"
#include "query/report_notes.h"

#include <inttypes.h>

#define TRY_LIMIT 3
#define TOLERATED_LOSS 10 /* one part in so many; threads allocate while the heap is parsed */

bool hs_is_at_rest(const hs_snapshot *snapshot)
{
    return !snapshot->process || hs_stands_still(snapshot->process);
}

void hs_add_class_count(hs_report *report, hs_class_count count)
{
    count.name = hs_arena_string(&report->arena, count.name);
    HS_PUSH(&report->arena, report->classes, count);
    report->histogram.instances += count.instances;
    report->histogram.bytes += count.bytes;
}

static bool has_lost_much(const hs_heap_count *count)
{
    return count->lost_bytes > count->counted_bytes / TOLERATED_LOSS;
}

static void read_histogram(hs_query *base, hs_snapshot *snapshot)
{
    hs_histogram_query *query = (hs_histogram_query *)base;
    hs_report *report = query->report;
    hs_vm *vm = snapshot->vm;
    bool is_at_rest = hs_is_at_rest(snapshot), is_collecting;
    size_t page_limit = vm->memory.page_limit;
    hs_heap_count count;
    vm->memory.page_limit =
        snapshot->source == HS_SOURCE_REMOTE ? page_limit : HS_CENSUS_CACHE_PAGES;
    for (int tries = 1;; tries++) {
        if (snapshot->process) {
            hs_memory_forget(&vm->memory);
            hs_snapshot_start_over(snapshot, base->results, INT64_MAX);
        }
        is_collecting = hs_is_collecting(vm);
        query->is_parsed = hs_count_objects(&snapshot->reader, &snapshot->threads,
                                            is_at_rest && !is_collecting, &count);
        if (is_at_rest || !has_lost_much(&count) || tries == TRY_LIMIT)
            break;
    }
    vm->memory.page_limit = page_limit;
    if (!query->is_parsed)
        return;
    HS_EACH (one, count.classes)
        hs_add_class_count(report, *one);
    is_at_rest = is_at_rest && hs_is_at_rest(snapshot);
    report->histogram.counts_garbage = true;
    report->histogram.is_exact = is_at_rest && !is_collecting && !count.lost_bytes;
    if (!is_at_rest)
        hs_report_add_note(report,
                           "the JVM ran while its heap was read, so the counts are approximate");
    else if (is_collecting)
        hs_report_add_note(report,
                           "a garbage collection is under way, so the counts are approximate");
    if (has_lost_much(&count))
        hs_report_add_gap(report, "%" PRIu64 " bytes of the heap could not be read as objects",
                          count.lost_bytes);
    else if (is_at_rest && count.lost_bytes)
        hs_report_add_note(
            report,
            "%" PRIu64
            " bytes of the heap could not be read as objects, so the counts are approximate",
            count.lost_bytes);
}

static hs_error *finish(hs_query *base, hs_snapshot *snapshot)
{
    return hs_finish_report(snapshot, ((hs_histogram_query *)base)->report);
}

hs_histogram_query hs_new_histogram_query(hs_report *report, hs_arena *results)
{
    static const hs_query_steps steps = {.read = read_histogram, .finish = finish};
    return (hs_histogram_query){{&steps, results, .never_pauses = true}, report, false};
}
