#include "query/reading.h"

#include "hotspot/threads/platform_threads.h"
#include "hotspot/threads/title.h"
#include "hotspot/threads/vm_threads.h"
#include "model/deadlocks.h"
#include "model/depth.h"
#include "model/owners.h"
#include "model/words.h"
#include "query/crash.h"
#include "query/mixed.h"
#include "query/time_zone.h"

#define NAMED_THREAD_LIMIT 5

hs_error *hs_reading_open(hs_reading *reading, hs_source source)
{
    HS_TRY(hs_vm_open(reading->target, &reading->vm));
    reading->native.memory = &reading->vm->memory;
    if (!(reading->dump = hs_dump_create(source)))
        return hs_out_of_memory();
    reading->native.results = &reading->dump->arena;
    return NULL;
}

void hs_reading_close(hs_reading *reading)
{
    hs_native_free(&reading->native);
    hs_lock_search_free(&reading->locks);
    hs_reader_free(&reading->reader);
    hs_dump_free(reading->dump);
    hs_vm_close(&reading->vm);
    hs_target_close(&reading->target);
}

void hs_reading_restart(hs_reading *reading)
{
    hs_dump_reset(reading->dump);
    hs_reader_begin(&reading->reader, reading->vm, &reading->dump->arena);
}

void hs_read_threads(hs_reading *reading, int64_t deadline)
{
    hs_native_free(&reading->native);
    reading->native = (hs_native){.memory = &reading->vm->memory, .results = &reading->dump->arena};
    hs_reading_restart(reading);
    reading->reader.deadline = deadline;
    reading->reader.wants_allocations = reading->flags & HS_DUMP_EXTENDED;
    reading->is_list_whole = hs_read_thread_list(&reading->reader, &reading->threads);
    hs_read_listed_threads(reading);
}

void hs_read_listed_threads(hs_reading *reading)
{
    hs_walk_stacks(&reading->reader, &reading->threads);
    HS_EACH (thread, reading->threads)
        HS_PUSH(&reading->dump->arena, reading->dump->threads, thread->model);
    reading->dump->knows_waits = reading->dump->has_lock_data = true;
}

static bool wants_virtual_threads(const hs_reading *reading)
{
    return reading->flags & HS_DUMP_VIRTUAL && reading->vm->layout.thread_virtual_object.exists;
}

void hs_prepare_heap(hs_reading *reading)
{
    if (wants_virtual_threads(reading))
        reading->virtual_classes = hs_find_virtual_classes(&reading->reader);
}

void hs_add_shortfall(hs_dump *dump, const char *gap)
{
    hs_dump_add_gap(dump, "%s", gap);
    if (!dump->shortfall && dump->gaps.count)
        dump->shortfall = dump->gaps.items[dump->gaps.count - 1];
}

static void read_virtual_threads(hs_reading *reading)
{
    hs_dump *dump = reading->dump;
    hs_virtual_threads found =
        hs_read_virtual_threads(&reading->reader, &reading->virtual_classes, &reading->threads);
    reading->virtual_threads = found.threads;
    if (found.left_out)
        hs_dump_add_gap(
            dump,
            "%zu virtual threads are left out: reading on would have paused the JVM for too long",
            found.left_out);
    if (found.show_hidden_frames)
        hs_dump_add_note(dump, "the stacks of virtual threads have the frames that Java hides, "
                               "since this JVM's flag for those was not found");
    if (found.has_unreadable_container)
        hs_dump_add_gap(dump, "a thread container cannot be read: virtual threads may be missing");
    if (found.has_untracked)
        hs_dump_add_gap(dump, HS_UNTRACKED_NOTE);
}

void hs_read_heap(hs_reading *reading)
{
    hs_dump *dump = reading->dump;
    bool is_collecting = hs_is_collecting(reading->vm);
    if (is_collecting)
        hs_add_shortfall(dump, "a garbage collection is under way, so objects may be half moved: "
                               "frames are right, but thread names and locks may not be");
    if (wants_virtual_threads(reading) && is_collecting)
        hs_dump_add_gap(dump, "virtual threads cannot be read during a collection");
    else if (wants_virtual_threads(reading))
        read_virtual_threads(reading);
    if (!(reading->flags & HS_DUMP_LOCKS))
        return;
    if (is_collecting)
        hs_dump_add_gap(dump, "ownable synchronizers cannot be searched for during a collection");
    else if (!hs_read_synchronizers(&reading->reader, &reading->threads, &reading->virtual_threads,
                                    &reading->locks))
        hs_add_shortfall(dump, "not all of the heap could be searched in a short pause: ownable "
                               "synchronizers may be missing");
}

hs_thread *hs_add_foreign_thread(hs_dump *dump, const hs_os_thread *os)
{
    hs_thread *thread = hs_new_thread(&dump->arena);
    if (!thread || !HS_PUSH(&dump->arena, dump->threads, thread))
        return NULL;
    thread->name = hs_arena_string(&dump->arena, os->name);
    thread->nid = os->inner_id;
    thread->host_nid = os->id;
    thread->end = HS_END_NOT_JAVA;
    return thread;
}

static void note_threads(hs_dump *dump)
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

static void note_losses(hs_reading *reading)
{
    hs_dump *dump = reading->dump;
    hs_vm *vm = reading->vm;
    if ((dump->is_untested = !hs_is_tested_vm(vm)))
        hs_dump_add_note(dump, HS_UNTESTED_NOTE, vm->name, vm->version);
    if (!reading->is_list_whole)
        hs_add_shortfall(dump, "the JVM's list of threads breaks off: some may be missing");
    if (reading->reader.unresolved)
        hs_add_shortfall(dump,
                         "some objects could not be found: names, states and locks may be missing");
    HS_EACH (loss, reading->reader.losses)
        hs_add_shortfall(dump, *loss);
    if (vm->unlisted.lacks_poll_word)
        hs_add_shortfall(dump, "whether a running thread holds up a safepoint cannot be told");
}

/* The JVM stamps its own dumps by its own time zone, and ours must sort among them. */
static void stamp(hs_reading *reading, int64_t instant)
{
    hs_dump *dump = reading->dump;
    struct tm local;
    char text[32];
    dump->instant = instant;
    if (hs_target_local_time(&reading->vm->memory, dump->source == HS_SOURCE_PROCESS,
                             instant / 1000, &local) &&
        strftime(text, sizeof text, "%F %T", &local))
        dump->time = hs_arena_string(&dump->arena, text);
}

hs_error *hs_reading_finish(hs_reading *reading, int64_t instant, hs_dump **result)
{
    hs_dump *dump = reading->dump;
    bool has_readable = false;
    HS_EACH (thread, dump->threads)
        has_readable |= (*thread)->frames.count || (*thread)->end != HS_END_UNREADABLE;
    if (!has_readable)
        return hs_fail(HS_ERROR_BAD_INPUT, "It may be still starting, or already shutting down.",
                       "the JVM of %s has no Java thread that can be read",
                       reading->target->description);
    note_losses(reading);
    hs_threads others =
        hs_read_other_threads(&reading->reader, &reading->threads, reading->flags & HS_DUMP_MIXED);
    HS_EACH (thread, others)
        HS_PUSH(&dump->arena, dump->threads, *thread);
    hs_describe_crash(reading);
    if (reading->flags & HS_DUMP_MIXED)
        hs_add_native_frames(reading);
    if (reading->virtual_threads.count) {
        hs_add_virtual_threads(dump, &reading->virtual_threads);
        hs_link_owners(dump);
    }
    hs_find_deadlocks(dump, NULL);
    static const hs_virtual_coverage coverage[] = {[HS_VIRTUAL_USE_UNKNOWN] = HS_VIRTUAL_UNKNOWN,
                                                   [HS_VIRTUAL_UNUSED] = HS_VIRTUAL_LISTED,
                                                   [HS_VIRTUAL_USED] = HS_VIRTUAL_LEFT_OUT};
    dump->virtual_threads = wants_virtual_threads(reading)
                                ? HS_VIRTUAL_LISTED
                                : coverage[hs_find_virtual_use(&reading->reader)];
    hs_vm_title title = hs_read_title(&reading->reader);
    dump->vm_name = title.name;
    dump->vm_version = title.version;
    dump->vm_mode = title.mode;
    dump->jdk = title.jdk;
    dump->release = reading->vm->release;
    stamp(reading, instant);
    HS_EACH (note, reading->target->notes)
        hs_dump_add_note(dump, "%s", *note);
    note_threads(dump);
    if (dump->arena.failed || reading->reader.scratch.failed || reading->native.arena.failed)
        return hs_out_of_memory();
    *result = dump;
    reading->dump = NULL;
    return NULL;
}
