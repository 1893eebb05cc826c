/* Takes a Java thread through its code one instruction at a time, and walks its stack at each. A
 * stop by itself favours some instructions, and an emulator stops only after a branch.
 *
 * Usage: stepper PID THREAD_ID STEPS. Each step in Java code gives a line: the pc, the code that it
 * is in, and then "failed" or the method of each physical frame from the root on, all parted by
 * tabs. An empty line stands where the thread has run on by itself. */
#include "access/live/live_target.h"
#include "base/clock.h"
#include "hotspot/stack/java_stack.h"
#include "hotspot/threads/platform_threads.h"
#include "snapshot/live_snapshot.h"

#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

#define STEPS_IN_A_ROW 400
#define STEPS_OUTSIDE_JAVA 100
#define FREE_RUN (2 * HS_MILLISECOND)

static hs_snapshot snapshot;
static hs_arena results;
static pid_t id;

static void check(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "stepper: cannot %s\n", what);
        exit(1);
    }
}

/* Gives the signal that the thread must still get, or 0. */
static long await_stop(void)
{
    int status;
    check(waitpid(id, &status, __WALL) == id && WIFSTOPPED(status), "wait for the thread");
    return WSTOPSIG(status) == SIGTRAP ? 0 : WSTOPSIG(status);
}

static hs_registers read_registers(void)
{
    const hs_arch *arch = snapshot.target->arch;
    uint64_t words[HS_REGISTER_BLOCK_LIMIT];
    check(ptrace(PTRACE_GETREGSET, id, NT_PRSTATUS, &(struct iovec){words, sizeof words}) == 0,
          "read the registers");
    return hs_unpack_registers(arch, &arch->kernel_order, words);
}

/* On x86-64, pushf and popf would keep the trap flag, which kills the JVM once we have left. */
static bool can_step(void)
{
    const uint64_t pushf = 0x9c, popf = 0x9d;
    uint64_t opcode = hs_memory_unsigned(&snapshot.vm->memory, read_registers().pc, 1);
    return snapshot.target->arch->elf_machine != EM_X86_64 || (opcode != pushf && opcode != popf);
}

static const char *place_of(hs_address pc)
{
    const hs_code_blob *blob = hs_code_blob_at(&snapshot.reader, pc);
    return blob ? blob->name : "native code";
}

static void print_walk(const hs_java_thread *thread)
{
    hs_walk walk = {.reader = &snapshot.reader};
    bool has_failed = hs_end_is_failure(hs_walk_thread(&walk, thread));
    hs_address pc = thread->os->registers.pc;
    printf("%" PRIx64 "\t%s%s", pc, place_of(pc), has_failed ? "\tfailed" : "");
    for (size_t i = walk.frames.count; !has_failed && i-- > 0;) {
        const hs_site *site = walk.frames.items[i].site;
        const hs_method *method =
            site && site->scopes.count ? site->scopes.items[site->scopes.count - 1].method : NULL;
        if (method)
            printf("\t%s.%s", method->routine->class_name, method->routine->name);
    }
    putchar('\n');
}

/* False if the thread is not in Java code. */
static bool walk_thread(hs_address address)
{
    hs_java_threads threads;
    hs_memory_forget(&snapshot.vm->memory);
    hs_read_thread_structs(&snapshot.reader, &(hs_addresses){.items = &address, .count = 1},
                           &threads);
    check(threads.count == 1 && threads.items->os, "read the thread");
    if (threads.items->state != snapshot.vm->layout.state_in_java)
        return false;
    threads.items->os->registers = read_registers();
    threads.items->os->has_registers = true;
    print_walk(threads.items);
    return true;
}

static hs_address find_thread(void)
{
    hs_memory_forget(&snapshot.vm->memory);
    hs_snapshot_start_over(&snapshot, &results, INT64_MAX);
    HS_EACH (thread, snapshot.threads)
        if (thread->os && thread->os->id == id)
            return thread->address;
    return 0;
}

/* Gives the number of steps in Java code. */
static long step_for_a_while(void)
{
    check(ptrace(PTRACE_SEIZE, id, 0, 0) == 0 && ptrace(PTRACE_INTERRUPT, id, 0, 0) == 0,
          "stop the thread");
    long signal = await_stop(), inside = 0;
    hs_address thread = find_thread();
    for (int outside = 0; thread && inside < STEPS_IN_A_ROW && outside < STEPS_OUTSIDE_JAVA;) {
        if (walk_thread(thread))
            inside++;
        else
            outside++;
        if (!can_step())
            break;
        check(ptrace(PTRACE_SINGLESTEP, id, 0, signal) == 0, "step");
        signal = await_stop();
    }
    /* A signal may have come before the trap of the last step, which would then kill the JVM. */
    while (signal && ptrace(PTRACE_SINGLESTEP, id, 0, signal) == 0)
        signal = await_stop();
    check(ptrace(PTRACE_DETACH, id, 0, 0) == 0, "let the thread go");
    putchar('\n');
    return inside;
}

int main(int argc, char **argv)
{
    hs_process process;
    check(argc == 4, "tell what to do");
    id = (pid_t)strtol(argv[2], NULL, 10);
    check(id > 1 && !hs_process_open((pid_t)strtol(argv[1], NULL, 10), &process) &&
              !hs_open_live_snapshot(&process, &snapshot) &&
              !hs_live_list_threads(&process, snapshot.target),
          "open the JVM");
    for (long left = strtol(argv[3], NULL, 10); left > 0; hs_sleep(FREE_RUN))
        left -= 1 + step_for_a_while();
    hs_snapshot_close(&snapshot);
    hs_arena_free(&results);
    hs_process_close(&process);
    return 0;
}
