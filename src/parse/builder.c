#include "parse/builder.h"

#include "base/text.h"
#include "model/deadlocks.h"
#include "model/depth.h"
#include "model/owners.h"

static void fail_beyond_limit(hs_builder *builder, size_t limit, const char *what)
{
    if (!builder->error)
        builder->error = hs_fail(HS_ERROR_BAD_INPUT, "Split it, and read the parts.",
                                 "%s is beyond the limit of %zu %s", builder->name, limit, what);
}

hs_dump *hs_builder_dump(hs_builder *builder)
{
    if (builder->error)
        return NULL;
    if (!builder->dump)
        builder->dump = hs_dump_create(HS_SOURCE_FILE);
    if (builder->dump && !builder->scratch.failed && !builder->dump->arena.failed)
        return builder->dump;
    builder->error = hs_out_of_memory();
    return NULL;
}

bool hs_builder_has_thread(const hs_builder *builder, const hs_thread *thread)
{
    return (thread->number > 0 || thread->nid > 0) &&
           hs_map_get(&builder->identities, hs_thread_identity(thread));
}

static void finish_frame(hs_builder *builder)
{
    if (builder->frames.count && builder->locks.count) {
        hs_frame *frame = &builder->frames.items[builder->frames.count - 1];
        hs_set_locks(frame,
                     hs_arena_copy(&builder->dump->arena, builder->locks.items,
                                   builder->locks.count, sizeof(hs_lock)),
                     builder->locks.count);
    }
    builder->locks.count = 0;
}

void hs_builder_switch_owner(hs_builder *builder, hs_thread *owner)
{
    finish_frame(builder);
    if (builder->owner && builder->frames.count)
        hs_set_frames(&builder->dump->arena, builder->owner, &builder->frames);
    builder->frames.count = 0;
    builder->owner = owner;
}

hs_thread *hs_builder_add_thread(hs_builder *builder, const hs_thread *thread)
{
    hs_dump *dump = hs_builder_dump(builder);
    hs_thread *copy = dump ? hs_arena_copy(&dump->arena, thread, 1, sizeof *thread) : NULL;
    hs_builder_switch_owner(builder, copy);
    if (!copy)
        return NULL;
    if (dump->threads.count == HS_SAVED_THREAD_LIMIT)
        fail_beyond_limit(builder, HS_SAVED_THREAD_LIMIT, "threads in one dump");
    HS_PUSH(&dump->arena, dump->threads, copy);
    if (copy->is_virtual)
        dump->virtual_threads = HS_VIRTUAL_LISTED;
    else
        hs_map_put(&builder->scratch, &builder->identities, hs_thread_identity(copy), copy);
    return copy;
}

void hs_builder_add_frame(hs_builder *builder, hs_frame frame)
{
    finish_frame(builder);
    if (builder->frames.count == HS_SAVED_FRAME_LIMIT)
        fail_beyond_limit(builder, HS_SAVED_FRAME_LIMIT, "frames in one stack");
    else if (frame.routine && builder->owner)
        HS_PUSH(&builder->scratch, builder->frames, frame);
}

void hs_builder_add_lock(hs_builder *builder, hs_lock lock)
{
    builder->dump->has_lock_data = true;
    if (builder->locks.count < UINT16_MAX)
        HS_PUSH(&builder->scratch, builder->locks, lock);
}

static void link_carriers(hs_builder *builder)
{
    hs_map by_number = {0};
    HS_EACH (thread, builder->dump->threads)
        if (builder->carried.count && !(*thread)->is_virtual)
            hs_map_put(&builder->scratch, &by_number, (uint64_t)(*thread)->number, *thread);
    HS_EACH (pair, builder->carried)
        pair->thread->carrier = hs_map_get(&by_number, (uint64_t)pair->carrier);
}

static void reset_for_next_dump(hs_builder *builder)
{
    hs_dump_free(builder->dump);
    hs_arena_reset(&builder->scratch);
    *builder = (hs_builder){
        builder->name, builder->receive, builder->context,           builder->dump_count,
        builder->pod,  builder->error,   .scratch = builder->scratch};
}

/* A line of a log can pass for a header, but nothing follows it. */
static bool has_real_thread(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if ((*thread)->frames.count || (*thread)->state || (*thread)->nid >= 0)
            return true;
    return false;
}

static void set_origin(hs_builder *builder)
{
    hs_dump *dump = builder->dump;
    hs_arena *arena = &dump->arena;
    const char *place = builder->pod
                            ? hs_arena_format(arena, "%s in %s", builder->pod, builder->name)
                            : hs_arena_string(arena, builder->name);
    if (builder->pod && !dump->host)
        dump->host = hs_arena_string(arena, builder->pod);
    if (dump->origin)
        dump->read_from = place;
    else
        dump->origin = dump->pid > 0
                           ? hs_arena_format(arena, "%s: pid %lld", place, (long long)dump->pid)
                           : place;
}

void hs_builder_finish(hs_builder *builder, bool is_cut_short)
{
    hs_dump *dump = builder->dump;
    if (dump)
        hs_builder_switch_owner(builder, NULL);
    if (dump && has_real_thread(dump) && hs_builder_dump(builder)) {
        hs_threads starts = hs_apply_reports(&builder->scratch, &builder->reported, dump);
        link_carriers(builder);
        hs_link_owners(dump);
        hs_find_deadlocks(dump, &starts);
        set_origin(builder);
        /* Where the input breaks off, so does its last stack. */
        if (!builder->depth_limit && !builder->has_stack_ends && !is_cut_short)
            builder->depth_limit = hs_infer_depth_limit(dump);
        if (builder->depth_limit)
            hs_mark_cut_stacks(dump, builder->depth_limit);
        if (builder->is_folded)
            hs_dump_add_gap(
                dump,
                "the dump in %s was folded by --group: it has only the first thread of each group",
                builder->name);
        if (builder->is_interrupted)
            hs_dump_add_gap(dump,
                            "an exception's trace breaks into the dump in %s: the rest of that "
                            "stack is left out",
                            builder->name);
        if (is_cut_short)
            hs_dump_add_gap(dump, "the dump in %s is cut short (truncated) after %zu threads",
                            builder->name, dump->threads.count);
        if ((*builder->dump_count)++ == HS_SAVED_DUMP_LIMIT)
            fail_beyond_limit(builder, HS_SAVED_DUMP_LIMIT, "dumps");
        if (hs_builder_dump(builder)) {
            builder->dump = NULL;
            builder->receive(builder->context, dump);
        }
    }
    reset_for_next_dump(builder);
}

void hs_builder_free(hs_builder *builder)
{
    hs_dump_free(builder->dump);
    hs_arena_free(&builder->scratch);
    hs_error_free(builder->error);
}
