/* The threads in order of CPU use, each with its stack. */
#include "render/busiest.h"

#include "analysis/wait_text.h"
#include "base/text.h"
#include "render/formats.h"
#include "render/stack_text.h"

#include <stdio.h>

void hs_add_busiest_title(hs_buffer *out, const hs_dump *dump)
{
    double total = 0;
    HS_EACH (thread, dump->threads)
        total += (*thread)->cpu_percent > 0 ? (*thread)->cpu_percent : 0;
    hs_buffer_format(out, "Process %" PRId64 " at %s: %zu threads use %s%% of a CPU", dump->pid,
                     hs_or_unknown(dump->time), dump->threads.count, hs_decimal(total).text);
}

static void add_columns(hs_buffer *out, const char *id, const char *state, hs_list_layout layout)
{
    if (layout == HS_LIST_PIPED)
        hs_buffer_format(out, " %8s  %-13s  ", id, state);
    else if (layout == HS_LIST_ON_SCREEN)
        hs_buffer_format(out, " %7s %-13s ", id, state);
    else
        hs_buffer_add_string(out, "  ");
}

void hs_add_busiest_heading(hs_buffer *out, hs_list_layout layout)
{
    hs_buffer_format(out, "%7s", "CPU");
    add_columns(out, "NID", "STATE", layout);
    hs_buffer_add_string(out, "THREAD");
}

void hs_add_busiest_row(hs_buffer *out, const hs_thread *thread, hs_list_layout layout)
{
    char id[sizeof "-9223372036854775808"];
    snprintf(id, sizeof id, "%" PRId64, thread->nid);
    hs_buffer_format(out, "%6s%%",
                     hs_decimal(thread->cpu_percent > 0 ? thread->cpu_percent : 0).text);
    add_columns(out, id, thread->state && !thread->mounted ? thread->state : "-", layout);
    hs_add_thread_label(out, thread);
    if (thread->mounted) {
        hs_buffer_add_string(out, ", carrying ");
        hs_add_thread_label(out, thread->mounted);
    }
}

bool hs_is_worth_listing(const hs_thread *thread, const hs_view *view)
{
    return thread->cpu_percent > 0 || thread->waits_on || view->thread || view->state;
}

static void add_frames(const hs_thread *thread, size_t *room, hs_buffer *out)
{
    HS_EACH (frame, thread->frames)
        if (*room) {
            --*room;
            hs_add_frame_line(frame, "\tat ", out);
        }
}

void hs_render_busiest_list(const hs_dump *dump, hs_writer *writer)
{
    hs_buffer *out = &writer->text;
    hs_add_busiest_heading(out, HS_LIST_PIPED);
    hs_buffer_add_char(out, '\n');
    hs_thread_set threads = hs_select_threads(&writer->arena, dump, writer->view);
    HS_EACH (item, threads) {
        const hs_thread *thread = *item;
        if (item > threads.items && !hs_is_worth_listing(thread, writer->view))
            continue;
        hs_add_busiest_row(out, thread, HS_LIST_PIPED);
        if (thread->waits_on) {
            hs_buffer_add_string(out, ": ");
            hs_add_situation(out, thread, NULL);
        }
        hs_buffer_add_char(out, '\n');
        size_t room = writer->view->depth ? writer->view->depth : SIZE_MAX;
        if (thread->mounted)
            add_frames(thread->mounted, &room, out);
        add_frames(thread, &room, out);
        hs_writer_flush_some(writer);
    }
}

void hs_render_busiest(const hs_dump *dump, hs_writer *writer)
{
    hs_add_busiest_title(&writer->text, dump);
    hs_buffer_add_string(&writer->text, "\n\n");
    hs_render_busiest_list(dump, writer);
}
