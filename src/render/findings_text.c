/* Findings as text, on about one screen. */
#include "analysis/activity.h"
#include "analysis/key_frames.h"
#include "analysis/other_threads.h"
#include "analysis/wait_text.h"
#include "render/formats.h"
#include "render/headline.h"
#include "render/stack_text.h"

#define FINDING_LIMIT 12
#define KIND_LIMIT 5 /* findings of one kind */
#define CHAIN_LIMIT 6
#define GROUP_LIMIT 6
#define IDLE_LIMIT 4

/* A narrowed view asks for some threads in particular, and gets all that there is about them. */
static size_t limit(const hs_writer *writer, size_t usual)
{
    return writer->view->thread || writer->view->state ? SIZE_MAX : usual;
}

static void add_unseen(const hs_jvm_analysis *jvm, hs_buffer *out)
{
    if (jvm->unseen.count && jvm->findings.count)
        hs_buffer_add_string(out, "Not all of this JVM could be seen.\n");
    HS_EACH (sentence, jvm->unseen) {
        hs_buffer_add_string(out, "  - ");
        hs_add_on_one_line(out, *sentence, "");
        hs_buffer_add_char(out, '\n');
    }
    hs_buffer_add_string(out, jvm->unseen.count ? "\n" : "");
}

/* Of a cycle, each thread has a place of its own. */
static void add_places(const hs_jvm_analysis *jvm, const hs_finding *finding, hs_buffer *out)
{
    if (finding->chain.count < 2 || finding->chain.items[0] != finding->culprits.items[0] ||
        hs_key_of_stack(finding->chain.items[0]) == hs_key_of_stack(finding->chain.items[1])) {
        HS_EACH (frame, finding->frames)
            hs_add_frame_line(*frame, "\tat ", out);
        return;
    }
    for (size_t i = 0; i < finding->chain.count && i < CHAIN_LIMIT; i++) {
        const hs_thread *thread = finding->chain.items[i];
        hs_buffer_add_string(out, "   ");
        hs_add_thread_label(out, thread);
        hs_buffer_add_string(out, thread->wait.kind == HS_WAIT_NONE ? "" : " waits for ");
        if (thread->wait.kind != HS_WAIT_NONE)
            hs_add_wait(&thread->wait, out);
        hs_buffer_add_char(out, '\n');
        if (thread->frames.count)
            hs_add_frame_line(hs_application_frame(thread, jvm->application), "\tat ", out);
    }
}

void hs_add_finding_text(const hs_jvm_analysis *jvm, const hs_finding *finding, size_t number,
                         hs_buffer *out)
{
    hs_buffer_format(out, "%zu. %s, %s [%s] %s\n", number, hs_severity_name(finding->severity),
                     finding->is_proven ? "proved" : "likely", hs_finding_kind(finding),
                     finding->summary);
    add_places(jvm, finding, out);
    HS_EACH (fact, finding->evidence)
        hs_buffer_format(out, "   - %s\n", *fact);
    if (finding->victims.count) {
        hs_buffer_format(out, "   - It holds up %zu thread%s: ", finding->victims.count,
                         hs_plural(finding->victims.count));
        hs_add_thread_names(out, &finding->victims);
        hs_buffer_add_string(out, ".\n");
    }
    hs_buffer_format(out, "   %s\n\n", finding->advice);
}

static void add_findings(const hs_jvm_analysis *jvm, hs_writer *writer)
{
    hs_buffer *out = &writer->text;
    size_t shown = 0, left_out = 0, of_kind = 0;
    const hs_detector *previous = NULL;
    HS_EACH (finding, jvm->findings) {
        if (!hs_shows_finding(writer, finding))
            continue;
        of_kind = finding->detector == previous ? of_kind + 1 : 1;
        previous = finding->detector;
        if (shown < limit(writer, FINDING_LIMIT) &&
            (finding->detector->flags & HS_ALWAYS_LISTED || of_kind <= limit(writer, KIND_LIMIT)))
            hs_add_finding_text(jvm, finding, ++shown, out);
        else
            left_out++;
        hs_writer_flush_some(writer);
    }
    if (left_out)
        hs_buffer_format(out, "%zu more finding%s: see --format json or html.\n\n", left_out,
                         hs_plural(left_out));
    if (!shown)
        hs_add_pair(out, hs_verdict_sentence(jvm), jvm->unseen.count ? "\n" : "\n\n");
    add_unseen(jvm, out);
}

static void add_key_frames(const hs_jvm_analysis *jvm, const hs_thread *thread, hs_buffer *out)
{
    const hs_frame *frames[HS_KEY_FRAME_LIMIT];
    const hs_frame *own = hs_application_frame(thread, jvm->application);
    if (hs_is_main(thread) && hs_key_frames(thread, jvm->application, frames) && frames[0] != own)
        hs_add_frame_line(frames[0], "\tat ", out);
    if (own)
        hs_add_frame_line(own, "\tat ", out);
}

static void add_lifelines(const hs_jvm_analysis *jvm, hs_buffer *out)
{
    if (!jvm->keeps_alive.count)
        return;
    hs_add_lifelines(jvm, out);
    hs_buffer_add_char(out, '\n');
}

static void add_active(const hs_jvm_analysis *jvm, const hs_groups *groups, hs_writer *writer)
{
    hs_buffer *out = &writer->text;
    size_t left_out = 0;
    hs_buffer_add_string(out, groups->count ? "Other threads, by stack:\n" : "");
    HS_EACH (group, *groups) {
        const hs_thread *first = group->members.items[0];
        if ((size_t)(group - groups->items) >= limit(writer, GROUP_LIMIT) && !hs_is_main(first)) {
            left_out += group->members.count;
            continue;
        }
        hs_buffer_format(out, "%6zu ", group->members.count);
        if (first->mounted)
            hs_buffer_add_string(out, "carrying");
        else
            hs_add_situation(out, first, hs_node_of(&jvm->graph, first));
        hs_buffer_add_string(out, ": ");
        hs_add_thread_labels(out, &group->members, 2);
        if (group->members.count == 1 && first->wait.owner) {
            hs_buffer_add_string(out, ", behind ");
            hs_add_thread_label(out, first->wait.owner);
        }
        hs_buffer_add_char(out, '\n');
        if (writer->view->thread)
            hs_add_stack(jvm->dump, first, out);
        else
            add_key_frames(jvm, first, out);
        hs_writer_flush_some(writer);
    }
    if (left_out)
        hs_buffer_format(out, "%6zu more, which a dump with --group shows\n", left_out);
}

static void add_idle(const hs_other_threads *others, hs_buffer *out)
{
    size_t total = others->idle_count;
    if (!total)
        return;
    hs_buffer_format(out, "%zu idle thread%s", total, hs_plural(total));
    for (size_t i = 0;
         i < others->idle.count && i < IDLE_LIMIT && others->idle.items[i].members.count > 1; i++) {
        hs_buffer_format(out, "%s %zu like ", i ? "," : ", among them",
                         others->idle.items[i].members.count);
        hs_add_thread_label(out, others->idle.items[i].members.items[0]);
    }
    hs_buffer_add_string(out, ".\n");
}

void hs_render_findings(const hs_analysis *analysis, hs_writer *writer)
{
    HS_EACH (jvm, analysis->jvms) {
        hs_buffer_add_string(&writer->text, jvm == analysis->jvms.items ? "" : "\n");
        hs_add_title(writer, jvm, &writer->text);
        hs_buffer_add_string(&writer->text, "\n\n");
        add_findings(jvm, writer);
        hs_other_threads others = hs_find_other_threads(&writer->arena, jvm, writer->view);
        add_active(jvm, &others.active, writer);
        add_idle(&others, &writer->text);
        add_lifelines(jvm, &writer->text);
        hs_writer_flush_some(writer);
    }
}
