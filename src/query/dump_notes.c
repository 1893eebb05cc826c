#include "query/dump_notes.h"

#include "base/clock.h"
#include "hotspot/threads/title.h"
#include "model/depth.h"
#include "model/words.h"
#include "query/time_zone.h"

#define NAMED_THREAD_LIMIT 5

void hs_add_shortfall(hs_dump *dump, const char *gap)
{
    hs_dump_add_gap(dump, "%s", gap);
    if (!dump->shortfall && dump->gaps.count)
        dump->shortfall = dump->gaps.items[dump->gaps.count - 1];
}

void hs_note_denial(const hs_snapshot *snapshot, hs_dump *dump)
{
    const hs_error *denial = snapshot->denial;
    const char *hint = hs_error_hint(denial) ? hs_error_hint(denial) : "";
    /* No program adds its flags to a note, so this one has hotstack's, as other notes do. */
    size_t end = 0;
    bool says_to_ask = hs_error_remedy(denial, 0, &end) == HS_REMEDY_ASK_THE_JVM;
    hs_dump_add_gap(dump, "%s. %.*s%s%s", hs_error_message(denial), (int)end, hint,
                    says_to_ask ? " (leave out -F)" : "", hint + end);
    hs_add_shortfall(dump, "it was read while it ran: the threads are not seen at one instant");
}

void hs_note_troubled_threads(hs_dump *dump)
{
    size_t holding = 0, broken = 0;
    HS_EACH (item, dump->threads) {
        const hs_thread *thread = *item;
        const char *name = thread->name ? thread->name : "<unknown>";
        hs_stack_end end = hs_thread_worst_end(thread);
        if (thread->holds_up_safepoint && holding++ < NAMED_THREAD_LIMIT)
            hs_dump_add_note(dump, "thread \"%s\" holds up the safepoint", name);
        if (hs_end_is_failure(end) && broken++ < NAMED_THREAD_LIMIT)
            hs_dump_add_note(dump, "the stack of \"%s\" is incomplete: %s", name,
                             hs_end_words(end).phrase);
    }
    if (broken > NAMED_THREAD_LIMIT)
        hs_dump_add_note(dump, "%zu more stacks are incomplete", broken - NAMED_THREAD_LIMIT);
    if (broken && !dump->shortfall)
        dump->shortfall = "some stacks are incomplete";
    hs_note_cut_stacks(dump);
}

void hs_note_losses(const hs_snapshot *snapshot, hs_dump *dump)
{
    hs_vm *vm = snapshot->vm;
    if ((dump->is_untested = !hs_is_tested_vm(vm)))
        hs_dump_add_note(dump, HS_UNTESTED_NOTE, vm->name, vm->version);
    if (!snapshot->is_list_whole)
        hs_add_shortfall(dump, "the JVM's list of threads breaks off: some may be missing");
    if (snapshot->reader.unresolved)
        hs_add_shortfall(dump,
                         "some objects could not be found: names, states and locks may be missing");
    HS_EACH (loss, snapshot->reader.losses)
        hs_add_shortfall(dump, *loss);
    if (vm->unlisted.lacks_poll_word)
        hs_add_shortfall(dump, "whether a running thread holds up a safepoint cannot be told");
}

/* The JVM stamps its own dumps by its own time zone, and ours must sort among them. */
static void stamp(hs_snapshot *snapshot, hs_dump *dump)
{
    struct tm local;
    char text[32];
    dump->instant = snapshot->instant;
    if (hs_target_local_time(&snapshot->vm->memory, hs_snapshot_is_live(snapshot),
                             dump->instant / 1000, &local) &&
        strftime(text, sizeof text, "%F %T", &local))
        dump->time = hs_arena_string(&dump->arena, text);
}

void hs_note_pause(hs_dump *dump, int64_t pause, hs_pause_limit limit)
{
    dump->pause = pause;
    const char *overrun = hs_describe_overrun(&dump->arena, pause, limit);
    if (overrun)
        hs_dump_add_note(dump, "%s", overrun);
}

void hs_describe_snapshot(hs_snapshot *snapshot, hs_dump *dump)
{
    hs_vm_title title = hs_read_title(&snapshot->reader);
    dump->vm_name = title.name;
    dump->vm_version = title.version;
    dump->vm_mode = title.mode;
    dump->jdk = title.jdk;
    dump->release = snapshot->vm->release;
    stamp(snapshot, dump);
    if (snapshot->pause_count)
        hs_note_pause(dump, snapshot->pause, snapshot->limit);
    dump->collection_wait = snapshot->collecting_time;
    dump->pause_count = snapshot->pause_count;
    dump->was_read_from_copy = snapshot->is_copy;
    HS_EACH (note, snapshot->target->notes)
        hs_dump_add_note(dump, "%s", *note);
}
