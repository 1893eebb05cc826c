#include "hotspot/threads/platform_threads.h"

#include "base/clock.h"
#include "hotspot/heap/monitors.h"
#include "hotspot/heap/objects.h"
#include "hotspot/stack/java_stack.h"
#include "hotspot/stack/vframes.h"
#include "hotspot/threads/thread_object.h"
#include "hotspot/threads/waits.h"
#include "hotspot/vm/safepoint.h"
#include "hotspot/vm/thread_list.h"

#include <inttypes.h>

#define COPIED_STACK_LIMIT ((uint64_t)64 << 10) /* a deeper one may be cut long before its end */
#define LINK_SIZE 16                            /* the pc and fp below the last Java frame */

hs_address hs_pthread_of(hs_vm *vm, hs_address address)
{
    hs_address os = hs_get(vm, address, vm->layout.thread_osthread);
    return os ? hs_word(vm, os + vm->layout.os_thread_pthread.at) : 0;
}

pid_t hs_os_id_of(hs_vm *vm, hs_address address)
{
    hs_address os = hs_get(vm, address, vm->layout.thread_osthread);
    return os ? (pid_t)hs_vm_read(vm, os + vm->layout.os_thread_id.at, sizeof(pid_t)) : 0;
}

/* Stacks lie between the thread pointers, so no two share a page. */
static uint64_t pointer_key(hs_address thread_pointer)
{
    return thread_pointer - thread_pointer % HS_PAGE_SIZE;
}

/* The id comes second: a core that was taken from outside a container has others than the JVM's. */
static hs_os_thread *find_os_thread(hs_vm *vm, hs_address thread, const hs_map *os_threads)
{
    const hs_arch *arch = vm->memory.target->arch;
    hs_address pthread = hs_pthread_of(vm, thread);
    for (uint64_t key = pointer_key(pthread),
                  last = pointer_key(pthread + arch->pthread_reach_below);
         key && key <= last; key += HS_PAGE_SIZE) {
        hs_os_thread *os = hs_map_get(os_threads, key);
        if (os && hs_is_pthread_of(arch, &os->registers, pthread))
            return os;
    }
    return hs_map_get(os_threads, (uint64_t)hs_os_id_of(vm, thread));
}

hs_java_thread hs_read_java_thread(hs_reader *reader, hs_address address, const hs_map *os_threads)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    hs_java_thread thread = {
        .address = address,
        .object = hs_load_root(reader, address, layout->thread_object),
        .stack_high = hs_get(vm, address, layout->thread_stack_base),
        .state = hs_get(vm, address, layout->thread_state),
        .last_java_sp = hs_get(vm, address + layout->thread_anchor.at, layout->anchor_sp),
        .pending_monitor = hs_get(vm, address, layout->thread_pending_monitor),
        .waiting_monitor = hs_get(vm, address, layout->thread_waiting_monitor),
        .owner_id = hs_get(vm, address, layout->thread_owner_id),
        .os = os_threads->count ? find_os_thread(vm, address, os_threads) : NULL,
    };
    thread.stack_low = thread.stack_high - hs_get(vm, address, layout->thread_stack_size);
    thread.is_pending_in_jni =
        thread.pending_monitor && !hs_get(vm, address, layout->thread_pending_from_java);
    thread.virtual_entry = hs_find_virtual_entry(reader, &thread);
    return thread;
}

hs_map hs_index_os_threads(hs_reader *reader)
{
    hs_map os_threads = {0};
    HS_EACH (os, reader->vm->memory.target->threads) {
        if (os->is_read_ahead)
            continue;
        hs_map_put(&reader->scratch, &os_threads, (uint64_t)os->inner_id, os);
        if (os->has_registers && os->registers.thread_pointer)
            hs_map_put(&reader->scratch, &os_threads, pointer_key(os->registers.thread_pointer),
                       os);
    }
    return os_threads;
}

void hs_read_thread_structs(hs_reader *reader, const hs_addresses *addresses,
                            hs_java_threads *threads)
{
    hs_map os_threads = hs_index_os_threads(reader);
    *threads = (hs_java_threads){0};
    HS_EACH (address, *addresses)
        HS_PUSH(&reader->scratch, *threads, hs_read_java_thread(reader, *address, &os_threads));
}

bool hs_read_thread_list(hs_reader *reader, hs_java_threads *threads)
{
    hs_addresses addresses;
    bool is_whole = hs_java_thread_addresses(reader->vm, &reader->scratch, &addresses);
    hs_read_thread_structs(reader, &addresses, threads);
    return is_whole;
}

void hs_describe_os_thread(hs_vm *vm, hs_address address, const hs_os_thread *os, hs_thread *model)
{
    /* osThread.hpp, or osThreadBase.hpp: in the order of the enum ThreadState. */
    static const char *const statuses[] = {"allocated",
                                           "initialized",
                                           "runnable",
                                           "waiting for monitor entry",
                                           "waiting on condition",
                                           "in Object.wait()",
                                           "at breakpoint",
                                           "sleeping",
                                           "zombie"};
    pid_t id = address ? hs_os_id_of(vm, address) : os->inner_id;
    uint64_t status;
    bool has_status = address && id &&
                      hs_try_get(vm, hs_get(vm, address, vm->layout.thread_osthread),
                                 vm->layout.os_thread_state, &status);
    model->tid = address;
    model->nid = id > 0 ? id : HS_UNKNOWN;
    model->status = has_status && status < HS_COUNT(statuses) ? statuses[status] : NULL;
    if (!os)
        return;
    model->host_nid = os->id;
    if (os->has_times) {
        model->cpu_ms = 1000 * hs_seconds(os->cpu_time);
        model->elapsed_seconds = hs_seconds(os->age);
        model->os_priority = os->nice;
        model->has_os_priority = true;
    }
}

/* "" if the thread has no task, and NULL if that cannot be read. */
static const char *describe_compile_task(hs_reader *reader, hs_address thread)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->compile_task;
    if (!rows->thread_env.exists || !rows->env_task.exists ||
        !hs_require(reader, rows->missing, "the tasks of the compiler threads are missing"))
        return NULL;
    hs_address env, task = 0;
    if (!hs_try_get(vm, thread, rows->thread_env, &env) ||
        (env && !hs_try_get(vm, env, rows->env_task, &task)))
        return NULL;
    /* A task that is being set up or taken down has no method. */
    const hs_method *method = task ? hs_method_at(reader, hs_get(vm, task, rows->method)) : NULL;
    if (!method)
        return "";
    uint64_t id, level;
    if (!hs_try_get(vm, task, rows->compile_id, &id) ||
        !hs_try_get(vm, task, rows->comp_level, &level))
        return NULL;
    return hs_arena_format(
        reader->results, "%4" PRIu64 "       %" PRIu64 "       %s::%s (%" PRIu64 " bytes)", id,
        level, method->routine->class_name, method->routine->name, method->code_size);
}

/* thread.inline.hpp, cooked_allocated_bytes: the thread's own count leaves out its current TLAB. */
static int64_t count_allocated(hs_reader *reader, hs_address thread)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    if (!hs_require(reader, layout->tlab.missing,
                    "the bytes that threads have allocated are missing"))
        return HS_UNKNOWN;
    hs_address tlab = thread + layout->tlab.in_thread.at;
    uint64_t bytes, start, top;
    if (!hs_try_get(vm, thread, layout->thread_allocated_bytes, &bytes) ||
        !hs_try_get(vm, tlab, layout->tlab.start, &start) ||
        !hs_try_get(vm, tlab, layout->tlab.top, &top))
        return HS_UNKNOWN;
    if (hs_vm_flag(vm, "UseTLAB", 1, true) && start && top > start)
        bytes += top - start;
    return bytes <= INT64_MAX ? (int64_t)bytes : HS_UNKNOWN;
}

static void read_header(hs_reader *reader, const hs_java_thread *thread)
{
    hs_vm *vm = reader->vm;
    hs_thread *model = thread->model;
    hs_address last_sp = thread->last_java_sp;
    model->is_java = true;
    model->last_java_page = last_sp - last_sp % HS_PAGE_SIZE;
    model->holds_up_safepoint = hs_thread_is_awaited(vm, thread->address);
    if (vm->unlisted.lacks_poll_word && !hs_has_thread_local_polls(vm))
        hs_require(reader, reader->layout->global_poll.missing, "the polling page cannot be found");
    hs_describe_os_thread(vm, thread->address, thread->os, model);
    hs_describe_thread_object(reader, thread->object, model);
    if (reader->wants_allocations)
        model->allocated_bytes = count_allocated(reader, thread->address);
    if (!model->name && thread->os && thread->os->name[0])
        model->name = hs_arena_string(reader->results, thread->os->name);
    /* Only a vtable tells the kinds of JavaThread apart, and libjvm exports none. */
    if (vm->unlisted.reports_compile_task && !last_sp &&
        thread->state != reader->layout->state_in_java && model->name &&
        strstr(model->name, " CompilerThread"))
        model->compile_task = describe_compile_task(reader, thread->address);
}

static void take_frames(hs_walk *walk, hs_java_thread *thread, hs_thread *model)
{
    hs_reader *reader = walk->reader;
    walk->park_blocker = hs_park_blocker(reader, thread->object);
    hs_describe_frames(walk, model);
    HS_EACH (frame, walk->frames)
        if (!frame->site)
            HS_PUSH(&reader->scratch, thread->native_callers, hs_native_caller(reader, frame->at));
}

static void read_mounted(hs_walk *walk, hs_java_thread *thread)
{
    hs_reader *reader = walk->reader;
    hs_address object = hs_load_root(reader, thread->address, reader->layout->thread_vthread);
    hs_thread *mounted = thread->model->mounted = hs_new_thread(reader->results);
    if (!mounted)
        return;
    hs_describe_thread_object(reader, object, mounted);
    mounted->is_java = mounted->is_virtual = mounted->is_daemon = true;
    mounted->state = mounted->state_detail = NULL;
    if (!reader->vm->unlisted.prints_mounted_frames && !reader->wants_mounted_frames)
        return;
    mounted->end = hs_walk_thread(walk, thread);
    take_frames(walk, thread, mounted);
}

/* The layout of a ContinuationEntry is not listed. This is how a wrong one would show. */
static bool hides_virtual_thread(hs_reader *reader, const hs_java_thread *thread)
{
    const hs_layout *layout = reader->layout;
    return hs_get(reader->vm, thread->address, layout->thread_cont_entry) &&
           !hs_is_in_motion(reader, thread) &&
           hs_load_root(reader, thread->address, layout->thread_vthread) != thread->object;
}

static void read_stack(hs_walk *walk, hs_java_thread *thread)
{
    hs_thread *model = thread->model;
    if (hs_now() > walk->reader->deadline) {
        model->end = HS_END_OUT_OF_TIME;
        return;
    }
    if (thread->virtual_entry)
        read_mounted(walk, thread);
    else if (hides_virtual_thread(walk->reader, thread))
        hs_lose(walk->reader, "the virtual threads that carriers run cannot be told from them");
    model->end =
        thread->virtual_entry ? hs_walk_carrier(walk, thread) : hs_walk_thread(walk, thread);
    take_frames(walk, thread, model);
}

void hs_walk_stacks(hs_reader *reader, hs_java_threads *threads)
{
    hs_walk walk = {.reader = reader};
    HS_EACH (thread, *threads) {
        if (thread->is_read_ahead) {
            memset(&thread->model->synchronizers, 0, sizeof thread->model->synchronizers);
            continue;
        }
        reader->has_left_out_threads |= hs_is_pause_over(&reader->vm->memory);
        if (reader->has_left_out_threads || !(thread->model = hs_new_thread(reader->results))) {
            threads->count = (size_t)(thread - threads->items);
            return;
        }
        thread->park_blocker = hs_ownable_park_blocker(reader, thread->object);
        thread->waited_on = hs_monitor_object(reader, thread->waiting_monitor);
        read_header(reader, thread);
        if (!thread->is_only_copied)
            read_stack(&walk, thread);
    }
    hs_find_waits(reader, threads);
}

/* Of the others, the walk reads more that can change than their stacks: the locks of a running
 * frame, a compiler's task, or frames in the heap. */
static bool is_stack_enough(const hs_reader *reader, const hs_java_thread *thread)
{
    return !thread->is_read_ahead && !hs_is_in_motion(reader, thread) &&
           hs_is_on_stack(thread, thread->last_java_sp) &&
           thread->stack_high - thread->last_java_sp <= COPIED_STACK_LIMIT &&
           !hs_get(reader->vm, thread->address, reader->layout->thread_cont_entry);
}

void hs_touch_stacks(hs_reader *reader, hs_java_threads *threads)
{
    hs_memory *memory = &reader->vm->memory;
    HS_EACH (thread, *threads) {
        hs_address top = thread->last_java_sp - LINK_SIZE;
        if ((thread->is_only_copied = is_stack_enough(reader, thread)))
            hs_memory_want(memory, top, thread->stack_high - top);
    }
    hs_memory_fetch(memory);
    hs_walk_stacks(reader, threads);
}
