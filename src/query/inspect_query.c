#include "query/inspect_query.h"

#include "base/clock.h"
#include "base/text.h"
#include "hotspot/values/collections.h"
#include "hotspot/values/object_check.h"
#include "hotspot/values/value_path.h"
#include "model/labels.h"
#include "query/report_notes.h"

#include <ctype.h>
#include <stdlib.h>

#define FROZEN_READING_TIME (500 * HS_MILLISECOND)
#define READING_TIME (20 * HS_SECOND)
#define COLLECTION_WAIT (30 * HS_SECOND)

static const hs_value_limits limits = {
    .string_length = 4096, .element_count = 100, .value_count = 100000, .counting_steps = 10000};

/* As a dump prints it, perhaps with its angle brackets. Returns what follows, or NULL. */
static const char *parse_address(const char *path, hs_address *address)
{
    const char *start = path + (*path == '<');
    char *end;
    if (strncasecmp(start, "0x", 2) != 0 || !isxdigit((unsigned char)start[2]))
        return NULL;
    *address = strtoull(start, &end, 16);
    return end + (*path == '<' && *end == '>');
}

/* Both searches take as long as the JVM is large. */
static void find_start(hs_inspect_query *query, hs_snapshot *snapshot)
{
    hs_reader *reader = &snapshot->reader;
    query->is_prepared = true;
    hs_prepare_collections(reader);
    if ((query->start.rest = parse_address(query->path, &query->address)))
        query->is_within_object = hs_may_be_object(reader, &snapshot->threads, query->address) &&
                                  hs_is_within_object(reader, &snapshot->threads, query->address);
    else
        query->refusal = hs_find_classes(reader, query->path, &query->arena, &query->start);
}

static void prepare(hs_query *base, hs_snapshot *snapshot)
{
    hs_inspect_query *query = (hs_inspect_query *)base;
    hs_snapshot_start_over(snapshot, base->results, INT64_MAX);
    if (!query->is_prepared)
        find_start(query, snapshot);
    base->never_pauses = query->refusal;
}

static hs_error *read_from_address(hs_inspect_query *query, hs_snapshot *snapshot,
                                   hs_value_reader *values, hs_value *value)
{
    hs_address address = hs_recolour_address(values->reader, query->address);
    if (query->is_within_object || !hs_may_be_object(values->reader, &snapshot->threads, address))
        return hs_fail(
            HS_ERROR_ARGUMENT,
            "A collection moves objects. Take the address from a new dump, or start from "
            "a static field.",
            "there is no object at " HS_ADDRESS, query->address);
    hs_read_reference(values, value, address);
    return hs_follow_path(values, query->path, query->start.rest, NULL, value);
}

static hs_error *read_from_class(hs_inspect_query *query, hs_value_reader *values,
                                 const hs_class *class, hs_value *value)
{
    if (!class)
        return hs_fail(HS_ERROR_ARGUMENT, NULL, "the class of %s has just been unloaded",
                       query->path);
    if (!*query->start.rest)
        hs_read_statics(values, value, class, query->depth);
    return hs_follow_path(values, query->path, query->start.rest, class, value);
}

/* One of several loaders may lack the field, or have null on the way. The first error is kept for
 * the case that all do. */
static bool read_one(hs_inspect_query *query, hs_snapshot *snapshot, hs_value_reader *values,
                     const hs_address *klass)
{
    hs_report *report = query->report;
    const hs_class *class = klass ? hs_class_at(values->reader, *klass) : NULL;
    hs_value *value =
        hs_new_value(&report->arena, hs_arena_string(&report->arena, query->path), NULL);
    if (!value)
        return false;
    HS_AUTO_ERROR hs_error *error = klass ? read_from_class(query, values, class, value)
                                          : read_from_address(query, snapshot, values, value);
    if (error)
        hs_set_unavailable(value, hs_arena_string(&report->arena, hs_error_message(error)));
    else
        hs_read_members(values, value, query->depth);
    HS_PUSH(&report->arena, report->inspected,
            (hs_inspected){value, class ? hs_describe_loader(values->reader, class) : NULL});
    bool is_read = !error;
    if (!query->error)
        query->error = hs_error_take(&error);
    return is_read;
}

static void note_shortcomings(hs_snapshot *snapshot, const hs_value_reader *values,
                              hs_report *report)
{
    if (values->is_spent)
        hs_report_add_gap(report,
                          "some values are left out, for their number (%zu) or for lack of time: "
                          "name a longer path, or a smaller depth",
                          limits.value_count);
    if (values->unready)
        hs_report_add_note(report, "%s", values->unready);
    if (values->unreadable)
        hs_report_add_gap(report, "some objects cannot be read");
    if (hs_is_collecting(snapshot->vm))
        hs_report_add_gap(
            report,
            "a garbage collection is under way, so a reference may lead to the wrong object");
    if (snapshot->denial)
        hs_report_add_gap(report,
                          "it was read while it ran, so the values may not be of one instant: %s",
                          hs_error_message(snapshot->denial));
}

static void read_values(hs_query *base, hs_snapshot *snapshot)
{
    hs_inspect_query *query = (hs_inspect_query *)base;
    hs_report *report = query->report;
    *report = (hs_report){report->arena, report->kind, report->source, report->pid, .pause = 0};
    report->path = hs_arena_string(&report->arena, query->path);
    hs_error_release(&query->error);
    if (!query->is_prepared)
        find_start(query, snapshot);
    if (query->refusal)
        return;
    snapshot->reader.deadline =
        hs_within_pause(&snapshot->vm->memory,
                        hs_now() + (snapshot->is_frozen ? FROZEN_READING_TIME : READING_TIME));
    hs_value_reader values = {&snapshot->reader, limits, .count = 0};
    bool is_any_read = !query->start.klasses.count && read_one(query, snapshot, &values, NULL);
    HS_EACH (klass, query->start.klasses)
        is_any_read |= read_one(query, snapshot, &values, klass);
    if (is_any_read)
        hs_error_release(&query->error);
    note_shortcomings(snapshot, &values, report);
}

/* It does not depend on threads, so the pause has nothing to add. */
static void rehearse(hs_query *base, hs_snapshot *snapshot, hs_java_threads threads)
{
    (void)threads;
    if (hs_snapshot_is_live(snapshot) && !snapshot->is_frozen)
        read_values(base, snapshot);
}

static hs_error *finish(hs_query *base, hs_snapshot *snapshot)
{
    hs_inspect_query *query = (hs_inspect_query *)base;
    HS_TRY(hs_error_take(&query->refusal));
    HS_TRY(hs_error_take(&query->error));
    if (snapshot->process && !query->start.klasses.count && hs_collection_count(snapshot->vm))
        hs_report_add_note(query->report, "if the JVM has collected since the address was printed, "
                                          "another object may have come to lie there");
    return hs_finish_report(snapshot, query->report);
}

hs_inspect_query hs_new_inspect_query(hs_report *report, const char *path, unsigned depth)
{
    static const hs_query_steps steps = {
        .prepare = prepare, .read = read_values, .finish = finish, .rehearse = rehearse};
    return (hs_inspect_query){
        {&steps, &report->arena, .can_read_copy = true, .collection_wait = COLLECTION_WAIT},
        report,
        path,
        depth,
        .is_prepared = false};
}

void hs_inspect_query_free(hs_inspect_query *query)
{
    hs_arena_free(&query->arena);
    hs_error_free(query->refusal);
    hs_error_free(query->error);
}
