/* The dump is rehearsed while the JVM runs. That finds the pages that it needs, so that the real
 * reading, of the frozen JVM, can fetch nearly all of them in one call. */
#include "snapshot/outside.h"

#include "access/live/denial.h"
#include "access/live/live_target.h"
#include "base/instant.h"
#include "query/mixed.h"
#include "snapshot/copy.h"
#include "snapshot/settle.h"

/* How long the JVM is kept frozen for each; waiting for a collection to end comes on top. */
#define READING_TIME (2 * HS_SECOND)
#define SETTLING_TIME HS_SECOND
#define HEAP_READING_TIME (10 * HS_SECOND)
#define FREEZE_RETRIES 4
#define CONTENDED_RETRIES 16
#define CONTENTION_TIME (15 * HS_SECOND) /* longer than any pause of another hotstack */

typedef struct {
    uint64_t stack;
    bool was_awaited;
} impression;

typedef struct {
    hs_reading *reading;
    hs_freeze freeze;
    hs_arena arena;
    hs_map impressions; /* of the rehearsal, by JavaThread */
    hs_copy_plan plan;
    bool uses_copy; /* the threads are walked after the release */
    int64_t pause, instant;
    int pause_count;
    hs_error *denial;
} attempt;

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

static void remember(attempt *state, bool with_stacks)
{
    HS_EACH (thread, state->reading->threads) {
        impression *seen = hs_map_put(&state->arena, &state->impressions, thread->address,
                                      HS_NEW(&state->arena, impression));
        if (seen)
            *seen = (impression){with_stacks ? hash_stack(thread->model) : 0,
                                 thread->model->holds_up_safepoint};
    }
}

static void rehearse(attempt *state)
{
    hs_reading *reading = state->reading;
    if (reading->flags & (HS_DUMP_LOCKS | HS_DUMP_VIRTUAL)) {
        hs_read_threads(reading, hs_now() + READING_TIME);
        hs_prepare_heap(reading);
    }
    if (reading->flags & HS_DUMP_LOCKS) {
        hs_await_end_of_collection(reading->vm);
        hs_search_locks_ahead(&reading->reader, &reading->threads, &reading->locks);
    }
    hs_await_end_of_collection(reading->vm);
    hs_memory_forget(&reading->vm->memory);
    hs_read_threads(reading, hs_now() + READING_TIME);
    if (reading->flags & HS_DUMP_MIXED)
        hs_capture_stacks(reading);
    remember(state, false);
    if (state->uses_copy)
        hs_plan_copy(reading, state->freeze.process, &state->plan);
    hs_memory_renew(&reading->vm->memory);
    /* Clearing their memory takes time, which the JVM need not share. */
    hs_dump_reset(reading->dump);
    hs_arena_reset(&reading->reader.scratch);
    reading->threads.count = 0;
}

static void read_heap(hs_reading *reading)
{
    reading->reader.deadline = hs_now() + HEAP_READING_TIME;
    hs_read_heap(reading);
}

static hs_error *read_frozen(void *context)
{
    attempt *state = context;
    HS_TRY(hs_freeze_begin(&state->freeze));
    hs_reading *reading = state->reading;
    int64_t deadline = hs_now() + SETTLING_TIME + READING_TIME - state->pause;
    hs_settle_threads(reading, &state->freeze, deadline - READING_TIME);
    state->uses_copy = state->uses_copy && hs_complete_copy(reading, &state->plan, deadline);
    if (!state->uses_copy) {
        hs_read_threads(reading, deadline);
        read_heap(reading);
    }
    if (reading->flags & HS_DUMP_MIXED)
        hs_capture_stacks(reading);
    hs_freeze_end(&state->freeze);
    state->pause += state->freeze.pause;
    state->pause_count++;
    return NULL;
}

/* A stack that reads the same twice has stood still. */
static void read_running(attempt *state)
{
    hs_reading *reading = state->reading;
    hs_dump *dump = reading->dump;
    HS_EACH (thread, reading->target->threads) {
        thread->has_exited = false;
        thread->has_registers = false;
    }
    hs_memory_fetch(&reading->vm->memory);
    hs_read_threads(reading, hs_now() + READING_TIME);
    remember(state, true);
    hs_memory_renew(&reading->vm->memory);
    hs_memory_fetch(&reading->vm->memory);
    hs_read_threads(reading, hs_now() + READING_TIME);
    const char *hint = hs_error_hint(state->denial);
    hs_dump_add_gap(dump, "%s. %s", hs_error_message(state->denial), hint ? hint : "");
    hs_add_shortfall(dump, "it was read while it ran: the threads are not seen at one instant");
    HS_EACH (thread, reading->threads) {
        const impression *seen = hs_map_get(&state->impressions, thread->address);
        hs_thread *model = thread->model;
        if (seen && seen->stack == hash_stack(model))
            continue;
        model->frames.count = 0;
        model->mounted = NULL;
        model->wait = (hs_wait){0};
        model->end = HS_END_MOVED;
    }
    /* Stacks in the heap could be moved or rewritten under us. */
    if (reading->flags & HS_DUMP_VIRTUAL && reading->virtual_classes.containers)
        hs_dump_add_gap(dump, "virtual threads are left out: they cannot be read while they run");
    reading->flags &= ~(unsigned)HS_DUMP_VIRTUAL;
    read_heap(reading);
}

/* Every safepoint waits for some thread briefly. One that is awaited twice holds it up; but the
 * VM's own code may only be waiting for the safepoint in turn. */
static void settle_blame(attempt *state)
{
    hs_reading *reading = state->reading;
    uint64_t in_java = reading->vm->layout.state_in_java;
    bool is_held_in_java = false;
    HS_EACH (thread, reading->threads) {
        const impression *seen = hs_map_get(&state->impressions, thread->address);
        thread->model->holds_up_safepoint &= seen && seen->was_awaited;
        is_held_in_java |= thread->model->holds_up_safepoint && thread->state == in_java;
    }
    HS_EACH (thread, reading->threads)
        thread->model->holds_up_safepoint &= !is_held_in_java || thread->state == in_java;
}

static hs_error *freeze_once(hs_process *process, attempt *state)
{
    HS_TRY(hs_live_list_threads(process, state->reading->target));
    state->freeze = (hs_freeze){.process = process, .target = state->reading->target};
    rehearse(state);
    /* Another hotstack may have some thread; one in another pid namespace shows as a mere refusal.
     * Each try stops the threads that it did get, so there are few. */
    int64_t end = hs_now() + CONTENTION_TIME;
    for (int tries = 0; (state->denial = hs_run_as_tracer(read_frozen, state)); tries++) {
        pid_t contended = state->freeze.contended;
        if (state->freeze.failure || tries >= (contended ? CONTENDED_RETRIES : FREEZE_RETRIES) ||
            hs_now() > end)
            break;
        hs_error_free(state->denial);
        hs_sleep(5 * HS_MILLISECOND << (tries < FREEZE_RETRIES ? tries : FREEZE_RETRIES));
        while (contended && hs_now() <= end && hs_is_thread_contended(process, contended))
            hs_sleep(HS_MILLISECOND);
    }
    state->instant = hs_instant_now();
    return NULL;
}

static hs_error *read_process(hs_process *process, attempt *state)
{
    hs_reading *reading = state->reading;
    HS_TRY(hs_live_open(process, &reading->target));
    HS_TRY(hs_reading_open(reading, HS_SOURCE_PROCESS));
    /* What to copy of the heap is not known until the threads have been walked. */
    state->uses_copy = !(reading->flags & (HS_DUMP_LOCKS | HS_DUMP_VIRTUAL));
    HS_TRY(freeze_once(process, state));
    if (!state->denial && state->uses_copy && !hs_read_copy(reading)) {
        state->uses_copy = false;
        HS_TRY(freeze_once(process, state));
    }
    if (state->denial)
        read_running(state);
    settle_blame(state);
    hs_dump_set_local_origin(reading->dump, process->pid);
    reading->dump->pause_count = state->pause_count;
    reading->dump->was_read_from_copy = state->uses_copy && !state->denial;
    if (state->pause)
        reading->dump->pause = state->pause;
    return NULL;
}

hs_error *hs_dump_from_outside(hs_process *process, unsigned flags, hs_dump **dump)
{
    HS_AUTO_READING hs_reading reading = {.flags = flags};
    attempt state = {.reading = &reading};
    HS_AUTO_ERROR hs_error *error = read_process(process, &state);
    hs_arena_free(&state.arena);
    hs_arena_free(&state.plan.arena);
    hs_error_free(state.denial);
    if (!error)
        error = hs_reading_finish(&reading, state.instant, dump);
    if (!error && hs_dump_is_complete(*dump))
        return NULL;
    /* Its death explains any other failure. */
    hs_error *death = hs_process_refresh(process);
    if (!death)
        return hs_error_take(&error);
    if (error)
        return death;
    hs_dump_add_note(*dump, "%s", hs_error_message(death));
    hs_error_free(death);
    return NULL;
}
