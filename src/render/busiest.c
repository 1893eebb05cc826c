/* The threads in order of CPU use, each with its stack. */
#include "analysis/wait_text.h"
#include "base/text.h"
#include "render/formats.h"
#include "render/stack_text.h"

static void add_frames(const hs_thread *thread, size_t *room, hs_buffer *out)
{
    HS_EACH (frame, thread->frames)
        if (*room) {
            --*room;
            hs_add_frame_line(frame, "\tat ", out);
        }
}

void hs_render_busiest(const hs_dump *dump, hs_writer *writer)
{
    hs_buffer *out = &writer->text;
    double total = 0;
    HS_EACH (thread, dump->threads)
        total += (*thread)->cpu_percent > 0 ? (*thread)->cpu_percent : 0;
    hs_buffer_format(
        out, "Process %" PRId64 " at %s: %zu threads use %s%% of a CPU\n\n%7s %8s  %-13s  THREAD\n",
        dump->pid, hs_or_unknown(dump->time), dump->threads.count, hs_decimal(total).text, "CPU",
        "NID", "STATE");
    hs_thread_set threads = hs_select_threads(&writer->arena, dump, writer->view);
    HS_EACH (item, threads) {
        const hs_thread *thread = *item;
        if (thread->cpu_percent <= 0 && item > threads.items && !writer->view->thread &&
            !writer->view->state && !thread->waits_on)
            continue;
        hs_buffer_format(out, "%6s%% %8" PRId64 "  %-13s  ",
                         hs_decimal(thread->cpu_percent > 0 ? thread->cpu_percent : 0).text,
                         thread->nid, thread->state && !thread->mounted ? thread->state : "-");
        hs_add_thread_label(out, thread);
        size_t room = writer->view->depth ? writer->view->depth : SIZE_MAX;
        if (thread->mounted) {
            hs_buffer_add_string(out, ", carrying ");
            hs_add_thread_label(out, thread->mounted);
        }
        if (thread->waits_on) {
            hs_buffer_add_string(out, ": ");
            hs_add_situation(out, thread, NULL);
        }
        hs_buffer_add_char(out, '\n');
        if (thread->mounted)
            add_frames(thread->mounted, &room, out);
        add_frames(thread, &room, out);
        hs_writer_flush_some(writer);
    }
}
