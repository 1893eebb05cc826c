/* One HTML file: the page of page/, and its data. */
#include "analysis/analysis.h"
#include "base/instant.h"
#include "render/dump_json.h"
#include "render/formats.h"
#include "render/headline.h"
#include "render/page_data.h"
#include "render/stack_text.h"

#define INCLUDE(file) ".incbin \"render/page/" file "\"\n"
#define EMBED(name, files)                                                                         \
    __asm__(".pushsection .rodata." #name ",\"a\"\n" #name ":\n" files ".byte 0\n.popsection");    \
    extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(hs_page_markup, INCLUDE("page.html"));
EMBED(hs_page_style, INCLUDE("page.css"));
// clang-format off
EMBED(hs_page_script, INCLUDE("elements.js") INCLUDE("data.js") INCLUDE("view.js")
      INCLUDE("series.js") INCLUDE("threads.js") INCLUDE("findings.js") INCLUDE("fleet.js")
      INCLUDE("wait_graph.js") INCLUDE("wait_picture.js") INCLUDE("calls.js") INCLUDE("flame.js")
      INCLUDE("report.js"));
// clang-format on

/* Each call as four numbers, callers first: depth, label, samples, and whether it is native. */
static void add_flame(hs_page *page, const hs_profile *profile)
{
    hs_json_open(&page->json, "flame", '[');
    size_t depth = 0;
    for (const hs_call *call = &profile->root; (call = hs_next_call(call, &depth));) {
        hs_json_count(&page->json, NULL, (int64_t)depth);
        hs_page_text(page, NULL, call->label);
        hs_json_count(&page->json, NULL, (int64_t)call->total);
        hs_json_count(&page->json, NULL, call->is_native);
        hs_writer_flush_some(page->writer);
    }
    hs_json_close(&page->json, ']');
}

static void add_scratch_as_string(hs_page *page, const char *key)
{
    hs_json_string(&page->json, key, hs_buffer_text(&page->scratch));
    hs_buffer_truncate(&page->scratch, 0);
}

/* The culprits first; then the chain that leads to them, from its root. */
static void add_finding_threads(hs_page *page, hs_page_dump *dump, const hs_finding *finding)
{
    hs_map listed = {0};
    const hs_thread_set *sets[] = {&finding->culprits, &finding->chain, &finding->threads,
                                   &finding->victims};
    hs_json_open(&page->json, "threads", '[');
    for (size_t i = 0; i < HS_COUNT(sets); i++)
        for (size_t j = 0, count = sets[i]->count; j < count; j++) {
            const hs_thread *thread =
                sets[i]->items[sets[i] == &finding->chain ? count - 1 - j : j];
            size_t key = hs_page_key(page, dump, thread);
            if (hs_map_get(&listed, key) || !hs_map_put(&dump->arena, &listed, key, dump))
                continue;
            hs_map_put(&dump->arena, &dump->in_findings, key, dump);
            hs_page_list(dump, thread);
            hs_json_count(&page->json, NULL, (int64_t)key);
        }
    hs_json_close(&page->json, ']');
}

static void add_finding(hs_page *page, hs_page_dump *dump, const hs_finding *finding)
{
    hs_json *json = &page->json;
    hs_json_open(json, NULL, '{');
    hs_json_string(json, "kind", hs_finding_kind(finding));
    hs_json_string(json, "summary", finding->summary);
    hs_json_string(json, "severity", hs_severity_name(finding->severity));
    hs_json_bool(json, "proven", finding->is_proven);
    hs_json_sentences(json, "evidence", &finding->evidence, NULL);
    hs_json_string(json, "advice", finding->advice);
    HS_EACH (frame, finding->frames)
        hs_add_frame_line(*frame, "\tat ", &page->scratch);
    add_scratch_as_string(page, "frames");
    hs_json_count(json, "culprits", (int64_t)finding->culprits.count);
    add_finding_threads(page, dump, finding);
    hs_json_close(json, '}');
    hs_writer_flush_some(page->writer);
}

static void add_vital_signs(hs_page *page, const hs_dump *dump)
{
    hs_json_open(&page->json, "vitals", '[');
    HS_EACH (sign, dump->vital_signs) {
        if (sign->kind < HS_PORT)
            continue;
        hs_json_open(&page->json, NULL, '{');
        hs_add_vital_sign(sign, &page->scratch);
        add_scratch_as_string(page, "text");
        hs_json_bool(&page->json, "alarming", hs_is_alarming(sign));
        hs_json_close(&page->json, '}');
    }
    hs_json_close(&page->json, ']');
}

/* All but the findings that are the JVM's. */
static void add_dump(hs_page *page, hs_page_dump *dump, bool has_own_findings)
{
    hs_json *json = &page->json;
    const hs_dump *model = dump->analysis->dump;
    hs_json_open(json, NULL, '{');
    hs_json_string(json, "time",
                   model->time || model->instant < 0 ? model->time
                                                     : hs_format_instant(model->instant).text);
    hs_json_string(json, "origin", hs_full_origin(page->writer, model));
    hs_json_count(json, "threadCount", (int64_t)model->threads.count);
    hs_json_bool(json, "partial", model->has_gaps);
    hs_json_sentences(json, "notes", &model->notes, NULL);
    hs_json_open(json, "alone", '[');
    HS_EACH (finding, dump->analysis->findings)
        if (has_own_findings) {
            hs_json_open(json, NULL, '{');
            hs_json_string(json, "kind", hs_finding_kind(finding));
            hs_json_string(json, "summary", finding->summary);
            hs_json_close(json, '}');
        }
    hs_json_close(json, ']');
    hs_page_waits(page, dump);
    hs_page_threads(page, dump);
    HS_AUTO_PROFILE hs_profile profile = {0};
    hs_profile_dump(page->writer, model, &profile);
    add_flame(page, &profile);
    hs_json_close(json, '}');
}

/* Of a live series only the last dump is examined closely. The others would give false alarms. */
static void add_other_dump(hs_page *page, const hs_page_dump *judged, const hs_dump *model)
{
    hs_analysis *alone;
    if (!hs_succeeded(hs_run_analysis(&model, 1, judged->analysis->stuck_after, &alone))) {
        page->writer->arena.failed = true;
        return;
    }
    hs_page_dump dump = {.analysis = alone->jvms.items,
                         judged->keys,
                         .followed = judged->followed,
                         .in_findings = judged->in_findings};
    hs_begin_page_dump(page, &dump);
    HS_EACH (thread, dump.analysis->threads)
        if (hs_map_get(&dump.in_findings, hs_page_key(page, &dump, *thread)))
            hs_page_list(&dump, *thread);
    add_dump(page, &dump, model->vital_signs.count || !judged->analysis->dump->vital_signs.count);
    page->writer->arena.failed |= dump.arena.failed;
    hs_arena_free(&dump.arena);
    hs_analysis_free(alone);
}

/* A thread that --state selects in one dump needs its history in the others. */
static hs_map find_followed(hs_writer *writer, const hs_jvm_analysis *jvm)
{
    hs_map followed = {0};
    HS_EACH (dump, jvm->dumps)
        HS_EACH (thread, (*dump)->threads)
            if ((writer->view->state || writer->view->thread) &&
                hs_is_selected(writer->view, *thread))
                hs_map_put(&writer->arena, &followed, hs_thread_identity(*thread), *thread);
    return followed;
}

static void add_jvm(hs_page *page, const hs_jvm_analysis *jvm)
{
    hs_json *json = &page->json;
    hs_numbering keys = {0};
    hs_map followed = find_followed(page->writer, jvm);
    hs_page_dump judged = {.analysis = jvm, &keys, .followed = &followed};
    hs_begin_page_dump(page, &judged);
    hs_json_open(json, NULL, '{');
    hs_add_title(page->writer, jvm, &page->scratch);
    add_scratch_as_string(page, "title");
    if (jvm->keeps_alive.count) {
        hs_add_lifelines(jvm, &page->scratch);
        add_scratch_as_string(page, "lifelines");
    }
    hs_json_string(json, "verdict", jvm->findings.count ? NULL : hs_verdict_sentence(jvm));
    hs_json_sentences(json, "unseen", &jvm->unseen, NULL);
    add_vital_signs(page, jvm->dump);
    /* All of them, whatever the view: a page is passed on to people who did not choose that. */
    hs_json_open(json, "findings", '[');
    HS_EACH (finding, jvm->findings)
        add_finding(page, &judged, finding);
    hs_json_close(json, ']');
    size_t place = 0;
    hs_json_open(json, "dumps", '[');
    HS_EACH (dump, jvm->dumps)
        if (*dump == jvm->dump) {
            place = (size_t)(dump - jvm->dumps.items);
            add_dump(page, &judged, false);
        } else {
            add_other_dump(page, &judged, *dump);
        }
    hs_json_close(json, ']');
    hs_json_count(json, "judged", (int64_t)place);
    hs_json_close(json, '}');
    page->writer->arena.failed |= judged.arena.failed;
    hs_arena_free(&judged.arena);
}

static hs_page begin_page(hs_writer *writer)
{
    hs_page result = {writer, .json = {.out = &writer->text, .is_in_page = true}};
    hs_add_pair(&writer->text, hs_page_markup, "<style>\n");
    hs_add_pair(&writer->text, hs_page_style,
                "</style>\n<script id=\"data\" type=\"application/json\">");
    hs_json_open(&result.json, NULL, '{');
    return result;
}

static void end_page(hs_page *page)
{
    hs_buffer *out = &page->writer->text;
    hs_page_tables(page);
    hs_json_close(&page->json, '}');
    hs_add_pair(out, "</script>\n<script>\n", hs_page_script);
    hs_buffer_add_string(out, "</script>\n</body>\n</html>\n");
    out->failed |= page->scratch.failed;
    hs_buffer_free(&page->scratch);
}

void hs_render_report_page(const hs_analysis *analysis, hs_writer *writer)
{
    hs_page page = begin_page(writer);
    const hs_view *view = writer->view;
    if (view->thread)
        hs_buffer_format(&page.scratch, "--thread %s%s", view->thread, view->state ? " " : "");
    if (view->state)
        hs_add_pair(&page.scratch, "--state ", view->state);
    if (view->busiest && !page.scratch.length)
        hs_buffer_add_string(&page.scratch, "top");
    add_scratch_as_string(&page, "narrowing");
    hs_json_fleet(&page.json, analysis, writer);
    hs_json_open(&page.json, "jvms", '[');
    HS_EACH (jvm, analysis->jvms)
        add_jvm(&page, jvm);
    hs_json_close(&page.json, ']');
    end_page(&page);
}

void hs_render_profile_page(const hs_profile *profile, hs_writer *writer)
{
    hs_page page = begin_page(writer);
    hs_json_open(&page.json, "recording", '{');
    hs_json_string(&page.json, "title", hs_or_unknown(profile->title));
    hs_json_open(&page.json, "notes", '[');
    HS_EACH (note, profile->notes)
        hs_json_string(&page.json, NULL, *note);
    hs_json_close(&page.json, ']');
    add_flame(&page, profile);
    hs_json_close(&page.json, '}');
    end_page(&page);
}
