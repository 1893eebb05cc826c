#include "query/keepers_query.h"

#include "hotspot/census/keepers.h"
#include "hotspot/heap/oops.h"
#include "hotspot/reader_setup.h"
#include "hotspot/vm/thread_list.h"
#include "query/histogram_query.h"
#include "query/report_notes.h"

#include <inttypes.h>

static void limit_cache(hs_snapshot *snapshot, bool is_limited)
{
    snapshot->vm->memory.page_limit =
        is_limited && snapshot->source != HS_SOURCE_REMOTE ? HS_CENSUS_CACHE_PAGES : 0;
}

/* Right after a pause, even the threads of a stopped JVM are briefly awake. */
static void prepare(hs_query *base, hs_snapshot *snapshot)
{
    ((hs_keepers_query *)base)->moves = !hs_is_at_rest(snapshot);
}

static void rehearse(hs_query *base, hs_snapshot *snapshot, hs_java_threads threads)
{
    (void)base;
    hs_read_stack_roots(&snapshot->reader, &threads, &(hs_stack_roots){0});
}

static void read_stacks(hs_query *base, hs_snapshot *snapshot)
{
    hs_keepers_query *query = (hs_keepers_query *)base;
    query->has_all_roots =
        hs_read_stack_roots(&snapshot->reader, &snapshot->threads, &query->roots) &&
        snapshot->is_list_whole;
    query->is_disturbed = hs_is_collecting(snapshot->vm);
}

static void take_counts(hs_keepers_query *query, const hs_trace *trace)
{
    hs_report *report = query->report;
    HS_EACH (shape, trace->shapes)
        if ((*shape)->instances)
            hs_add_class_count(report, (hs_class_count){(*shape)->class->name, (*shape)->instances,
                                                        (*shape)->bytes});
    HS_EACH (shape, trace->shapes)
        if ((*shape)->is_loader && (*shape)->instances > report->commonest_loader.instances)
            report->commonest_loader =
                (hs_class_count){hs_arena_string(&report->arena, (*shape)->class->name),
                                 (*shape)->instances, (*shape)->bytes};
    query->is_disturbed |= trace->is_disturbed;
    report->histogram.is_exact = !query->moves && !query->is_disturbed && !trace->lost &&
                                 !trace->is_cut && query->has_all_roots;
    if (trace->is_cut || !query->has_all_roots)
        hs_report_add_gap(
            report,
            "not all references could be followed within the limits, so a keeper may be missing");
    if (!query->moves && query->is_disturbed)
        hs_report_add_gap(report,
                          "a garbage collection is under way, so a path may be missing or wrong");
    else if (!query->moves && trace->lost)
        hs_report_add_gap(report, "%" PRIu64 " references lead to no object that can be read",
                          trace->lost);
}

/* The trace starts right after the stacks were read, so that all its roots are of about one
 * instant. Else a collection in between would make what a static field keeps look like a thread's.
 */
static hs_error *trace_heap(hs_keepers_query *query, hs_snapshot *snapshot, hs_reader *reader,
                            hs_tracer *tracer)
{
    uint64_t full_collections = hs_full_collection_count(snapshot->vm);
    limit_cache(snapshot, true);
    hs_watch_collections(tracer);
    hs_trace_from_roots(reader, tracer, &snapshot->threads, &query->roots);
    hs_watch_collections(tracer);
    limit_cache(snapshot, false);
    query->met_full_collection = hs_full_collection_count(snapshot->vm) != full_collections;
    hs_trace *trace = hs_trace_of(tracer);
    take_counts(query, trace);
    query->report->keepers = hs_find_keepers(reader, trace, &query->report->arena);
    query->report->buffer_keepers = hs_find_buffer_keeper(reader, trace, &query->report->arena);
    query->report->loader_keepers = hs_find_loader_keeper(reader, trace, &query->report->arena);
    if (snapshot->denial)
        hs_report_add_gap(query->report, "what only running threads keep is missing: %s",
                          hs_error_message(snapshot->denial));
    hs_note_reader(reader, query->report);
    return hs_finish_report(snapshot, query->report);
}

static hs_error *finish(hs_query *base, hs_snapshot *snapshot)
{
    hs_keepers_query *query = (hs_keepers_query *)base;
    HS_AUTO_ARENA hs_arena names = {0};
    hs_reader reader = {0};
    hs_reader_begin(&reader, snapshot->vm, &names);
    hs_tracer *tracer = hs_new_tracer(&reader, query->moves);
    hs_error *error = tracer ? trace_heap(query, snapshot, &reader, tracer) : hs_out_of_memory();
    hs_free_tracer(tracer);
    hs_reader_free(&reader);
    return error;
}

void hs_keepers_query_init(hs_keepers_query *query, hs_report *report)
{
    static const hs_query_steps steps = {
        .prepare = prepare, .read = read_stacks, .finish = finish, .rehearse = rehearse};
    query->base = (hs_query){&steps, &query->results, .can_read_copy = true};
    query->report = report;
}

void hs_keepers_query_free(hs_keepers_query *query)
{
    hs_arena_free(&query->results);
}
