#include "render/writer.h"

#define FLUSH_SIZE ((size_t)48 << 10)

static void flush(hs_writer *writer)
{
    if (!writer->error)
        writer->error = writer->text.failed
                            ? hs_out_of_memory()
                            : hs_sink_write(writer->sink, writer->text.data, writer->text.length);
    hs_buffer_truncate(&writer->text, 0);
}

void hs_writer_flush_some(hs_writer *writer)
{
    if (writer->text.length >= FLUSH_SIZE)
        flush(writer);
}

hs_error *hs_writer_finish(hs_writer *writer)
{
    writer->text.failed |= writer->arena.failed;
    flush(writer);
    hs_buffer_free(&writer->text);
    hs_arena_free(&writer->arena);
    return writer->error;
}

hs_groups hs_shown_threads(hs_writer *writer, const hs_dump *dump)
{
    hs_thread_set threads = hs_select_threads(&writer->arena, dump, writer->view);
    if (writer->view->group)
        return hs_group_threads(&writer->arena, &threads, hs_key_of_stack_and_locals);
    hs_groups alone = {hs_arena_array(&writer->arena, threads.count, sizeof(hs_group)), 0,
                       threads.count};
    HS_EACH (thread, threads)
        if (alone.items)
            alone.items[alone.count++].members = (hs_thread_set){thread, 1, 1};
    return alone;
}

const char *hs_describe_narrowing(hs_writer *writer, const hs_dump *dump, const hs_groups *shown)
{
    const hs_view *view = writer->view;
    size_t count = 0;
    HS_EACH (group, *shown)
        count += group->members.count;
    if (count == dump->threads.count)
        return NULL;
    const char *means = "top";
    if (view->thread || view->state)
        means = view->thread ? "--thread" : "--state";
    return hs_arena_format(&writer->arena, "%s narrowed the dump to %zu of its %zu threads", means,
                           count, dump->threads.count);
}

bool hs_shows_finding(const hs_writer *writer, const hs_finding *finding)
{
    const hs_view *view = writer->view;
    return (!view->thread && !view->state) || hs_is_any_selected(view, &finding->culprits) ||
           hs_is_any_selected(view, &finding->victims) ||
           hs_is_any_selected(view, &finding->threads) || hs_is_any_selected(view, &finding->chain);
}

void hs_profile_dump(hs_writer *writer, const hs_dump *dump, hs_profile *profile)
{
    hs_thread_set threads = hs_select_threads(&writer->arena, dump, writer->view);
    HS_EACH (thread, threads) {
        const hs_thread *carrier = (*thread)->carrier;
        /* A carrier's stack may already end in that of its virtual thread. */
        bool is_carried = carrier && carrier->mounted && carrier->mounted->frames.count &&
                          hs_is_selected(writer->view, carrier);
        if ((*thread)->frames.count && !is_carried)
            hs_profile_add(profile, *thread, false);
    }
    writer->arena.failed |= profile->arena.failed || profile->scratch.failed;
}
