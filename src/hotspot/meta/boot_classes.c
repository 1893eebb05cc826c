/* No table leads from a name to a class, so the boot loader's are gone through, once. Most of the
 * time would go to reading their names. Those that are wanted have no instance fields, and so the
 * layout helper of System, which rules out nine in ten. */
#include "hotspot/meta/boot_classes.h"

#define CLASS_LIMIT 200000

static bool remember(void *context, const hs_class *class)
{
    hs_vm *vm = context;
    if (class)
        hs_map_put(&vm->arena, &vm->boot_classes, hs_hash_text(HS_HASH_START, class->name),
                   hs_arena_copy(&vm->arena, &class->address, 1, sizeof class->address));
    return true;
}

static void list_boot_classes(hs_reader *reader)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->loader_classes;
    if (rows->missing) {
        hs_visit_classes(reader, remember, vm);
        return;
    }
    hs_field helper = reader->layout->klass_layout_helper;
    hs_address system = hs_static(vm, reader->layout->system_klass);
    hs_address klass = hs_get(vm, hs_get(vm, system, rows->loader_data), rows->first);
    uint64_t without_fields = hs_get(vm, system, helper);
    for (int i = 0; klass && i < CLASS_LIMIT; i++, klass = hs_get(vm, klass, rows->next))
        if (hs_get(vm, klass, helper) == without_fields)
            remember(vm, hs_class_at(reader, klass));
}

const hs_class *hs_boot_class(hs_reader *reader, const char *name)
{
    hs_vm *vm = reader->vm;
    if (!vm->boot_classes.count)
        list_boot_classes(reader);
    const hs_address *klass = hs_map_get(&vm->boot_classes, hs_hash_text(HS_HASH_START, name));
    return hs_class_at(reader, klass ? *klass : 0);
}
