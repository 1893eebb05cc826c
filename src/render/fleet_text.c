/* The findings of many JVMs as text, with each trouble told once. */
#include "model/labels.h"
#include "render/fleet_words.h"
#include "render/formats.h"
#include "render/stack_text.h"

#define UNFOLDED_LIMIT 4 /* so many JVMs are told of one by one, unless they share a trouble */
#define TROUBLE_LIMIT 20
#define REASON_LIMIT 10
#define NAME_LIMIT 100

static void add_names(const hs_fleet_report *report, const hs_jvm_set *jvms)
{
    hs_buffer *out = &report->writer->text;
    for (size_t i = 0; i < jvms->count && i < NAME_LIMIT; i++) {
        hs_buffer_add_string(out, i ? ", " : "");
        hs_add_on_one_line(out, hs_name_in_fleet(report, jvms->items[i]), "");
    }
    if (jvms->count > NAME_LIMIT)
        hs_buffer_format(out, " and %zu more", jvms->count - NAME_LIMIT);
    hs_buffer_add_string(out, ".\n");
}

static void add_troubles(const hs_fleet_report *report)
{
    hs_buffer *out = &report->writer->text;
    size_t count = report->fleet.troubles.count;
    for (size_t i = 0; i < count && i < TROUBLE_LIMIT; i++) {
        const hs_shared_trouble *trouble = report->fleet.troubles.items[i];
        hs_add_pair(out, hs_trouble_sentence(report, trouble), ": ");
        add_names(report, &trouble->jvms);
        if (trouble->jvms.count > 1) {
            hs_buffer_add_string(out, "This is how it looks in ");
            hs_add_on_one_line(out, hs_name_in_fleet(report, trouble->example), "");
            hs_buffer_add_string(out, ":\n");
        }
        hs_add_finding_text(trouble->example, trouble->finding, i + 1, out);
    }
    if (count > TROUBLE_LIMIT)
        hs_buffer_format(out, "%zu more trouble%s: see --format json or html.\n\n",
                         count - TROUBLE_LIMIT, hs_plural(count - TROUBLE_LIMIT));
}

/* The JVMs that were not seen whole, with findings or without, by the first reason. */
static void add_unseen(const hs_fleet_report *report)
{
    hs_arena *arena = &report->writer->arena;
    hs_buffer *out = &report->writer->text;
    hs_map by_reason = {0};
    HS_LIST(hs_jvm_set *) groups = {0};
    hs_jvm_set others = {0};
    HS_EACH (jvm, report->analysis->jvms) {
        if (!jvm->unseen.count)
            continue;
        uint64_t key = hs_hash_text(HS_HASH_START, jvm->unseen.items[0]);
        hs_jvm_set *group = hs_map_get(&by_reason, key);
        if (!group && groups.count < REASON_LIMIT &&
            (group = hs_map_put(arena, &by_reason, key, HS_NEW(arena, hs_jvm_set))))
            HS_PUSH(arena, groups, group);
        group = group ? group : &others;
        HS_PUSH(arena, *group, jvm);
    }
    HS_EACH (group, groups) {
        hs_buffer_add_string(out, "Not all could be seen of ");
        add_names(report, *group);
        hs_buffer_add_string(out, "  - ");
        hs_add_on_one_line(out, (*group)->count ? (*group)->items[0]->unseen.items[0] : "", "");
        hs_buffer_add_string(out, "\n\n");
    }
    if (others.count) {
        hs_buffer_add_string(out, "Nor, for other reasons, of ");
        add_names(report, &others);
        hs_buffer_add_char(out, '\n');
    }
}

static bool is_folded(const hs_fleet_report *report)
{
    const hs_view *view = report->writer->view;
    bool is_shared = false;
    HS_EACH (trouble, report->fleet.troubles)
        is_shared |= (*trouble)->jvms.count > 1;
    return !view->thread && !view->state && (is_shared || report->fleet.jvm_count > UNFOLDED_LIMIT);
}

void hs_render_fleet(const hs_analysis *analysis, hs_writer *writer)
{
    hs_fleet_report report = hs_begin_fleet_report(analysis, writer);
    hs_buffer *out = &writer->text;
    hs_add_pair(out, hs_fleet_summary(&report), "\n\n");
    HS_EACH (host, analysis->unreached) {
        hs_add_on_one_line(out, host->sentence, "");
        hs_buffer_add_string(
            out, host + 1 < analysis->unreached.items + analysis->unreached.count ? "\n" : "\n\n");
    }
    if (!is_folded(&report)) {
        hs_render_findings(analysis, writer);
        return;
    }
    add_troubles(&report);
    add_unseen(&report);
    if (report.fleet.healthy.count) {
        hs_buffer_add_string(out, "No findings in ");
        add_names(&report, &report.fleet.healthy);
    }
}
