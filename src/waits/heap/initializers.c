/* A class that is being initialized names the thread that does so, also while that thread is still
 * at its supertypes, and has no frame of it. */
#include "waits/heap/awaited_objects.h"
#include "waits/heap/holders.h"

#include "analysis/activity.h"
#include "hotspot/heap/monitors.h"

#define THREAD_SIZE_LIMIT 8192
#define MIRROR_FIELDS_SIZE 160 /* those of java.lang.Class itself end before that */

typedef struct {
    hs_reader *reader;
    hs_addresses klasses;
} class_list;

static bool note_if_initializing(void *context, const hs_class *class)
{
    class_list *list = context;
    __auto_type rows = &list->reader->layout->class_state;
    if (class->layout_helper >= 0 &&
        hs_vm_read(list->reader->vm, class->address + rows->init_state.at, 1) ==
            rows->being_initialized)
        HS_PUSH(&list->reader->scratch, list->klasses, class->address);
    return true;
}

/* javaThread.hpp has _class_to_be_initialized, which is not listed. Releases without it wait on the
 * init_lock that the VM injects into the mirror. */
static bool awaits(hs_reader *reader, hs_address thread, const hs_class *class)
{
    hs_vm *vm = reader->vm;
    for (uint64_t at = 8; at < vm->layout.java_thread_size && at < THREAD_SIZE_LIMIT; at += 8)
        if (hs_word(vm, thread + at) == class->address)
            return true;
    hs_address lock =
        hs_monitor_object(reader, hs_get(vm, thread, vm->layout.thread_waiting_monitor));
    hs_address mirror = hs_mirror_of(reader, class);
    for (uint64_t at = 8; lock && at < MIRROR_FIELDS_SIZE;
         at += reader->heap.compressed_oops ? 4 : 8)
        if (hs_load_oop(reader, mirror + at) == lock)
            return true;
    return false;
}

static void find_class(hs_heap_look *look, const hs_addresses *klasses, hs_seen_thread *seen)
{
    hs_reader *reader = look->reader;
    HS_EACH (klass, *klasses) {
        const hs_class *class = hs_class_at(reader, *klass);
        hs_address initializer =
            hs_get(reader->vm, *klass, reader->layout->class_state.init_thread);
        hs_awaited *entry =
            initializer != seen->java_thread && awaits(reader, seen->java_thread, class)
                ? hs_awaited_entry(look, HS_CLASS, *klass)
                : NULL;
        if (!entry)
            continue;
        seen->resource = entry->resource;
        if (entry->waiters++)
            return;
        entry->resource->name = hs_arena_string(&look->dump->arena, class->name);
        HS_EACH (other, look->seen)
            if (initializer && (*other)->java_thread == initializer)
                hs_add_holder(look, entry->resource, (*other)->thread->number);
        return;
    }
}

void hs_find_initializers(hs_heap_look *look)
{
    class_list list = {.reader = look->reader};
    bool are_listed = look->reader->layout->class_state.missing;
    HS_EACH (item, look->seen) {
        if (!(*item)->java_thread || !(*item)->is_unmoved ||
            !hs_awaits_class(look->dump, (*item)->thread))
            continue;
        if (!are_listed)
            hs_visit_classes(look->reader, note_if_initializing, &list);
        are_listed = true;
        find_class(look, &list.klasses, *item);
    }
}
