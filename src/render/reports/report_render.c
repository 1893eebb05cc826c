/* The public calls that write a report. */
#include "model/words.h"
#include "render/dump_json.h"
#include "render/json/value_json.h"
#include "render/reports/report_formats.h"
#include "render/value_text.h"

static void render_inspection(const hs_report *report, hs_writer *writer)
{
    HS_EACH (one, report->inspected) {
        if (report->inspected.count > 1) {
            hs_buffer_add_string(&writer->text, one == report->inspected.items
                                                    ? "Of the loader "
                                                    : "\nOf the loader ");
            hs_add_escaped(&writer->text, one->loader ? one->loader : "<unknown>", 0);
            hs_buffer_add_string(&writer->text, ":\n");
        }
        hs_add_value_tree(writer, one->value);
    }
}

static void json_inspection(hs_json *json, const hs_report *report)
{
    hs_json_string(json, "path", report->path);
    hs_json_open(json, "values", '[');
    HS_EACH (one, report->inspected) {
        json->breaks_line = true;
        hs_json_open(json, NULL, '{');
        hs_json_string(json, "loader", one->loader);
        hs_json_value_members(json, one->value);
        hs_json_close(json, '}');
    }
    hs_json_close(json, ']');
}

static void render_json(const hs_report *report, hs_writer *writer)
{
    hs_json json = {.out = &writer->text};
    hs_json_open(&json, NULL, '{');
    hs_json_count(&json, "schema", HS_SCHEMA);
    hs_json_string(&json, "source", hs_source_words(report->source).name);
    hs_json_count(&json, "pid", report->pid);
    hs_json_bool(&json, "complete", hs_report_is_complete(report));
    hs_json_decimal(&json, "pause_ms", 1000 * hs_report_pause(report));
    if (report->collection_wait > 0)
        hs_json_decimal(&json, "collection_wait_ms", 1000 * hs_report_collection_wait(report));
    hs_json_sentences(&json, "notes", &report->notes, NULL);
    hs_json_sentences(&json, "gaps", &report->gaps, NULL);
    if (report->kind == HS_REPORT_VITALS)
        hs_json_vitals(&json, report);
    else if (report->kind == HS_REPORT_INSPECTION)
        json_inspection(&json, report);
    else
        hs_json_histogram(&json, report, writer);
    hs_json_close(&json, '}');
    hs_buffer_add_char(json.out, '\n');
}

hs_error *hs_report_render(const hs_report *report, hs_format format, hs_sink sink)
{
    if (format != HS_FORMAT_TEXT && format != HS_FORMAT_JSON)
        return hs_fail(HS_ERROR_ARGUMENT, NULL, "a report is written as text or as JSON");
    hs_writer writer = {.sink = sink};
    if (format == HS_FORMAT_JSON) {
        render_json(report, &writer);
    } else if (report->kind == HS_REPORT_VITALS) {
        hs_render_vitals(report, &writer);
    } else if (report->kind == HS_REPORT_INSPECTION) {
        render_inspection(report, &writer);
    } else {
        hs_render_class_table(report, &writer);
        hs_render_keepers(report, &writer);
    }
    return hs_writer_finish(&writer);
}

hs_error *hs_report_render_keepers(const hs_report *report, hs_sink sink)
{
    hs_writer writer = {.sink = sink};
    hs_render_keepers(report, &writer);
    return hs_writer_finish(&writer);
}
