#include "hotspot/meta/boot_classes.h"

#include "base/text.h"
#include "hotspot/meta/symbol_text.h"

#define CLASS_LIMIT 200000

typedef struct {
    hs_reader *reader;
    const char *name;
    hs_address found;
} search;

static bool is_not_sought(void *context, const hs_class *class)
{
    search *state = context;
    if (hs_equal(class->name, state->name))
        state->found = class->address;
    return !state->found;
}

/* An application may have a hundred times as many classes as the boot loader's own list. */
static hs_address search_boot_loader(hs_reader *reader, const char *name)
{
    hs_vm *vm = reader->vm;
    __auto_type rows = &reader->layout->loader_classes;
    char internal[HS_SYMBOL_COMPARISON_LIMIT + 1] = "";
    for (size_t i = 0; name[i] && i < HS_SYMBOL_COMPARISON_LIMIT; i++)
        internal[i] = (char)(name[i] == '.' ? '/' : name[i]);
    hs_address loader = hs_get(vm, hs_static(vm, reader->layout->system_klass), rows->loader_data);
    hs_address klass = hs_get(vm, loader, rows->first);
    for (int i = 0; klass && i < CLASS_LIMIT; i++, klass = hs_get(vm, klass, rows->next))
        if (hs_symbol_equals(reader, hs_get(vm, klass, reader->layout->klass_name), internal))
            return klass;
    return 0;
}

static hs_address find_boot_class(hs_reader *reader, const char *name)
{
    if (!reader->layout->loader_classes.missing)
        return search_boot_loader(reader, name);
    search state = {.reader = reader, .name = name};
    hs_visit_classes(reader, is_not_sought, &state);
    return state.found;
}

const hs_class *hs_boot_class(hs_reader *reader, const char *name)
{
    hs_vm *vm = reader->vm;
    uint64_t key = hs_hash_text(HS_HASH_START, name);
    const hs_address *known = hs_map_get(&vm->boot_classes, key);
    hs_address klass = known ? *known : find_boot_class(reader, name);
    if (klass && !known)
        hs_map_put(&vm->arena, &vm->boot_classes, key,
                   hs_arena_copy(&vm->arena, &klass, 1, sizeof klass));
    return hs_class_at(reader, klass);
}
