#include "access/live/freeze.h"

#include "access/live/denial.h"
#include "access/live/live_target.h"
#include "base/clock.h"
#include "base/map.h"
#include "base/sort.h"
#include "proc/thread_clocks.h"

#include <elf.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define TRACER_STACK_SIZE ((size_t)2 << 20)
/* A thread that has not stopped by then is asked why. */
#define USUAL_STOP_TIME (5 * HS_MILLISECOND)
/* One that is merely starved of processor time gets this long. */
#define LONGEST_STOP_TIME (500 * HS_MILLISECOND)
#define BUSY_LOAD ((uint64_t)(2 * HS_MILLISECOND))
#define LISTING_LIMIT 100
#define NEWEST_THREADS 32
/* A thread that takes longer to stop is kept from its processor, perhaps by those still at work. */
#define PROMPT_STOP_TIME HS_MILLISECOND
/* Of the limit. To let threads go takes about as much work as to stop them. Waiting for them to get
 * a processor has no such echo, and under a CPU quota it takes most of a period. */
#define STOPPING_PERCENT 40
#define WAITING_PERCENT 85
#define READING_PERCENT 90

typedef struct {
    hs_tracer_work *work;
    void *context;
} job;

static void *run_job(void *argument)
{
    const job *given = argument;
    prctl(PR_SET_NAME, HS_TRACER_NAME);
    prctl(PR_SET_TIMERSLACK, 1); /* a short sleep must stay short */
    return given->work(given->context);
}

void hs_hurry_tracer(void)
{
    sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &(struct sched_param){1});
}

hs_error *hs_run_as_tracer(hs_tracer_work *work, void *context)
{
    /* Ctrl-Z must not suspend us while the JVM is stopped. */
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGTSTP);
    sigaddset(&held, SIGTTIN);
    sigaddset(&held, SIGTTOU);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, TRACER_STACK_SIZE);
    pthread_t thread;
    void *error = NULL;
    int number = pthread_create(&thread, &attributes, run_job, &(job){work, context});
    if (!number)
        pthread_join(thread, &error);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return number ? hs_fail_errno(number, "Raise the limit on processes.", "cannot start a thread")
                  : error;
}

static long trace(int request, pid_t id, uintptr_t data)
{
    uintptr_t register_set = request == PTRACE_GETREGSET ? NT_PRSTATUS : 0;
    return syscall(SYS_ptrace, request, id, register_set, data);
}

static hs_os_thread *thread_of(const hs_freeze *freeze, const hs_tracee *tracee)
{
    return &freeze->target->threads.items[tracee->index];
}

static void mark_gone(const hs_freeze *freeze, hs_tracee *tracee)
{
    tracee->state = HS_TRACE_EXITED;
    thread_of(freeze, tracee)->has_exited = true;
}

/* Returns 0 or an errno value. A thread that is exiting is no failure. */
static int seize(hs_freeze *freeze, hs_tracee *tracee)
{
    int number = trace(PTRACE_SEIZE, tracee->id, 0) == 0 ? 0 : errno;
    /* Signal 0 is not sent. It tells whether the id is still that of one of the JVM's threads. */
    if ((syscall(SYS_tgkill, freeze->process->pid, tracee->id, 0) != 0 && errno == ESRCH) ||
        (number && hs_live_thread_state(freeze->process, tracee->id) == 'Z')) {
        mark_gone(freeze, tracee);
        tracee->state = number ? HS_TRACE_GONE : HS_TRACE_EXITED;
        return 0;
    }
    tracee->state = number ? HS_TRACE_GONE : HS_TRACE_SEIZED;
    return number;
}

static hs_tracee *enlist(hs_freeze *freeze, const hs_os_thread *thread)
{
    hs_tracee tracee = {.index = (size_t)(thread - freeze->target->threads.items),
                        .id = thread->id,
                        .load = (uint64_t)(thread->cpu_time / (thread->age / HS_SECOND + 1))};
    return HS_PUSH(&freeze->target->arena, freeze->tracees, tracee)
               ? &freeze->tracees.items[freeze->tracees.count - 1]
               : NULL;
}

/* ESRCH only says that the thread is not stopped. After any other error, it is left to the end of
 * the tracer, which releases it whatever its state. */
static bool request(hs_freeze *freeze, hs_tracee *tracee, int number, void *data)
{
    if (trace(number, tracee->id, (uintptr_t)data) == 0)
        return true;
    if (errno != ESRCH) {
        freeze->failure = errno;
        tracee->state = HS_TRACE_STUCK;
    }
    return false;
}

/* Only a shortcut: before Linux 4.7 waitid refuses __WALL, and /proc tells the same a little later.
 * WNOWAIT leaves a signal with the kernel, which then delivers it even if we are killed. */
static bool has_exited(const hs_tracee *tracee)
{
    siginfo_t event = {0};
    return waitid(P_PID, (id_t)tracee->id, &event, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0 &&
           event.si_pid && event.si_code != CLD_TRAPPED;
}

/* A processor that lacks the feature refuses its register set. */
static void read_register_set(hs_freeze *freeze, const hs_tracee *tracee, uint32_t type)
{
    uint64_t words[2] = {0};
    struct iovec block = {words, sizeof words};
    if (type && syscall(SYS_ptrace, PTRACE_GETREGSET, tracee->id, (uintptr_t)type, &block) == 0)
        hs_take_register_set(freeze->target, thread_of(freeze, tracee), type, words);
}

/* The stop is never collected with wait, which would take a pending signal off the kernel. */
static void poll_stop(hs_freeze *freeze, hs_tracee *tracee)
{
    siginfo_t event;
    const hs_arch *arch = freeze->target->arch;
    uint64_t words[HS_REGISTER_BLOCK_LIMIT];
    size_t size = arch->kernel_order.word_count * sizeof *words;
    struct iovec block = {words, sizeof words};
    if (!request(freeze, tracee, PTRACE_GETSIGINFO, &event) ||
        !request(freeze, tracee, PTRACE_GETREGSET, &block)) {
        if (has_exited(tracee))
            mark_gone(freeze, tracee);
        return;
    }
    bool is_event = event.si_code >> 8 == PTRACE_EVENT_STOP;
    tracee->state = HS_TRACE_STOPPED;
    tracee->signal = is_event ? 0 : event.si_signo;
    tracee->was_held = is_event && event.si_signo != SIGTRAP;
    /* The kernel gives another block for a thread that runs 32-bit code, or under a translator. */
    hs_os_thread *thread = thread_of(freeze, tracee);
    thread->has_registers = block.iov_len == size;
    if (!thread->has_registers)
        return;
    thread->registers = hs_unpack_registers(arch, &arch->kernel_order, words);
    read_register_set(freeze, tracee, arch->thread_pointer_note);
    if (!freeze->target->signature_mask) /* all threads have the same */
        read_register_set(freeze, tracee, arch->signature_note);
}

/* False while it is still worth waiting for. */
static bool is_settled(hs_freeze *freeze, hs_tracee *tracee, int64_t waited)
{
    if (tracee->state == HS_TRACE_STOPPING || tracee->state == HS_TRACE_STUCK)
        poll_stop(freeze, tracee);
    if (tracee->state != HS_TRACE_STOPPING || waited < USUAL_STOP_TIME)
        return tracee->state != HS_TRACE_STOPPING;
    char state = hs_live_thread_state(freeze->process, tracee->id);
    hs_os_thread *thread = thread_of(freeze, tracee);
    if (state == 'Z')
        mark_gone(freeze, tracee);
    else if (state == 'D')
        thread->has_registers = hs_live_peek_registers(freeze->process, freeze->target->arch,
                                                       tracee->id, &thread->registers);
    if (state != 'Z' && (state == 'D' || waited > LONGEST_STOP_TIME))
        tracee->state = HS_TRACE_STUCK;
    return tracee->state != HS_TRACE_STOPPING;
}

static bool is_late(hs_freeze *freeze, int64_t now)
{
    return freeze->is_late |= freeze->deadline && now > freeze->deadline;
}

/* While threads are being stopped, the deadline moves on by the time that we only wait. */
static void wait_for_stop(hs_freeze *freeze, int64_t duration)
{
    int64_t start = hs_now();
    hs_sleep(duration);
    int64_t waited = hs_now() - start;
    freeze->waiting_time += waited;
    if (freeze->deadline && freeze->deadline < freeze->latest_stop)
        freeze->deadline = freeze->deadline + waited < freeze->latest_stop
                               ? freeze->deadline + waited
                               : freeze->latest_stop;
}

static void interrupt_those_below(hs_freeze *freeze, uint64_t load)
{
    HS_EACH (tracee, freeze->tracees) {
        if (tracee->load >= load || thread_of(freeze, tracee)->is_spared)
            continue;
        /* To interrupt one that a signal has stopped would stop it again as soon as it resumes. */
        if (tracee->state == HS_TRACE_RESUMED)
            poll_stop(freeze, tracee);
        if (tracee->state != HS_TRACE_SEIZED && tracee->state != HS_TRACE_RESUMED)
            continue;
        int64_t now = hs_now();
        if (is_late(freeze, now))
            return;
        tracee->stopped_at = tracee->stopped_at ? tracee->stopped_at : now;
        tracee->state = HS_TRACE_STOPPING;
        request(freeze, tracee, PTRACE_INTERRUPT, NULL);
        thread_of(freeze, tracee)->has_registers = false;
    }
}

/* Gives up as soon as one thread takes longer than `patience`. */
static void await_stops(hs_freeze *freeze, int64_t patience)
{
    int64_t start = hs_now();
    HS_EACH (tracee, freeze->tracees) {
        for (int64_t turn = hs_now(), now = turn;
             !is_late(freeze, now) && !is_settled(freeze, tracee, now - start); now = hs_now()) {
            if (now - turn > patience)
                return;
            wait_for_stop(freeze, 10 * HS_MICROSECOND + (now - start) / 64);
        }
    }
}

static void stop_running(hs_freeze *freeze)
{
    interrupt_those_below(freeze, UINT64_MAX);
    await_stops(freeze, INT64_MAX);
}

/* A directory has two links more than it has entries, which spares reading it. */
static size_t count_threads(const hs_freeze *freeze)
{
    struct stat status;
    return fstatat(freeze->process->directory, "task", &status, 0) == 0 ? status.st_nlink - 2 : 0;
}

static bool may_have_new_threads(const hs_freeze *freeze)
{
    size_t count = freeze->unseized_count;
    HS_EACH (tracee, freeze->tracees)
        count += tracee->state != HS_TRACE_GONE && tracee->state != HS_TRACE_EXITED;
    return !freeze->is_partial && count_threads(freeze) != count;
}

static bool seize_new_threads_from(hs_freeze *freeze, size_t position)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    HS_AUTO_DIR DIR *tasks = hs_open_directory(freeze->process->directory, "task");
    hs_map known = {0};
    HS_EACH (thread, freeze->target->threads)
        hs_map_put(&arena, &known, (uint64_t)thread->id, freeze);
    if (tasks && position)
        seekdir(tasks, (long)position);
    bool found = false;
    for (pid_t id; tasks && !arena.failed && (id = hs_next_id(tasks));) {
        const hs_os_thread *thread = hs_map_get(&known, (uint64_t)id)
                                         ? NULL
                                         : hs_live_add_thread(freeze->process, freeze->target, id);
        hs_tracee *tracee = thread ? enlist(freeze, thread) : NULL;
        found |= tracee && seize(freeze, tracee) == 0;
    }
    return found;
}

/* The kernel lists threads in order of birth, so the end of the list is tried first. */
static bool seize_new_threads(hs_freeze *freeze)
{
    size_t count = count_threads(freeze);
    return (count > NEWEST_THREADS && seize_new_threads_from(freeze, count - NEWEST_THREADS)) ||
           seize_new_threads_from(freeze, 0);
}

void hs_freeze_again(hs_freeze *freeze)
{
    int listings = 0;
    do
        stop_running(freeze);
    while (!freeze->is_late && ++listings < LISTING_LIMIT && may_have_new_threads(freeze) &&
           seize_new_threads(freeze));
}

static hs_error *seize_or_give_up(hs_freeze *freeze, hs_tracee *tracee)
{
    int number = seize(freeze, tracee);
    if (!number)
        return NULL;
    if (freeze->is_partial) /* its tracer lives on, and only a stopped thread can be let go */
        stop_running(freeze);
    hs_freeze_end(freeze);
    freeze->contended = hs_is_thread_contended(freeze->process, tracee->id) ? tracee->id : 0;
    return hs_explain_thread_denial(freeze->process, tracee->id, number);
}

hs_error *hs_freeze_stop_added(hs_freeze *freeze)
{
    hs_freeze_again(freeze);
    if (!freeze->failure)
        return NULL;
    hs_freeze_end(freeze);
    return hs_fail_errno(freeze->failure, "Allow every ptrace request, or " HS_HINT_ASK_THE_JVM ".",
                         "cannot stop process %d: a ptrace request was refused",
                         freeze->process->pid);
}

/* A stop counts as a run, so this is the last chance to tell whether it woke by itself. */
static void note_end_of_sleep(const hs_freeze *freeze, const hs_os_thread *thread)
{
    hs_sleeper *sleeper = thread->sleeper;
    if (!sleeper || sleeper->was_stopped)
        return;
    sleeper->has_woken = hs_read_schedule(freeze->process, thread->id).runs != sleeper->runs;
    sleeper->was_stopped = true;
}

hs_error *hs_freeze_add(hs_freeze *freeze, hs_os_thread *thread)
{
    thread->is_spared = thread->is_read_ahead = false;
    note_end_of_sleep(freeze, thread);
    if (thread == freeze->target->threads.items) /* it is seized already */
        return NULL;
    hs_tracee *tracee = enlist(freeze, thread);
    freeze->unseized_count--;
    if (tracee)
        return seize_or_give_up(freeze, tracee);
    hs_freeze_end(freeze);
    return hs_out_of_memory();
}

hs_error *hs_freeze_begin(hs_freeze *freeze)
{
    freeze->tracees.count = freeze->unseized_count = 0;
    freeze->failure = freeze->contended = 0;
    freeze->deadline = freeze->pause = freeze->waiting_time = 0;
    freeze->is_late = false;
    /* The first thread is seized even if it sleeps, which does not wake it. So two hotstacks always
     * meet, as do a hotstack and a debugger. */
    HS_EACH (thread, freeze->target->threads) {
        if (thread->is_spared && thread > freeze->target->threads.items)
            freeze->unseized_count++;
        else if (!enlist(freeze, thread))
            return hs_out_of_memory();
    }
    HS_SORT(freeze->tracees, load);
    HS_EACH (tracee, freeze->tracees) {
        HS_TRY(seize_or_give_up(freeze, tracee));
        if (!thread_of(freeze, tracee)->is_spared)
            note_end_of_sleep(freeze, thread_of(freeze, tracee));
    }
    if (may_have_new_threads(freeze))
        seize_new_threads(freeze);
    freeze->began = hs_now();
    freeze->deadline = freeze->limit ? freeze->began + freeze->limit / 100 * STOPPING_PERCENT : 0;
    freeze->latest_stop = freeze->began + freeze->limit / 100 * WAITING_PERCENT;
    /* Most of the time goes to stopping those that sleep. Those at work need not wait for it. */
    if (!freeze->is_partial) {
        interrupt_those_below(freeze, BUSY_LOAD);
        await_stops(freeze, PROMPT_STOP_TIME);
    }
    hs_error *error = hs_freeze_stop_added(freeze);
    int64_t release_time = hs_now() - freeze->began - freeze->waiting_time;
    freeze->latest_stop = 0;
    if (freeze->limit)
        freeze->deadline = freeze->began + freeze->limit / 100 * READING_PERCENT - release_time;
    return error;
}

/* If it fails, the thread is still stopped, or has been killed. */
static void resume(hs_tracee *tracee)
{
    if (trace(PTRACE_CONT, tracee->id, (uintptr_t)tracee->signal) == 0)
        tracee->state = HS_TRACE_RESUMED;
}

void hs_freeze_pass_signals(hs_freeze *freeze)
{
    HS_EACH (tracee, freeze->tracees) {
        if (tracee->state != HS_TRACE_RESUMED)
            continue;
        poll_stop(freeze, tracee);
        if (tracee->state == HS_TRACE_STOPPED && !tracee->was_held)
            resume(tracee);
    }
}

bool hs_freeze_resume(hs_freeze *freeze, hs_thread_filter *is_chosen, const void *context)
{
    bool any = false;
    HS_EACH (tracee, freeze->tracees) {
        if (tracee->state != HS_TRACE_STOPPED || tracee->was_held ||
            !is_chosen(context, thread_of(freeze, tracee)))
            continue;
        resume(tracee);
        any = true;
    }
    return any;
}

static void release(hs_freeze *freeze, hs_tracee *tracee)
{
    if (tracee->state == HS_TRACE_GONE)
        return;
    if (tracee->state == HS_TRACE_STUCK || tracee->state == HS_TRACE_STOPPING)
        poll_stop(freeze, tracee);
    bool is_released = tracee->state == HS_TRACE_STOPPED &&
                       trace(PTRACE_DETACH, tracee->id, (uintptr_t)tracee->signal) == 0;
    freeze->has_stuck |= !is_released;
    tracee->state = HS_TRACE_GONE;
    int64_t held = tracee->stopped_at ? hs_now() - tracee->stopped_at : 0;
    freeze->pause = held > freeze->pause ? held : freeze->pause;
}

/* The busiest were stopped last, and go first. The others go in the order in which they came, so
 * that none waits both for all the stops and for all the releases. */
void hs_freeze_end(hs_freeze *freeze)
{
    for (size_t i = freeze->tracees.count; i-- > 0;)
        if (freeze->tracees.items[i].load >= BUSY_LOAD)
            release(freeze, &freeze->tracees.items[i]);
    HS_EACH (tracee, freeze->tracees)
        release(freeze, tracee);
}
