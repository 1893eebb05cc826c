#include "render/reports/report_formats.h"

static void add_count(hs_json *json, const char *key, const hs_class_count *count)
{
    hs_json_open(json, key, '{');
    hs_json_string(json, "name", count->name);
    hs_json_count(json, "instances", count->instances);
    hs_json_count(json, "bytes", count->bytes);
    hs_json_close(json, '}');
}

static void add_keeper(hs_json *json, const hs_keeper *keeper)
{
    json->breaks_line = true;
    hs_json_open(json, NULL, '{');
    hs_json_string(json, "kind", keeper->kind);
    hs_json_string(json, "root", keeper->root);
    hs_json_open(json, "path", '[');
    for (const char *const *step = keeper->path; *step; step++)
        hs_json_string(json, NULL, *step);
    hs_json_close(json, ']');
    add_count(json, "kept", &keeper->kept);
    hs_json_count(json, "bytes", keeper->bytes);
    hs_json_open(json, "classes", '[');
    for (size_t i = 0; i < keeper->class_count; i++)
        add_count(json, NULL, &keeper->classes[i]);
    hs_json_close(json, ']');
    hs_json_close(json, '}');
}

void hs_json_histogram(hs_json *json, const hs_report *report, hs_writer *writer)
{
    hs_json_bool(json, "exact", report->histogram.is_exact);
    hs_json_bool(json, "counts_garbage", report->histogram.counts_garbage);
    hs_json_count(json, "instances", report->histogram.instances);
    hs_json_count(json, "bytes", report->histogram.bytes);
    if (report->has_sought_keepers) {
        hs_json_count(json, "reached_bytes", report->reached_bytes);
        hs_json_open(json, "keepers", '[');
        HS_EACH (keeper, report->keepers)
            add_keeper(json, keeper);
        hs_json_close(json, ']');
    }
    hs_json_open(json, "classes", '[');
    HS_EACH (count, report->classes) {
        json->breaks_line = true;
        add_count(json, NULL, count);
        hs_writer_flush_some(writer);
    }
    hs_json_close(json, ']');
}
