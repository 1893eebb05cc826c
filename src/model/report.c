#include "model/report.h"

#include "base/clock.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define SENTENCE_SIZE 1024
#define ITEM_AT(list, index) ((index) < (list).count ? &(list).items[index] : NULL)

static hs_vitals unknown_vitals(void)
{
    hs_vitals it = {.cgroup_version = HS_UNKNOWN};
    it.heap = it.metaspace = it.class_space = it.code_cache = it.direct_memory = HS_UNKNOWN_USAGE;
    it.threads = it.descriptors = it.cgroup_memory = it.cgroup_tasks = HS_UNKNOWN_USAGE;
    it.uptime = it.collection_time = it.recent_share = it.recent_time = HS_UNKNOWN;
    it.cpu_quota = it.throttled_time = HS_UNKNOWN;
    it.resident_memory = it.collections = it.full_collections = it.tracer = HS_UNKNOWN;
    it.java_threads = it.suspended_threads = HS_UNKNOWN;
    it.cpu_periods = it.throttled_periods = it.cgroup_inactive_files = HS_UNKNOWN;
    return it;
}

hs_report *hs_report_create(hs_report_kind kind, hs_source source, int64_t pid)
{
    hs_report *report = malloc(sizeof *report);
    if (report)
        *report =
            (hs_report){.kind = kind, .source = source, .pid = pid, .vitals = unknown_vitals()};
    return report;
}

void hs_report_free(hs_report *report)
{
    if (report)
        hs_arena_free(&report->arena);
    free(report);
}

__attribute__((format(printf, 3, 0))) static void add_sentence(hs_report *report, bool is_gap,
                                                               const char *format, va_list values)
{
    char text[SENTENCE_SIZE];
    vsnprintf(text, sizeof text, format, values);
    HS_EACH (note, report->notes)
        if (hs_equal(*note, text))
            return;
    const char *sentence = hs_arena_string(&report->arena, text);
    HS_PUSH(&report->arena, report->notes, sentence);
    if (is_gap)
        HS_PUSH(&report->arena, report->gaps, sentence);
}

void hs_report_add_note(hs_report *report, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    add_sentence(report, false, format, values);
    va_end(values);
}

void hs_report_add_gap(hs_report *report, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    add_sentence(report, true, format, values);
    va_end(values);
}

bool hs_report_is_complete(const hs_report *report)
{
    return !report->gaps.count;
}

const char *hs_report_note(const hs_report *report, size_t index)
{
    return index < report->notes.count ? report->notes.items[index] : NULL;
}

double hs_report_pause(const hs_report *report)
{
    return report->was_paused ? hs_seconds(report->pause) : HS_UNKNOWN;
}

double hs_report_collection_wait(const hs_report *report)
{
    return hs_seconds(report->collection_wait);
}

void hs_report_count_pause(hs_report *report, int64_t pause, int64_t collection_wait)
{
    report->was_paused = true;
    report->pause = pause > report->pause ? pause : report->pause;
    report->collection_wait += collection_wait;
}

const hs_vitals *hs_report_vitals(const hs_report *report)
{
    return report->kind == HS_REPORT_VITALS ? &report->vitals : NULL;
}

const hs_flag *hs_report_flag(const hs_report *report, size_t index)
{
    return ITEM_AT(report->flags, index);
}

const hs_property *hs_report_property(const hs_report *report, size_t index)
{
    return ITEM_AT(report->properties, index);
}

const hs_inspected *hs_report_inspected(const hs_report *report, size_t index)
{
    return ITEM_AT(report->inspected, index);
}

const hs_histogram *hs_report_histogram(const hs_report *report)
{
    return report->kind == HS_REPORT_HISTOGRAM ? &report->histogram : NULL;
}

const hs_class_count *hs_report_class(const hs_report *report, size_t index)
{
    return ITEM_AT(report->classes, index);
}

const hs_keeper *hs_report_keeper(const hs_report *report, size_t index)
{
    return ITEM_AT(report->keepers, index);
}
