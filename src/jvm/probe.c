#include "jvm/probe.h"

#include "access/live/live_target.h"
#include "base/text.h"
#include "hotspot/vm/safepoint.h"
#include "hotspot/vm/thread_list.h"

#include <stdio.h>
#include <stdlib.h>

#define CACHE_PAGES 64 /* each thread is looked at once, so keeping its page would be waste */

static uint64_t find_stall(hs_vm *vm, const hs_addresses *threads)
{
    bool stalled = hs_is_collecting(vm);
    HS_EACH (thread, *threads)
        stalled |= hs_thread_is_awaited(vm, *thread);
    return stalled ? hs_collection_count(vm) + 1 : 0;
}

static void describe_version(const hs_vm *vm, hs_vm_facts *facts)
{
    const char *update = vm->release == 8 ? hs_after(vm->version, "25.") : NULL;
    if (update)
        snprintf(facts->version, sizeof facts->version, "1.8.0_%ld", strtol(update, NULL, 10));
    else
        snprintf(facts->version, sizeof facts->version, "%.*s", (int)strcspn(vm->version, "+"),
                 vm->version);
}

void hs_probe_vm(const hs_process *process, hs_vm_facts *facts)
{
    HS_AUTO_TARGET hs_target *target = NULL;
    HS_AUTO_VM hs_vm *vm = NULL;
    HS_AUTO_ARENA hs_arena arena = {0};
    *facts = (hs_vm_facts){0};
    if (!hs_succeeded(hs_live_open(process, &target)) || !hs_succeeded(hs_vm_open(target, &vm)))
        return;
    vm->memory.page_limit = CACHE_PAGES;
    hs_addresses threads;
    hs_java_thread_addresses(vm, &arena, &threads);
    facts->readable = true;
    facts->has_threads = threads.count > 0;
    facts->attach_disabled = hs_vm_flag(vm, "DisableAttachMechanism", 1, true);
    facts->reduced_signals = hs_vm_flag(vm, "ReduceSignalUsage", 1, true);
    facts->stall = find_stall(vm, &threads);
    describe_version(vm, facts);
    hs_memory_string(&vm->memory, hs_vm_flag(vm, "AltTempDir", 8, 0), facts->other_tmp,
                     sizeof facts->other_tmp);
    hs_memory_string(&vm->memory, hs_static(vm, vm->layout.java_command), facts->command,
                     sizeof facts->command);
}
