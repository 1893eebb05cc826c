/* Findings as the JSON of docs/json.md. */
#include "analysis/other_threads.h"
#include "model/words.h"
#include "render/dump_json.h"
#include "render/fleet_words.h"
#include "render/formats.h"
#include "render/headline.h"
#include "render/json/resource_json.h"

static void add_finding(hs_json *json, const hs_finding *finding, size_t jvm)
{
    json->breaks_line = true;
    hs_json_open(json, NULL, '{');
    hs_json_string(json, "kind", hs_finding_kind(finding));
    hs_json_names(json, "threads", &finding->threads);
    hs_json_ids(json, "ids", &finding->threads);
    hs_json_string(json, "summary", finding->summary);
    if (finding->chain.count)
        hs_json_names(json, "chain", &finding->chain);
    if (finding->frame) {
        hs_json_open(json, "frame", '{');
        hs_json_frame_members(json, finding->frame);
        hs_json_close(json, '}');
    }
    hs_json_string(json, "severity", hs_severity_name(finding->severity));
    hs_json_bool(json, "proven", finding->is_proven);
    hs_json_string(json, "key", finding->key);
    hs_json_string(json, "cause", finding->cause);
    hs_json_resource(json, "resource", finding->resource);
    hs_json_names(json, "culprits", &finding->culprits);
    hs_json_names(json, "victims", &finding->victims);
    hs_json_sentences(json, "evidence", &finding->evidence, NULL);
    hs_json_string(json, "advice", finding->advice);
    hs_json_open(json, "frames", '[');
    HS_EACH (frame, finding->frames) {
        hs_json_open(json, NULL, '{');
        hs_json_frame_members(json, *frame);
        hs_json_close(json, '}');
    }
    hs_json_close(json, ']');
    hs_json_count(json, "jvm", (int64_t)jvm);
    hs_json_close(json, '}');
}

static const char *verdict_of(const hs_jvm_analysis *jvm)
{
    if (jvm->findings.count)
        return "findings";
    return jvm->unseen.count ? "inconclusive" : "clear";
}

static void add_jvm(hs_json *json, const hs_jvm_analysis *jvm, hs_writer *writer)
{
    hs_other_threads others = hs_find_other_threads(&writer->arena, jvm, writer->view);

    json->breaks_line = true;
    hs_json_open(json, NULL, '{');
    hs_json_count(json, "pid", jvm->dump->pid);
    hs_json_string(json, "version", jvm->dump->vm_version);
    hs_json_string(json, "origin", hs_full_origin(writer, jvm->dump));
    hs_json_time(json, jvm->dump);
    hs_json_count(json, "dumps", (int64_t)jvm->dumps.count);
    hs_json_count(json, "thread_count", (int64_t)jvm->threads.count);
    hs_json_count(json, "idle_count", (int64_t)others.idle_count);
    hs_json_bool(json, "complete", hs_dump_is_complete(jvm->dump));
    hs_json_bool(json, "can_see_deadlocks", !jvm->blind_spot);
    hs_json_string(json, "verdict", verdict_of(jvm));
    hs_json_sentences(json, "unseen", &jvm->unseen, NULL);
    hs_json_names(json, "keeps_alive", &jvm->keeps_alive);
    hs_json_resources(json, "vital_signs", &jvm->dump->vital_signs);
    hs_json_open(json, "groups", '[');
    HS_EACH (group, others.active) {
        hs_json_group(json, group, true);
        hs_writer_flush_some(writer);
    }
    hs_json_close(json, ']');
    hs_json_close(json, '}');
}

static void add_places(hs_json *json, const char *key, const hs_analysis *analysis,
                       const hs_jvm_set *jvms)
{
    hs_json_open(json, key, '[');
    HS_EACH (jvm, *jvms)
        hs_json_count(json, NULL, *jvm - analysis->jvms.items);
    hs_json_close(json, ']');
}

static void add_trouble(hs_json *json, const hs_fleet_report *report,
                        const hs_shared_trouble *trouble)
{
    const hs_finding *finding = trouble->finding;
    json->breaks_line = true;
    hs_json_open(json, NULL, '{');
    hs_json_string(json, "summary", hs_trouble_sentence(report, trouble));
    hs_json_string(json, "kind", hs_finding_kind(finding));
    hs_json_string(json, "cause", finding->cause);
    hs_json_string(json, "severity", hs_severity_name(finding->severity));
    hs_json_count(json, "count", (int64_t)trouble->jvms.count);
    add_places(json, "jvms", report->analysis, &trouble->jvms);
    hs_json_open(json, "origins", '[');
    HS_EACH (jvm, trouble->jvms)
        hs_json_string(json, NULL, hs_full_origin(report->writer, (*jvm)->dump));
    hs_json_close(json, ']');
    hs_json_open(json, "example", '{');
    hs_json_count(json, "jvm", trouble->example - report->analysis->jvms.items);
    hs_json_string(json, "key", finding->key);
    hs_json_string(json, "summary", finding->summary);
    hs_json_close(json, '}');
    hs_json_close(json, '}');
    hs_writer_flush_some(report->writer);
}

void hs_json_fleet(hs_json *json, const hs_analysis *analysis, hs_writer *writer)
{
    if (!hs_is_fleet(analysis))
        return;
    hs_fleet_report report = hs_begin_fleet_report(analysis, writer);
    hs_json_open(json, "fleet", '{');
    hs_json_string(json, "summary", hs_fleet_summary(&report));
    hs_json_count(json, "jvm_count", (int64_t)report.fleet.jvm_count);
    hs_json_open(json, "troubles", '[');
    HS_EACH (trouble, report.fleet.troubles)
        add_trouble(json, &report, *trouble);
    hs_json_close(json, ']');
    add_places(json, "healthy", analysis, &report.fleet.healthy);
    add_places(json, "inconclusive", analysis, &report.fleet.inconclusive);
    hs_json_open(json, "unreached", '[');
    HS_EACH (host, analysis->unreached) {
        hs_json_open(json, NULL, '{');
        hs_json_string(json, "origin", host->host);
        hs_json_string(json, "cause", host->cause);
        hs_json_close(json, '}');
    }
    hs_json_close(json, ']');
    hs_json_close(json, '}');
    json->breaks_line = true;
}

void hs_render_findings_json(const hs_analysis *analysis, hs_writer *writer)
{
    hs_json state = {.out = &writer->text}, *json = &state;
    hs_json_open(json, NULL, '{');
    hs_json_count(json, "schema", HS_SCHEMA);
    hs_json_fleet(json, analysis, writer);
    hs_json_open(json, "findings", '[');
    HS_EACH (jvm, analysis->jvms)
        HS_EACH (finding, jvm->findings) {
            if (hs_shows_finding(writer, finding))
                add_finding(json, finding, (size_t)(jvm - analysis->jvms.items));
            hs_writer_flush_some(writer);
        }
    hs_json_close(json, ']');
    json->breaks_line = true;
    hs_json_open(json, "notes", '[');
    HS_EACH (jvm, analysis->jvms)
        hs_json_notes(json, jvm);
    hs_json_close(json, ']');
    hs_json_open(json, "jvms", '[');
    HS_EACH (jvm, analysis->jvms)
        add_jvm(json, jvm, writer);
    hs_json_close(json, ']');
    hs_json_close(json, '}');
    hs_buffer_add_char(json->out, '\n');
}
