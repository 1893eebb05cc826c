#include "hotspot/threads/vm_threads.h"

#include "base/text.h"
#include "hotspot/threads/platform_threads.h"

#define VTABLE_SLOTS 48
#define NAME_SIZE 96

static bool owns_stack(hs_vm *vm, hs_address thread, hs_address sp)
{
    uint64_t used = hs_get(vm, thread, vm->layout.thread_stack_base) - sp,
             size = hs_get(vm, thread, vm->layout.thread_stack_size);
    return used <= size && size < UINT32_MAX;
}

/* The VM exports no list of these threads, but the C library keeps each one's start argument in its
 * struct pthread, and os_linux.cpp, os::create_thread, passes the Thread for that. */
static hs_address find_thread_struct(hs_vm *vm, const hs_os_thread *os)
{
    const hs_arch *arch = vm->memory.target->arch;
    hs_address pointer = os->registers.thread_pointer;
    hs_address start = pointer ? pointer - arch->pthread_reach_below : os->within_pthread;
    for (uint64_t offset = 0; start && offset < HS_PTHREAD_SIZE; offset += 8) {
        hs_address candidate = hs_word(vm, start + offset);
        if (candidate <= HS_PAGE_SIZE || candidate % 8)
            continue;
        /* The struct lies at the top of the stack. */
        if (pointer
                ? hs_is_pthread_of(arch, &os->registers, hs_pthread_of(vm, candidate)) &&
                      owns_stack(vm, candidate, hs_stack_pointer(arch, &os->registers))
                : owns_stack(vm, candidate, start) && hs_os_id_of(vm, candidate) == os->inner_id)
            return candidate;
    }
    return 0;
}

static bool read_name(hs_vm *vm, hs_address address, char name[NAME_SIZE])
{
    hs_memory_string(&vm->memory, address, name, NAME_SIZE);
    for (const char *next = name; *next; next++)
        if (*next < ' ' || *next > '~')
            return false;
    return strlen(name) > 3;
}

/* nonJavaThread.hpp: the WatcherThread stores no name, and anything may lie where others have one.
 * Its virtual name() returns a constant. A zero starts the vtable of the next class. */
static bool read_constant_name(hs_vm *vm, hs_address thread, char name[NAME_SIZE])
{
    hs_address_space memory = hs_memory_address_space(&vm->memory);
    for (uint64_t slot = 0; slot < VTABLE_SLOTS; slot++) {
        hs_address function = hs_word(vm, hs_word(vm, thread) + 8 * slot);
        if (!function)
            break;
        hs_address text = vm->memory.target->arch->find_constant_result(&memory, function);
        if (text && read_name(vm, text, name) && hs_after(name, "VM Periodic"))
            return true;
    }
    return false;
}

bool hs_is_named_as_vm_thread(const hs_os_thread *os)
{
    static const char *const prefixes[] = {
        "VM ",     "GC Thread", "G1 ", "ParGC ", "CMS ",    "Shenandoah", "ZWorker",
        "ZDriver", "ZDirector", "ZUn", "ZStat",  "XWorker", "XDriver",    "RuntimeWorker"};
    for (size_t i = 0; i < HS_COUNT(prefixes); i++)
        if (hs_after(os->name, prefixes[i]))
            return true;
    return false;
}

/* NULL unless the thread is one of the VM's own. */
static const char *vm_name(hs_vm *vm, const hs_os_thread *os, hs_address address,
                           char name[NAME_SIZE])
{
    if (address && (read_constant_name(vm, address, name) ||
                    read_name(vm, hs_get(vm, address, vm->layout.thread_name), name)))
        return name;
    /* Without its Thread to go by, the system's name for it has to do. */
    return hs_is_named_as_vm_thread(os) ? os->name : NULL;
}

static void add_thread(hs_reader *reader, const hs_os_thread *os, bool wants_all, hs_threads *found)
{
    char text[NAME_SIZE];
    hs_address address = find_thread_struct(reader->vm, os);
    const char *name = vm_name(reader->vm, os, address, text);
    hs_thread *model = name || wants_all ? hs_new_thread(reader->results) : NULL;
    if (!model || !HS_PUSH(&reader->scratch, *found, model))
        return;
    const char *os_name = os->name[0] ? os->name : "native thread";
    model->name = hs_arena_string(reader->results, name ? name : os_name);
    model->end = HS_END_NOT_JAVA;
    hs_describe_os_thread(reader->vm, name ? address : 0, os, model);
}

hs_threads hs_read_non_java_threads(hs_reader *reader, const hs_java_threads *java, bool wants_all)
{
    hs_threads found = {0};
    hs_map listed = {0};
    HS_EACH (thread, *java)
        hs_map_put(&reader->scratch, &listed, (uint64_t)thread->model->host_nid, thread);
    HS_EACH (os, reader->vm->memory.target->threads)
        if (!hs_map_get(&listed, (uint64_t)os->id) && !os->has_exited)
            add_thread(reader, os, wants_all || os->signal, &found);
    return found;
}

const hs_os_thread *hs_find_vm_thread(const hs_target *target)
{
    const hs_os_thread *found = NULL;
    HS_EACH (os, target->threads) {
        if (!hs_equal(os->name, HS_VM_THREAD_NAME))
            continue;
        if (found)
            return NULL;
        found = os;
    }
    return found;
}
