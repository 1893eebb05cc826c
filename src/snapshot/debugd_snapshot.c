#include "snapshot/debugd_snapshot.h"

#include "access/debugd/debugd_target.h"
#include "access/elf/link_map.h"
#include "base/instant.h"
#include "hotspot/stack/java_stack.h"
#include "hotspot/threads/platform_threads.h"

#define ROUND_LIMIT 400
#define VM_THREAD_LIMIT 4096

/* Each round reads what it can from the cache and notes the pages that it lacks, for all threads
 * at once. So the round trips follow the length of pointer chains, not the count of pages. */
static void prefetch(hs_snapshot *snapshot, hs_query *query)
{
    hs_memory *memory = &snapshot->vm->memory;
    for (int round = 0; round < ROUND_LIMIT; round++) {
        memory->defers_misses = true;
        hs_snapshot_start_over(snapshot, query->results, INT64_MAX);
        hs_query_rehearse(query, snapshot, snapshot->threads);
        memory->defers_misses = false;
        if (!memory->wanted.count)
            break;
        hs_memory_fetch(memory);
    }
}

static void add_thread(hs_snapshot *snapshot, hs_address address)
{
    hs_vm *vm = snapshot->vm;
    hs_address id_address =
        hs_get(vm, address, vm->layout.thread_osthread) + vm->layout.os_thread_id.at;
    hs_os_thread thread = {.id = (pid_t)hs_vm_read(vm, id_address, sizeof(pid_t))};
    thread.inner_id = thread.id;
    if (thread.id <= 0)
        return;
    hs_debugd_read_registers(snapshot->target, id_address, &thread);
    /* The server does not send it. This one is near enough for all that it is used for. */
    thread.registers.thread_pointer =
        hs_pthread_of(vm, address) + snapshot->target->arch->pthread_reach_below;
    HS_PUSH(&snapshot->target->arena, snapshot->target->threads, thread);
}

/* The server has libjvm's full symbol table, so it can find these, which are not exported. */
static void add_vm_threads(hs_snapshot *snapshot)
{
    static const char *const singles[] = {"_ZN8VMThread10_vm_threadE",
                                          "_ZN13WatcherThread15_watcher_threadE"};
    hs_vm *vm = snapshot->vm;
    hs_target *target = snapshot->target;
    hs_address list = target->operations->find_symbol(target, "_ZN13NonJavaThread9_the_listE");
    hs_address thread = hs_word(vm, list);
    for (int i = 0; thread && i < VM_THREAD_LIMIT;
         i++, thread = hs_word(vm, thread + vm->layout.thread_size))
        add_thread(snapshot, thread);
    for (size_t i = 0; !list && i < HS_COUNT(singles); i++)
        if ((thread = hs_word(vm, target->operations->find_symbol(target, singles[i]))))
            add_thread(snapshot, thread);
}

/* A broken connection explains any other failure, and spoils a success. */
static hs_error *prefer_connection_failure(hs_snapshot *snapshot, hs_error *error)
{
    hs_error *failure = hs_debugd_take_failure(snapshot->target);
    if (!failure)
        return error;
    hs_error_free(error);
    hs_vm_close(&snapshot->vm); /* its cache has what went unanswered as unreadable */
    return failure;
}

hs_error *hs_open_debugd_snapshot(const char *address, int64_t timeout, const char *sysroot,
                                  hs_snapshot *snapshot)
{
    HS_TRY(hs_debugd_open(address, timeout, sysroot, &snapshot->target));
    return prefer_connection_failure(snapshot, hs_snapshot_open_vm(snapshot, HS_SOURCE_REMOTE));
}

hs_error *hs_query_debugd(hs_snapshot *snapshot, hs_query *query)
{
    hs_target *target = snapshot->target;
    if (!snapshot->vm)
        return hs_fail(HS_ERROR_UNREACHABLE, "Open it again.", "the connection to %s has failed",
                       target->description);
    target->threads.count = target->notes.count = 0;
    prefetch(snapshot, query);
    HS_EACH (thread, snapshot->threads)
        if (query->needs_all_registers || hs_is_in_motion(&snapshot->reader, thread))
            add_thread(snapshot, thread->address);
    add_vm_threads(snapshot);
    if (query->needs_all_registers) {
        if (!target->mappings.count)
            hs_list_linked_files(target, target->operations->find_symbol(target, "_r_debug"),
                                 HS_PAGE_SIZE, &target->mappings);
        HS_PUSH(&target->arena, target->notes,
                "a debug server lists no threads: those that the JVM does not know are left out");
    }
    hs_start_over_and_read(query, snapshot, INT64_MAX);
    hs_query_fetch_for_finish(query, snapshot);
    snapshot->instant = hs_instant_now();
    return prefer_connection_failure(snapshot, query->steps->finish(query, snapshot));
}
