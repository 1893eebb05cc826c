#include "hotspot/vitals/run_state.h"

#include "base/text.h"
#include "hotspot/vm/safepoint.h"
#include "hotspot/vm/thread_list.h"

#define BATCH_SIZE 512
#define THREAD_SIZE_LIMIT 8192
#define FIRST_RELEASE_THAT_BLOCKS_ASYNC_EXCEPTIONS 19

/* safepoint.hpp: SynchronizeState. */
enum { NOT_SYNCHRONIZED, SYNCHRONIZING, SYNCHRONIZED };

/* handshake.hpp, from JDK 17 on: a JavaThread's HandshakeState starts with a pointer to the thread,
 * and has a lock with a name. Its own flags follow, the first of which JDK 19 added; from 26 on, a
 * SuspendResumeManager has the flag instead, after another such pointer. */
enum { HANDSHAKE_LOCK_NAME = 112, HANDSHAKE_FLAGS = 128, MANAGER = 136, MANAGER_SUSPENDED = 152 };
/* Those are for a pthread_mutex_t of 40 bytes in the lock. glibc's has 48 on aarch64. */
enum { MUTEX_GROWTH_LIMIT = 8 };

static bool is_handshake_lock_name(hs_vm *vm, hs_address slot)
{
    char name[16];
    hs_memory_string(&vm->memory, hs_word(vm, slot), name, sizeof name);
    return hs_after(name, "Handshake");
}

/* An offset in the JavaThread, or 0. */
static uint64_t find_suspended_flag(hs_vm *vm, hs_address thread)
{
    for (uint64_t at = 8; at < vm->layout.java_thread_size && at < THREAD_SIZE_LIMIT; at += 8) {
        if (hs_word(vm, thread + at) != thread)
            continue;
        for (uint64_t base = at; base <= at + MUTEX_GROWTH_LIMIT; base += 8) {
            if (!is_handshake_lock_name(vm, thread + base + HANDSHAKE_LOCK_NAME))
                continue;
            if (hs_word(vm, thread + base + MANAGER) == thread)
                return base + MANAGER_SUSPENDED;
            return base + HANDSHAKE_FLAGS +
                   (vm->release >= FIRST_RELEASE_THAT_BLOCKS_ASYNC_EXCEPTIONS);
        }
    }
    return 0;
}

static int64_t count_suspended(hs_vm *vm, const hs_java_threads *threads)
{
    __auto_type rows = &vm->layout.suspension;
    uint64_t offset =
        rows->missing && threads->count ? find_suspended_flag(vm, threads->items->address) : 0;
    if (rows->missing && !offset)
        return HS_UNKNOWN;
    int64_t count = 0;
    for (size_t first = 0; first < threads->count; first += BATCH_SIZE) {
        hs_transfer transfers[BATCH_SIZE];
        uint32_t flags[BATCH_SIZE] = {0};
        size_t size = threads->count - first < BATCH_SIZE ? threads->count - first : BATCH_SIZE;
        for (size_t i = 0; i < size; i++)
            transfers[i] = (hs_transfer){threads->items[first + i].address +
                                             (offset ? offset : rows->flags.at),
                                         &flags[i], offset ? 1 : sizeof *flags, false};
        vm->memory.target->operations->read(vm->memory.target, transfers, size);
        for (size_t i = 0; i < size; i++)
            count += offset ? flags[i] == 1 : (flags[i] & rows->requested) != 0;
    }
    return count;
}

const hs_java_thread *hs_read_run_state(const hs_vital_sources *sources,
                                        const hs_java_threads *threads, hs_vitals *vitals)
{
    static const char *const names[] = {
        [NOT_SYNCHRONIZED] = "none", [SYNCHRONIZING] = "synchronizing", [SYNCHRONIZED] = "reached"};
    hs_vm *vm = sources->reader->vm;
    vitals->java_threads = (int64_t)threads->count;
    vitals->suspended_threads = count_suspended(vm, threads);
    const hs_java_thread *awaited = NULL;
    /* Up to JDK 12, threads that have answered stay "in the VM" until the last one has. */
    HS_EACH (thread, *threads)
        if ((thread->state == vm->layout.state_in_java ||
             (!awaited && thread->state == vm->layout.state_in_vm)) &&
            hs_thread_is_awaited(vm, thread->address))
            awaited = thread;
    uint64_t state = HS_COUNT(names);
    if (sources->symbols[HS_SYMBOL_SAFEPOINT_STATE])
        hs_try_read(vm, sources->symbols[HS_SYMBOL_SAFEPOINT_STATE], 4, &state);
    else if (hs_is_collecting(vm))
        state = SYNCHRONIZED;
    else if (awaited)
        state = SYNCHRONIZING;
    vitals->safepoint = state < HS_COUNT(names) ? names[state] : NULL;
    return state == SYNCHRONIZING ? awaited : NULL;
}
