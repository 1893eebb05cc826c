/* One HTML file: the page of page/, and its data as JSON. Names reach the page only as that data.
 */
#include "analysis/activity.h"
#include "analysis/key_frames.h"
#include "analysis/other_threads.h"
#include "analysis/wait_text.h"
#include "base/text.h"
#include "render/dump_json.h"
#include "render/formats.h"
#include "render/headline.h"
#include "render/stack_text.h"

#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata." #name ",\"a\"\n" #name ":\n.incbin \"" file                    \
            "\"\n.byte 0\n.popsection");                                                           \
    extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(hs_page_markup, "render/page/page.html");
EMBED(hs_page_style, "render/page/page.css");
EMBED(hs_page_flame_script, "render/page/flame.js");
EMBED(hs_page_graph_script, "render/page/graph.js");
EMBED(hs_page_report_script, "render/page/report.js");

typedef struct {
    hs_writer *writer;
    hs_json json;
    hs_buffer scratch;
    hs_map numbers; /* by hash: the place of a text in `texts` */
    HS_LIST(const char *) texts;
} html_page;

static size_t number_in(const hs_map *map, uint64_t key)
{
    const size_t *number = hs_map_get(map, key);
    return number ? *number : SIZE_MAX;
}

static void set_number(hs_arena *arena, hs_map *map, uint64_t key, size_t number)
{
    hs_map_put(arena, map, key, hs_arena_copy(arena, &number, 1, sizeof number));
}

/* Most texts recur, so the data has each once, and refers to it by number. */
static void add_text(html_page *page, const char *key, const char *text)
{
    hs_arena *arena = &page->writer->arena;
    uint64_t hash = hs_hash_text(HS_HASH_START, text);
    if (!hs_map_get(&page->numbers, hash)) {
        set_number(arena, &page->numbers, hash, page->texts.count);
        HS_PUSH(arena, page->texts, hs_arena_string(arena, text));
    }
    hs_json_count(&page->json, key, (int64_t)number_in(&page->numbers, hash));
}

static void add_scratch(html_page *page, const char *key)
{
    add_text(page, key, hs_buffer_text(&page->scratch));
    hs_buffer_truncate(&page->scratch, 0);
}

/* Each call as four numbers, callers first: depth, label, samples, and whether it is native. */
static void add_flame(html_page *page, const hs_profile *profile)
{
    hs_json_open(&page->json, "flame", '[');
    size_t depth = 0;
    for (const hs_call *call = &profile->root; (call = hs_next_call(call, &depth));) {
        hs_json_count(&page->json, NULL, (int64_t)depth);
        add_text(page, NULL, call->label);
        hs_json_count(&page->json, NULL, (int64_t)call->total);
        hs_json_count(&page->json, NULL, call->is_native);
        hs_writer_flush_some(page->writer);
    }
    hs_json_close(&page->json, ']');
}

static void add_thread(html_page *page, const hs_jvm_analysis *jvm, const hs_thread *thread,
                       const hs_map *places)
{
    hs_json *json = &page->json;
    hs_json_open(json, NULL, '{');
    hs_add_thread_label(&page->scratch, thread);
    hs_json_string(json, "name",
                   thread->name && *thread->name ? thread->name : hs_buffer_text(&page->scratch));
    hs_buffer_truncate(&page->scratch, 0);
    hs_json_count(json, "id", thread->number);
    hs_json_count(json, "nid", thread->nid);
    hs_json_string(json, "state", thread->state);
    if (thread->is_virtual)
        hs_json_bool(json, "virtual", true);
    if (hs_is_folded_away(thread) && !hs_is_marked(&jvm->explained, thread))
        hs_json_bool(json, "idle", true);
    if (thread->wait.owner && !hs_awaits_work(thread)) {
        hs_json_count(json, "owner", (int64_t)number_in(places, (uintptr_t)thread->wait.owner));
        add_text(page, "lock", hs_or_unknown(thread->wait.object.class_name));
    }
    if (thread->waits_on) {
        hs_add_situation(&page->scratch, thread, hs_node_of(&jvm->graph, thread));
        add_scratch(page, "wait");
    }
    const hs_frame *place = hs_application_frame(thread, jvm->application);
    if (place)
        hs_add_routine_label(&page->scratch, place->routine);
    add_scratch(page, "place");
    if (thread->mounted)
        hs_add_stack(jvm->dump, thread->mounted, &page->scratch);
    hs_add_stack(jvm->dump, thread, &page->scratch);
    /* Locks make most stacks differ, but few of their lines. */
    hs_json_open(json, "stack", '[');
    for (char *rest = page->scratch.data, *line;
         page->scratch.length && (line = hs_next_line(&rest));)
        add_text(page, NULL, line + (*line == '\t'));
    hs_buffer_truncate(&page->scratch, 0);
    hs_json_close(json, ']');
    hs_json_close(json, '}');
    hs_writer_flush_some(page->writer);
}

static void add_finding(html_page *page, const hs_finding *finding, const hs_map *places)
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
        hs_add_frame_line(*frame, "at ", &page->scratch);
    add_scratch(page, "frame");
    hs_json_open(json, "threads", '[');
    hs_map listed = {0};
    const hs_thread_set *sets[] = {&finding->culprits, &finding->threads, &finding->victims};
    for (size_t i = 0; i < HS_COUNT(sets); i++)
        HS_EACH (thread, *sets[i])
            if (hs_map_get(places, (uintptr_t)*thread) &&
                !hs_map_get(&listed, (uintptr_t)*thread) &&
                hs_map_put(&page->writer->arena, &listed, (uintptr_t)*thread, page))
                hs_json_count(json, NULL, (int64_t)number_in(places, (uintptr_t)*thread));
    hs_json_close(json, ']');
    hs_json_close(json, '}');
}

static void add_jvm(html_page *page, const hs_jvm_analysis *jvm)
{
    hs_json *json = &page->json;
    hs_writer *writer = page->writer;
    hs_thread_set threads = hs_select_threads(&writer->arena, jvm->dump, writer->view);
    hs_map places = {0};
    HS_EACH (thread, threads)
        set_number(&writer->arena, &places, (uintptr_t)*thread, (size_t)(thread - threads.items));
    hs_json_open(json, NULL, '{');
    hs_add_title(writer, jvm, &page->scratch);
    add_scratch(page, "title");
    hs_json_open(json, "notes", '[');
    hs_json_notes(json, jvm);
    if (jvm->keeps_alive.count) {
        hs_add_lifelines(jvm, &page->scratch);
        hs_json_string(json, NULL, hs_buffer_text(&page->scratch));
        hs_buffer_truncate(&page->scratch, 0);
    }
    hs_json_close(json, ']');
    add_text(page, "verdict", hs_verdict_sentence(jvm));
    hs_json_sentences(json, "unseen", &jvm->unseen, NULL);
    hs_json_open(json, "findings", '[');
    HS_EACH (finding, jvm->findings)
        if (hs_shows_finding(writer, finding))
            add_finding(page, finding, &places);
    hs_json_close(json, ']');
    hs_json_open(json, "threads", '[');
    HS_EACH (thread, threads)
        add_thread(page, jvm, *thread, &places);
    hs_json_close(json, ']');
    HS_AUTO_PROFILE hs_profile profile = {0};
    HS_EACH (dump, jvm->dumps)
        hs_profile_dump(writer, *dump, &profile);
    add_flame(page, &profile);
    hs_json_close(json, '}');
}

static html_page begin_page(hs_writer *writer)
{
    html_page result = {writer, .json = {.out = &writer->text, .is_in_page = true}};
    hs_add_pair(&writer->text, hs_page_markup, "<style>\n");
    hs_add_pair(&writer->text, hs_page_style,
                "</style>\n<script id=\"data\" type=\"application/json\">");
    hs_json_open(&result.json, NULL, '{');
    hs_json_open(&result.json, "jvms", '[');
    return result;
}

static void end_page(html_page *page)
{
    hs_buffer *out = &page->writer->text;
    hs_json_close(&page->json, ']');
    hs_json_open(&page->json, "texts", '[');
    HS_EACH (text, page->texts) {
        hs_json_string(&page->json, NULL, *text);
        hs_writer_flush_some(page->writer);
    }
    hs_json_close(&page->json, ']');
    hs_json_close(&page->json, '}');
    hs_add_pair(out, "</script>\n<script>\n", hs_page_flame_script);
    hs_add_pair(out, hs_page_graph_script, hs_page_report_script);
    hs_buffer_add_string(out, "</script>\n</body>\n</html>\n");
    out->failed |= page->scratch.failed;
    hs_buffer_free(&page->scratch);
}

void hs_render_report_page(const hs_analysis *analysis, hs_writer *writer)
{
    html_page page = begin_page(writer);
    HS_EACH (jvm, analysis->jvms)
        add_jvm(&page, jvm);
    end_page(&page);
}

void hs_render_profile_page(const hs_profile *profile, hs_writer *writer)
{
    html_page page = begin_page(writer);
    hs_json_open(&page.json, NULL, '{');
    add_text(&page, "title", hs_or_unknown(profile->title));
    hs_json_open(&page.json, "notes", '[');
    HS_EACH (note, profile->notes)
        hs_json_string(&page.json, NULL, *note);
    hs_json_close(&page.json, ']');
    add_flame(&page, profile);
    hs_json_close(&page.json, '}');
    end_page(&page);
}
