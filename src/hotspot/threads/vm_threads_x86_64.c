#include "hotspot/threads/vm_threads.h"

#include "base/text.h"
#include "hotspot/threads/platform_threads.h"

#define THREAD_RECORD_SIZE 2304 /* glibc's struct pthread */
#define VTABLE_SLOTS 48
#define NAME_SIZE 96

static bool owns_stack(hs_vm *vm, hs_address thread, hs_address sp)
{
    uint64_t used = hs_get(vm, thread, vm->layout.thread_stack_base) - sp,
             size = hs_get(vm, thread, vm->layout.thread_stack_size);
    return used <= size && size < UINT32_MAX;
}

/* The VM exports no list of these threads, but the C library keeps each one's start argument. */
static hs_address find_vm_thread(hs_vm *vm, const hs_os_thread *os)
{
    hs_address record = os->registers.thread_pointer;
    for (uint64_t offset = 0; record && offset < THREAD_RECORD_SIZE; offset += 8) {
        hs_address candidate = hs_word(vm, record + offset);
        if (candidate > HS_PAGE_SIZE && candidate % 8 == 0 &&
            hs_pthread_of(vm, candidate) == record &&
            owns_stack(vm, candidate, os->registers.general[HS_RSP]))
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

/* The periodic task thread stores no name. A virtual function returns it: lea rax, [rip+d32] */
static bool read_constant_name(hs_vm *vm, hs_address thread, char name[NAME_SIZE])
{
    for (uint64_t slot = 0; slot < VTABLE_SLOTS; slot++) {
        hs_address code = hs_word(vm, hs_word(vm, thread) + 8 * slot);
        for (hs_address at = code; at <= code + 8; at++)
            if (hs_vm_read(vm, at, 3) == 0x058d48 &&
                read_name(vm, at + 7 + (uint64_t)hs_sign_extend(hs_vm_read(vm, at + 3, 4), 4),
                          name) &&
                hs_after(name, "VM Periodic"))
                return true;
    }
    return false;
}

/* NULL unless the thread is one of the VM's own. */
static const char *vm_name(hs_vm *vm, const hs_os_thread *os, hs_address address,
                           char name[NAME_SIZE])
{
    if (address && (read_name(vm, hs_get(vm, address, vm->layout.thread_name), name) ||
                    read_constant_name(vm, address, name)))
        return name;
    /* Without a record to go by, the system's name for it has to do. */
    static const char *const prefixes[] = {
        "VM ",     "GC Thread", "G1 ", "ParGC ", "CMS ",    "Shenandoah", "ZWorker",
        "ZDriver", "ZDirector", "ZUn", "ZStat",  "XWorker", "XDriver",    "RuntimeWorker"};
    for (size_t i = 0; i < HS_COUNT(prefixes); i++)
        if (hs_after(os->name, prefixes[i]))
            return os->name;
    return NULL;
}

static void add_thread(hs_reader *reader, const hs_os_thread *os, bool wants_all, hs_threads *found)
{
    char text[NAME_SIZE];
    hs_address address = find_vm_thread(reader->vm, os);
    const char *name = vm_name(reader->vm, os, address, text);
    hs_thread *model = name || wants_all ? hs_new_thread(reader->results) : NULL;
    if (!model || !HS_PUSH(&reader->scratch, *found, model))
        return;
    model->name = hs_arena_string(reader->results, name          ? name
                                                   : os->name[0] ? os->name
                                                                 : "native thread");
    model->end = HS_END_NOT_JAVA;
    hs_describe_os_thread(reader->vm, name ? address : 0, os, model);
}

hs_threads hs_read_other_threads(hs_reader *reader, const hs_java_threads *java, bool wants_all)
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
