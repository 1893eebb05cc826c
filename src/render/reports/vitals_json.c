#include "base/text.h"
#include "render/reports/report_formats.h"

static void open_on_new_line(hs_json *json, const char *key, char bracket)
{
    json->breaks_line = true;
    hs_json_open(json, key, bracket);
}

static void open_usage(hs_json *json, const char *key, hs_usage usage)
{
    open_on_new_line(json, key, '{');
    hs_json_count(json, "used", usage.used);
    if (usage.committed >= 0)
        hs_json_count(json, "committed", usage.committed);
    hs_json_count(json, "max", usage.max);
}

static void add_usage(hs_json *json, const char *key, hs_usage usage)
{
    open_usage(json, key, usage);
    hs_json_close(json, '}');
}

static void add_identity(hs_json *json, const hs_vitals *vitals)
{
    open_on_new_line(json, "vm", '{');
    hs_json_string(json, "name", vitals->vm_name);
    hs_json_string(json, "version", vitals->vm_version);
    hs_json_close(json, '}');
    hs_json_decimal(json, "uptime_seconds", vitals->uptime);
    hs_json_string(json, "command", vitals->command);
    hs_json_open(json, "arguments", '[');
    for (const char *const *argument = vitals->arguments; argument && *argument; argument++)
        hs_json_string(json, NULL, *argument);
    hs_json_close(json, ']');
}

static void add_state(hs_json *json, const hs_vitals *vitals)
{
    open_on_new_line(json, "state", '{');
    hs_json_bool(json, "stopped", vitals->is_stopped);
    hs_json_bool(json, "frozen", vitals->is_frozen);
    hs_json_count(json, "tracer", vitals->tracer > 0 ? vitals->tracer : HS_UNKNOWN);
    hs_json_count(json, "suspended_threads", vitals->suspended_threads);
    hs_json_bool(json, "awaits_debugger", vitals->awaits_debugger);
    hs_json_bool(json, "shutting_down", vitals->is_shutting_down);
    hs_json_string(json, "safepoint", vitals->safepoint);
    hs_json_string(json, "awaited_thread", vitals->awaited);
    hs_json_close(json, '}');
}

static void add_collector(hs_json *json, const hs_vitals *vitals)
{
    open_on_new_line(json, "gc", '{');
    hs_json_string(json, "collector", vitals->collector);
    hs_json_count(json, "collections", vitals->collections);
    hs_json_count(json, "full_collections", vitals->full_collections);
    hs_json_decimal(json, "time_ms", 1000 * vitals->collection_time);
    hs_json_string(json, "last_cause", vitals->last_cause);
    hs_json_bool(json, "collecting", vitals->is_collecting);
    hs_json_decimal(json, "recent_percent", 100 * vitals->recent_share);
    hs_json_decimal(json, "recent_seconds", vitals->recent_time);
    hs_json_bool(json, "concurrent", vitals->is_concurrent);
    hs_json_close(json, '}');
}

static void add_cgroup(hs_json *json, const hs_vitals *vitals)
{
    if (vitals->cgroup_version < 0) {
        hs_json_string(json, "cgroup", NULL);
        return;
    }
    open_on_new_line(json, "cgroup", '{');
    hs_json_count(json, "version", vitals->cgroup_version);
    hs_json_decimal(json, "cpu_quota", vitals->cpu_quota);
    hs_json_count(json, "cpu_periods", vitals->cpu_periods);
    hs_json_count(json, "throttled_periods", vitals->throttled_periods);
    hs_json_decimal(json, "throttled_ms", 1000 * vitals->throttled_time);
    open_usage(json, "memory", vitals->cgroup_memory);
    hs_json_count(json, "inactive_files", vitals->cgroup_inactive_files);
    hs_json_close(json, '}');
    add_usage(json, "tasks", vitals->cgroup_tasks);
    hs_json_close(json, '}');
}

static void add_flags(hs_json *json, const hs_flags *flags)
{
    open_on_new_line(json, "flags", '{');
    HS_EACH (flag, *flags) {
        json->breaks_line = true;
        hs_json_key(json, flag->name);
        if (flag->kind == HS_VALUE_BOOLEAN)
            hs_json_bool(json, NULL, hs_equal(flag->text, "true"));
        else
            (flag->kind == HS_VALUE_STRING ? hs_json_string : hs_json_number_text)(json, NULL,
                                                                                   flag->text);
    }
    hs_json_close(json, '}');
    open_on_new_line(json, "flag_origins", '{');
    HS_EACH (flag, *flags)
        if (!hs_equal(flag->origin, "default")) {
            hs_json_key(json, flag->name);
            hs_json_string(json, NULL, flag->origin);
        }
    hs_json_close(json, '}');
}

void hs_json_vitals(hs_json *json, const hs_report *report)
{
    const hs_vitals *vitals = &report->vitals;
    add_identity(json, vitals);
    add_state(json, vitals);
    add_usage(json, "heap", vitals->heap);
    add_collector(json, vitals);
    add_usage(json, "metaspace", vitals->metaspace);
    add_usage(json, "class_space", vitals->class_space);
    add_usage(json, "code_cache", vitals->code_cache);
    add_usage(json, "direct_memory", vitals->direct_memory);
    hs_json_count(json, "resident_memory", vitals->resident_memory);
    open_usage(json, "threads", vitals->threads);
    hs_json_count(json, "java", vitals->java_threads);
    hs_json_close(json, '}');
    add_usage(json, "descriptors", vitals->descriptors);
    add_cgroup(json, vitals);
    add_flags(json, &report->flags);
    open_on_new_line(json, "properties", '{');
    HS_EACH (property, report->properties) {
        json->breaks_line = true;
        hs_json_key(json, property->key);
        hs_json_string(json, NULL, property->value);
    }
    hs_json_close(json, '}');
}
