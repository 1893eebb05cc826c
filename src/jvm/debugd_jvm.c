/* A dump through the JDK's debug server. */
#include "access/debugd/debugd_target.h"
#include "access/elf/link_map.h"
#include "base/instant.h"
#include "hotspot/stack/java_stack.h"
#include "hotspot/threads/platform_threads.h"
#include "jvm/jvm.h"
#include "query/mixed.h"

#define ROUND_LIMIT 400
#define VM_THREAD_LIMIT 4096

/* Each round reads what it can from the cache and notes the pages that it lacks, for all threads
 * at once. So the round trips follow the length of pointer chains, not the count of pages. */
static void prefetch(hs_reading *reading)
{
    hs_memory *memory = &reading->vm->memory;
    for (int round = 0; round < ROUND_LIMIT; round++) {
        memory->defers_misses = true;
        hs_read_threads(reading, INT64_MAX);
        memory->defers_misses = false;
        if (!memory->wanted.count)
            break;
        hs_memory_fetch(memory);
    }
}

static void add_thread(hs_reading *reading, hs_address address)
{
    hs_vm *vm = reading->vm;
    hs_address id_address = hs_get(vm, address, vm->layout.thread_os) + vm->layout.os_thread_id.at;
    hs_os_thread thread = {.id = (pid_t)hs_vm_read(vm, id_address, sizeof(pid_t))};
    thread.inner_id = thread.id;
    if (thread.id <= 0)
        return;
    hs_remote_read_registers(reading->target, id_address, &thread);
    thread.registers.thread_pointer = hs_pthread_of(vm, address);
    HS_PUSH(&reading->target->arena, reading->target->threads, thread);
}

/* The server has libjvm's full symbol table, so it can find these, which are not exported. */
static void add_vm_threads(hs_reading *reading)
{
    static const char *const singles[] = {"_ZN8VMThread10_vm_threadE",
                                          "_ZN13WatcherThread15_watcher_threadE"};
    hs_vm *vm = reading->vm;
    hs_target *target = reading->target;
    hs_address list = target->operations->find_symbol(target, "_ZN13NonJavaThread9_the_listE");
    hs_address thread = hs_word(vm, list);
    for (int i = 0; thread && i < VM_THREAD_LIMIT;
         i++, thread = hs_word(vm, thread + hs_tables_size(&vm->tables, "Thread")))
        add_thread(reading, thread);
    for (size_t i = 0; !list && i < HS_COUNT(singles); i++)
        if ((thread = hs_word(vm, target->operations->find_symbol(target, singles[i]))))
            add_thread(reading, thread);
}

static hs_error *read_remote(hs_reading *reading, hs_dump **dump)
{
    hs_target *target = reading->target;
    bool is_mixed = reading->flags & HS_DUMP_MIXED;
    HS_TRY(hs_reading_open(reading, HS_SOURCE_REMOTE));
    prefetch(reading);
    HS_EACH (thread, reading->threads)
        if (is_mixed || hs_is_in_motion(&reading->reader, thread))
            add_thread(reading, thread->address);
    add_vm_threads(reading);
    if (is_mixed) {
        hs_list_linked_files(target, target->operations->find_symbol(target, "_r_debug"),
                             &target->mappings);
        HS_PUSH(&target->arena, target->notes,
                "a debug server lists no threads: those that the JVM does not know are left out");
    }
    hs_read_threads(reading, INT64_MAX);
    hs_prepare_heap(reading);
    hs_read_heap(reading);
    if (is_mixed)
        hs_capture_stacks(reading);
    return hs_reading_finish(reading, hs_instant_now(), dump);
}

hs_error *hs_remote_dump(const char *address, double timeout, unsigned flags, hs_dump **dump)
{
    HS_AUTO_READING hs_reading reading = {.flags = flags};
    *dump = NULL;
    HS_TRY(hs_remote_open(address, timeout > 0 ? hs_timeout(timeout) : HS_DUMP_TIMEOUT,
                          &reading.target));
    hs_error *error = read_remote(&reading, dump),
             *failure = hs_remote_take_failure(reading.target);
    if (*dump)
        (*dump)->origin = hs_arena_string(&(*dump)->arena, address);
    if (!failure)
        return error;
    hs_error_free(error);
    hs_dump_free(*dump);
    *dump = NULL;
    return failure;
}
