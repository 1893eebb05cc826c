#include "hotspot/vm/vm.h"

#include "base/text.h"

#include <stdlib.h>

#define FLAG_LIMIT 10000

static uint64_t flag_key(const char *name)
{
    return hs_hash(HS_HASH_START, name, strlen(name));
}

static void index_flags(hs_vm *vm)
{
    const hs_layout *layout = &vm->layout;
    hs_address flag = hs_static(vm, layout->flag_table);
    uint64_t count = hs_static(vm, layout->flag_count);
    count = count < FLAG_LIMIT ? count : FLAG_LIMIT;
    hs_map_reserve(&vm->arena, &vm->flags, (uint32_t)count);
    for (uint64_t i = 0; i < count; i++, flag += layout->flag_size) {
        char name[96];
        hs_memory_string(&vm->memory, hs_get(vm, flag, layout->flag_name), name, sizeof name);
        hs_address *address = HS_NEW(&vm->arena, hs_address);
        if (address && (*address = hs_get(vm, flag, layout->flag_address)))
            hs_map_put(&vm->arena, &vm->flags, flag_key(name), address);
    }
}

uint64_t hs_vm_flag(hs_vm *vm, const char *name, size_t size, uint64_t otherwise)
{
    const hs_address *address = hs_map_get(&vm->flags, flag_key(name));
    return address ? hs_vm_read(vm, *address, size) : otherwise;
}

/* No build of the releases in between could be had. */
bool hs_is_tested_vm(const hs_vm *vm)
{
    int release = vm->release;
    return ((release >= 8 && release <= 11) || release == 17 || (release >= 20 && release <= 27)) &&
           hs_equal(vm->name, "OpenJDK 64-Bit Server VM");
}

/* The description goes on: "NAME (VERSION) for linux-amd64 ..." */
static void read_name(hs_vm *vm)
{
    hs_memory_string(&vm->memory, hs_static(vm, vm->layout.build_description), vm->name,
                     sizeof vm->name);
    char *end = strstr(vm->name, " (");
    *(end ? end : vm->name) = '\0';
}

hs_error *hs_vm_open(hs_target *target, hs_vm **result)
{
    hs_vm *vm = *result = calloc(1, sizeof *vm);
    if (!vm)
        return hs_out_of_memory();
    vm->memory.target = target;
    HS_TRY(hs_layout_read(&vm->memory, &vm->arena, &vm->layout));
    const hs_layout *layout = &vm->layout;
    hs_memory_string(&vm->memory, hs_static(vm, layout->release), vm->version, sizeof vm->version);
    if (layout->missing)
        return hs_fail(HS_ERROR_UNSUPPORTED,
                       "Ask the JVM itself" HS_REMEDY_END_ASK_THE_JVM ", or use a newer hotstack.",
                       "cannot read the JVM (%s) of %s: its tables lack %s", vm->version,
                       target->description, layout->missing);
    /* JDK 8 numbers its VM apart from the JDK, as 25.x. */
    vm->release = layout->security_version.exists ? (int)hs_static(vm, layout->major_version) : 8;
    hs_unlisted_fill(vm->release, &vm->layout, &vm->unlisted);
    /* 8u92 added fast_zputfield. JDK 8 gives its update in place of a minor version. */
    if (vm->release == 8 && hs_after(vm->version, "25.") && strtol(vm->version + 3, NULL, 10) < 92)
        vm->unlisted.fast_aload_0--;
    index_flags(vm);
    read_name(vm);
    return vm->arena.failed ? hs_out_of_memory() : NULL;
}

void hs_vm_close(hs_vm **vm)
{
    if (!*vm)
        return;
    hs_arena_free(&(*vm)->arena);
    hs_memory_free(&(*vm)->memory);
    free(*vm);
    *vm = NULL;
}
