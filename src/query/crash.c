#include "query/crash.h"

#include "snapshot/native_run.h"

#include <signal.h>

static bool is_fault(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE;
}

static const char *signal_name(hs_dump *dump, int signal)
{
    static const char *const names[] = {
        [SIGQUIT] = "SIGQUIT", [SIGILL] = "SIGILL", [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT",
        [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE", [SIGSEGV] = "SIGSEGV", [SIGXCPU] = "SIGXCPU",
        [SIGXFSZ] = "SIGXFSZ", [SIGSYS] = "SIGSYS"};
    return (size_t)signal < HS_COUNT(names) && names[signal]
               ? names[signal]
               : hs_arena_format(&dump->arena, "signal %d", signal);
}

/* The JVM handles a fault by writing its report and aborting, so the core itself says SIGABRT. */
static void describe(hs_reader *reader, hs_native *native, hs_line_effort lines,
                     const hs_os_thread *os, hs_dump *dump)
{
    const hs_thread *model = dump->crash.thread;
    hs_native_frames frames = {0};
    hs_unwind_native_run(native, reader, &(hs_native_position){.registers = os->registers},
                         &frames);
    int signal = os->signal;
    size_t first = 0;
    for (size_t i = 0; i < frames.count; i++) {
        const hs_native_frame *frame = &frames.items[i];
        int handled = frame->location && frame->location->is_signal_return
                          ? hs_signal_of_frame(native, frame->sp)
                          : 0;
        if (is_fault(handled)) {
            signal = handled;
            first = i + 1;
        }
    }
    hs_name_locations(native, lines);
    dump->crash.signal = signal_name(dump, signal);
    for (size_t i = first; i < frames.count; i++)
        HS_PUSH(&dump->arena, dump->crash.frames, hs_model_frame(&frames.items[i]));
    const hs_thread *running =
        model->mounted && model->mounted->frames.count ? model->mounted : model;
    if (running->frames.count)
        HS_PUSH(&dump->arena, dump->crash.frames, running->frames.items[0]);
    hs_dump_add_note(dump, "thread \"%s\" crashed with %s", model->name ? model->name : "<unknown>",
                     dump->crash.signal);
}

void hs_describe_crash(hs_snapshot *snapshot, hs_native *native, hs_line_effort lines,
                       hs_dump *dump)
{
    /* The kernel writes the thread that got the signal first. */
    const hs_os_thread *first = snapshot->target->threads.items;
    if (!snapshot->target->threads.count || !first->signal)
        return;
    HS_EACH (thread, dump->threads)
        if ((*thread)->host_nid == first->id && !dump->crash.thread)
            dump->crash.thread = *thread;
    if (dump->crash.thread)
        describe(&snapshot->reader, native, lines, first, dump);
}
