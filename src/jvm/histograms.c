/* The public ways to a histogram and its keepers.
 *
 * A trace of a running JVM can be led astray by a collection: a reference that has gone stale may
 * land in the midst of another structure. That happens at random, so such a trace is repeated, and
 * a keeper counts once two have found it. */
#include "base/clock.h"
#include "base/text.h"
#include "jvm/report_queries.h"
#include "query/histogram_query.h"
#include "query/keepers_query.h"

#define TRACE_LIMIT 8
#define REPEATING_TIME (60 * HS_SECOND)

typedef struct {
    hs_report *items[TRACE_LIMIT];
    size_t count;
    bool met_full_collection;
} traces;

static hs_error *trace_once(hs_jvm *jvm, traces *all, bool *needs_second)
{
    hs_report **report = &all->items[all->count++];
    HS_TRY(hs_new_jvm_report(jvm, HS_REPORT_HISTOGRAM, report));
    hs_keepers_query query = {0};
    hs_keepers_query_init(&query, *report);
    hs_error *error = hs_run_report_query(jvm, &query.base, *report);
    *needs_second = query.moves && query.is_disturbed;
    all->met_full_collection |= query.met_full_collection;
    hs_keepers_query_free(&query);
    return error;
}

static bool is_same_keeper(const hs_keeper *left, const hs_keeper *right)
{
    size_t i = 0;
    while (left->path[i] && right->path[i] && hs_equal(left->path[i], right->path[i]))
        i++;
    return !left->path[i] && !right->path[i] && hs_equal(left->root, right->root) &&
           hs_equal(left->kept.name, right->kept.name);
}

static bool is_confirmed(const traces *all, const hs_report *trace, const hs_keeper *keeper)
{
    for (size_t i = 0; i < all->count; i++)
        HS_EACH (other, all->items[i]->keepers)
            if (all->items[i] != trace && is_same_keeper(keeper, other))
                return true;
    return false;
}

/* The one that has reached most, among those whose first keeper is confirmed; or NULL. */
static const hs_report *best_of(const traces *all)
{
    const hs_report *best = NULL;
    for (size_t i = 0; all->count > 1 && i < all->count; i++) {
        const hs_report *trace = all->items[i];
        if ((!trace->keepers.count || is_confirmed(all, trace, trace->keepers.items)) &&
            (!best || trace->histogram.bytes > best->histogram.bytes))
            best = trace;
    }
    return best;
}

static hs_class_count copy_count(hs_arena *arena, hs_class_count count)
{
    return (hs_class_count){hs_arena_string(arena, count.name), count.instances, count.bytes};
}

static void copy_keeper(hs_arena *arena, hs_keeper keeper, hs_keepers *copies)
{
    size_t length = 0;
    while (keeper.path[length])
        length++;
    const char **path = hs_arena_array(arena, length + 1, sizeof *path);
    hs_class_counts classes = {0};
    for (size_t i = 0; path && i < length; i++)
        path[i] = hs_arena_string(arena, keeper.path[i]);
    for (size_t i = 0; i < keeper.class_count; i++)
        HS_PUSH(arena, classes, copy_count(arena, keeper.classes[i]));
    if (path)
        HS_PUSH(arena, *copies,
                (hs_keeper){keeper.kind, hs_arena_string(arena, keeper.root), path,
                            copy_count(arena, keeper.kept), keeper.bytes, classes.items,
                            classes.count});
}

/* `all` is NULL if the trace needs no other to confirm it. */
static void take_trace(hs_report *report, const hs_report *trace, const traces *all)
{
    HS_EACH (keeper, trace->keepers)
        if (!all || is_confirmed(all, trace, keeper))
            copy_keeper(&report->arena, *keeper, &report->keepers);
    HS_EACH (keeper, trace->buffer_keepers)
        copy_keeper(&report->arena, *keeper, &report->buffer_keepers);
    HS_EACH (keeper, trace->loader_keepers)
        copy_keeper(&report->arena, *keeper, &report->loader_keepers);
    if (trace->commonest_loader.name)
        report->commonest_loader = copy_count(&report->arena, trace->commonest_loader);
    HS_EACH (gap, trace->gaps)
        hs_report_add_gap(report, "%s", *gap);
    HS_EACH (note, trace->notes)
        hs_report_add_note(report, "%s", *note);
    report->reached_bytes = trace->histogram.bytes;
    report->has_sought_keepers = true;
    if (report->histogram.is_exact && trace->histogram.is_exact &&
        trace->histogram.instances > report->histogram.instances) {
        report->histogram.is_exact = false;
        hs_report_add_note(
            report, "more objects were reached than were counted, so the counts are approximate");
    }
    if (report->classes.count)
        return;
    HS_EACH (count, trace->classes)
        hs_add_class_count(report, *count);
    if (!(report->histogram.is_exact = trace->histogram.is_exact) && !trace->gaps.count)
        hs_report_add_note(
            report, all ? "collections moved objects while they were counted, so the counts may be "
                          "far too low"
                        : "the JVM ran while its heap was read, so the counts are approximate");
}

/* Two traces may also have broken off at the same place. That takes a full collection, which moves
 * old objects; without one, the rest is more likely garbage. */
static bool has_reached_enough(const hs_report *report, const traces *all, const hs_report *trace)
{
    return !all->met_full_collection || trace->histogram.bytes >= report->histogram.bytes / 2;
}

static hs_error *trace_until_sure(hs_jvm *jvm, hs_report *report, traces *all)
{
    const hs_report *best = NULL;
    for (int64_t end = hs_now() + REPEATING_TIME;
         all->count < TRACE_LIMIT && (all->count < 2 || hs_now() < end);) {
        bool needs_second;
        HS_TRY(trace_once(jvm, all, &needs_second));
        const hs_report *trace = all->items[all->count - 1];
        if (trace->was_paused)
            hs_report_count_pause(report, trace->pause, trace->collection_wait);
        if (!needs_second) {
            take_trace(report, trace, NULL);
            return NULL;
        }
        if ((best = best_of(all)) && has_reached_enough(report, all, best))
            break;
    }
    take_trace(report, best ? best : all->items[all->count - 1], all);
    if (!best || !has_reached_enough(report, all, best))
        hs_report_add_gap(report,
                          "collections kept moving the objects, so a keeper may be missing: "
                          "try again, or stop the JVM for the time (kill -STOP)");
    return NULL;
}

hs_error *hs_jvm_find_keepers(hs_jvm *jvm, hs_report *report)
{
    if (report->kind != HS_REPORT_HISTOGRAM)
        return hs_fail(HS_ERROR_ARGUMENT, NULL, "only a histogram has keepers");
    if (report->has_sought_keepers)
        return NULL;
    traces all = {0};
    hs_error *error = trace_until_sure(jvm, report, &all);
    for (size_t i = 0; i < all.count; i++)
        hs_report_free(all.items[i]);
    return !error && report->arena.failed ? hs_out_of_memory() : error;
}

hs_error *hs_jvm_histogram(hs_jvm *jvm, hs_report **report)
{
    HS_TRY(hs_new_jvm_report(jvm, HS_REPORT_HISTOGRAM, report));
    HS_AUTO_ARENA hs_arena results = {0};
    hs_histogram_query query = hs_new_histogram_query(*report, &results);
    hs_error *error = hs_run_report_query(jvm, &query.base, *report);
    if (!error && !query.is_parsed)
        error = hs_jvm_find_keepers(jvm, *report);
    if (!error && !(*report)->classes.count)
        error = hs_fail(
            HS_ERROR_BAD_INPUT,
            "It may be still starting; or, if this is a core, have been dumped without its heap.",
            "no object of the JVM's heap can be read");
    hs_sort_class_counts(&(*report)->classes);
    return hs_drop_report_on_error(report, error);
}
