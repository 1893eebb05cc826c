#include "query/second_look.h"

typedef struct {
    uint64_t stack_hash;
    bool was_awaited;
} earlier_thread;

static uint64_t hash_stack(const hs_thread *thread)
{
    uint64_t hash = thread->mounted ? hash_stack(thread->mounted) : HS_HASH_START;
    HS_EACH (frame, thread->frames) {
        uint64_t facts[] = {frame->sp, (uint64_t)frame->line, frame->lock_count};
        hash = hs_hash(hs_hash(hash, facts, sizeof facts), frame->routine->name,
                       strlen(frame->routine->name));
    }
    return hash;
}

void hs_keep_first_look(hs_first_look *look, const hs_java_threads *threads, bool with_stacks)
{
    HS_EACH (thread, *threads) {
        earlier_thread *seen = hs_map_put(&look->arena, &look->threads, thread->address,
                                          HS_NEW(&look->arena, earlier_thread));
        if (seen)
            *seen = (earlier_thread){with_stacks ? hash_stack(thread->model) : 0,
                                     thread->model->holds_up_safepoint};
    }
}

void hs_drop_moved_stacks(const hs_first_look *look, const hs_java_threads *threads)
{
    HS_EACH (thread, *threads) {
        const earlier_thread *seen = hs_map_get(&look->threads, thread->address);
        hs_thread *model = thread->model;
        if (seen && seen->stack_hash == hash_stack(model))
            continue;
        model->frames.count = 0;
        model->mounted = NULL;
        model->wait = (hs_wait){0};
        model->end = HS_END_MOVED;
    }
}

void hs_confirm_safepoint_blame(const hs_first_look *look, const hs_java_threads *threads,
                                const hs_vm *vm)
{
    uint64_t in_java = vm->layout.state_in_java;
    bool is_held_in_java = false;
    HS_EACH (thread, *threads) {
        const earlier_thread *seen = hs_map_get(&look->threads, thread->address);
        thread->model->holds_up_safepoint &= seen && seen->was_awaited;
        is_held_in_java |= thread->model->holds_up_safepoint && thread->state == in_java;
    }
    /* A thread in the VM's own code may only be waiting for the safepoint in turn. */
    HS_EACH (thread, *threads)
        thread->model->holds_up_safepoint &= !is_held_in_java || thread->state == in_java;
}
