/* A line for each vital sign, which is left out if nothing is known of it. */
#include "base/quantities.h"
#include "base/text.h"
#include "render/reports/report_formats.h"
#include "render/value_text.h"

#include <inttypes.h>

/* A class path can fill screens; the JSON and the properties have it all. */
#define COMMAND_WIDTH 400

static void begin_line(hs_buffer *out, const char *label)
{
    hs_buffer_format(out, "%-15s", label);
}

static void add_cut(hs_buffer *out, const char *text)
{
    size_t start = out->length, end = start + COMMAND_WIDTH;
    hs_add_escaped(out, text, 0);
    if (out->length <= end)
        return;
    while (end > start && (out->data[end] & 0xc0) == 0x80)
        end--;
    hs_buffer_truncate(out, end);
    hs_buffer_add_string(out, "... (the JSON has all of it)");
}

static void add_identity(hs_buffer *out, const hs_report *report)
{
    const hs_vitals *vitals = &report->vitals;
    begin_line(out, "JVM");
    hs_add_escaped(out, vitals->vm_name ? vitals->vm_name : "HotSpot", 0);
    hs_buffer_add_char(out, ' ');
    hs_add_escaped(out, vitals->vm_version, 0);
    /* The VM of JDK 8 calls itself 25. */
    HS_EACH (property, report->properties)
        if (hs_equal(property->key, "java.version") &&
            !hs_after(vitals->vm_version, property->value)) {
            hs_buffer_add_string(out, ", of Java ");
            add_cut(out, property->value);
        }
    if (vitals->uptime >= 0)
        hs_buffer_format(out, "\n%-15s%s", "Uptime", hs_duration_text(vitals->uptime).text);
    HS_AUTO_BUFFER hs_buffer arguments = {0};
    for (const char *const *argument = vitals->arguments; argument && *argument; argument++)
        hs_buffer_format(&arguments, "%s%s", *argument, argument[1] ? " " : "");
    const char *lines[][2] = {{"Command", vitals->command},
                              {"JVM arguments", hs_buffer_text(&arguments)}};
    for (size_t i = 0; i < HS_COUNT(lines); i++)
        if (lines[i][1] && *lines[i][1]) {
            hs_buffer_format(out, "\n%-15s", lines[i][0]);
            add_cut(out, lines[i][1]);
        }
    hs_buffer_add_char(out, '\n');
}

static void add_state(hs_buffer *out, const hs_vitals *vitals, bool is_live)
{
    begin_line(out, "State");
    size_t start = out->length;
    hs_buffer_add_string(out, vitals->is_stopped ? "stopped; " : "");
    hs_buffer_add_string(out, vitals->is_frozen ? "frozen by its cgroup; " : "");
    if (vitals->tracer > 0)
        hs_buffer_format(out, "traced by pid %" PRId64 "; ", vitals->tracer);
    if (vitals->suspended_threads > 0)
        hs_buffer_format(out, "%" PRId64 " of its threads suspended by a debugger; ",
                         vitals->suspended_threads);
    hs_buffer_add_string(out,
                         vitals->awaits_debugger ? "waiting at its start for a debugger; " : "");
    hs_buffer_add_string(out, vitals->is_shutting_down ? "shutting down; " : "");
    if (out->length > start)
        hs_buffer_truncate(out, out->length - 2);
    else
        hs_buffer_add_string(out, is_live ? "running" : "not live: as it was when it was stopped");
    if (vitals->safepoint)
        hs_buffer_format(out, "\n%-15s%s", "Safepoint", vitals->safepoint);
    if (vitals->awaited) {
        hs_buffer_add_string(out, ": it waits for \"");
        hs_add_escaped(out, vitals->awaited, '"');
        hs_buffer_add_char(out, '"');
    }
    hs_buffer_add_char(out, '\n');
}

/* False if it is not known. The line is left open. */
static bool add_usage(hs_buffer *out, const char *label, hs_usage usage,
                      hs_quantity (*text)(int64_t))
{
    if (usage.used < 0)
        return false;
    begin_line(out, label);
    hs_buffer_add_string(out, text(usage.used).text);
    if (usage.max >= 0)
        hs_buffer_format(out, " of %s (%s)", text(usage.max).text,
                         hs_share_text((double)usage.used, (double)usage.max).text);
    else
        hs_buffer_add_string(out, ", no limit");
    if (usage.committed >= 0)
        hs_buffer_format(out, "; %s committed", text(usage.committed).text);
    return true;
}

static void add_usage_line(hs_buffer *out, const char *label, hs_usage usage,
                           hs_quantity (*text)(int64_t))
{
    if (add_usage(out, label, usage, text))
        hs_buffer_add_char(out, '\n');
}

static void add_collector(hs_buffer *out, const hs_vitals *vitals)
{
    begin_line(out, "Collector");
    hs_buffer_add_string(out, vitals->collector);
    if (vitals->collections >= 0)
        hs_buffer_format(out, "; %s collection%s", hs_count_text(vitals->collections).text,
                         vitals->collections == 1 ? "" : "s");
    if (vitals->full_collections >= 0)
        hs_buffer_format(out, ", %s of them full", hs_count_text(vitals->full_collections).text);
    if (vitals->collection_time >= 0)
        hs_buffer_format(out, "; paused for %s in all",
                         hs_duration_text(vitals->collection_time).text);
    hs_buffer_add_string(out, vitals->is_collecting ? "; collecting now" : "");
    if (vitals->last_cause) {
        hs_buffer_format(out, "\n%-15s", "Last cause");
        hs_add_escaped(out, vitals->last_cause, 0);
    }
    if (vitals->recent_share >= 0)
        hs_buffer_format(out, "\n%-15s%s of the last %s%s", "Collecting",
                         hs_share_text(vitals->recent_share, 1).text,
                         hs_duration_text(vitals->recent_time).text,
                         vitals->is_concurrent ? ", beside the application" : "");
    hs_buffer_add_char(out, '\n');
}

static void add_threads(hs_buffer *out, const hs_vitals *vitals)
{
    begin_line(out, "Threads");
    if (vitals->java_threads >= 0)
        hs_buffer_format(out, "%s Java threads", hs_count_text(vitals->java_threads).text);
    if (vitals->threads.used >= 0)
        hs_buffer_format(out, "%s%s in all", vitals->java_threads >= 0 ? ", " : "",
                         hs_count_text(vitals->threads.used).text);
    if (vitals->threads.max >= 0)
        hs_buffer_format(out, "; its user may have %s", hs_count_text(vitals->threads.max).text);
    hs_buffer_add_char(out, '\n');
}

static void add_cgroup(hs_buffer *out, const hs_vitals *vitals)
{
    if (vitals->cgroup_version < 0)
        return;
    begin_line(out, "Cgroup CPU");
    if (vitals->cpu_quota >= 0)
        hs_buffer_format(out, "a quota of %s processors", hs_decimal(vitals->cpu_quota).text);
    else
        hs_buffer_add_string(out, "no quota");
    if (vitals->throttled_periods >= 0 && vitals->cpu_periods >= 0 && vitals->throttled_time >= 0)
        hs_buffer_format(
            out, "; throttled in %s of %s periods, for %s",
            hs_share_text((double)vitals->throttled_periods, (double)vitals->cpu_periods).text,
            hs_count_text(vitals->cpu_periods).text, hs_duration_text(vitals->throttled_time).text);
    hs_buffer_add_char(out, '\n');
    if (add_usage(out, "Cgroup memory", vitals->cgroup_memory, hs_size_text)) {
        if (vitals->cgroup_inactive_files >= 0)
            hs_buffer_format(out, "; %s of that is idle file cache",
                             hs_size_text(vitals->cgroup_inactive_files).text);
        hs_buffer_add_char(out, '\n');
    }
    add_usage_line(out, "Cgroup tasks", vitals->cgroup_tasks, hs_count_text);
}

static void add_setting(hs_buffer *out, const char *name, const char *value, const char *origin)
{
    hs_buffer_add_string(out, "  ");
    hs_add_escaped(out, name, 0);
    hs_buffer_add_char(out, '=');
    hs_add_escaped(out, value, 0);
    if (origin)
        hs_buffer_format(out, "  (%s)", origin);
    hs_buffer_add_char(out, '\n');
}

static void add_flags(hs_buffer *out, const hs_flags *flags)
{
    const char *last = "";
    HS_EACH (flag, *flags) {
        bool is_default = hs_equal(flag->origin, "default");
        const char *heading = is_default ? "Flags at their defaults" : "Flags that were set";
        if (!hs_equal(heading, last))
            hs_buffer_format(out, "\n%s:\n", last = heading);
        add_setting(out, flag->name, flag->text, is_default ? NULL : flag->origin);
    }
}

void hs_render_vitals(const hs_report *report, hs_writer *writer)
{
    const hs_vitals *vitals = &report->vitals;
    hs_buffer *out = &writer->text;
    add_identity(out, report);
    add_state(out, vitals, report->source == HS_SOURCE_PROCESS);
    add_usage_line(out, "Heap", vitals->heap, hs_size_text);
    add_collector(out, vitals);
    add_usage_line(out, "Metaspace", vitals->metaspace, hs_size_text);
    add_usage_line(out, "Class space", vitals->class_space, hs_size_text);
    add_usage_line(out, "Code cache", vitals->code_cache, hs_size_text);
    add_usage_line(out, "Direct memory", vitals->direct_memory, hs_size_text);
    if (vitals->resident_memory >= 0)
        hs_buffer_format(out, "%-15s%s\n", "Resident", hs_size_text(vitals->resident_memory).text);
    add_threads(out, vitals);
    add_usage_line(out, "Descriptors", vitals->descriptors, hs_count_text);
    add_cgroup(out, vitals);
    add_flags(out, &report->flags);
    hs_buffer_add_string(out, report->properties.count ? "\nSystem properties:\n" : "");
    HS_EACH (property, report->properties)
        add_setting(out, property->key, property->value, NULL);
}
