/* A HotSpot VM inside a target: its layout, its flags, and reads of its fields. */
#ifndef HS_HOTSPOT_VM_VM_H
#define HS_HOTSPOT_VM_VM_H

#include "base/cursor.h"
#include "hotspot/vm/unlisted.h"

typedef struct {
    hs_memory memory;
    hs_arena arena;
    hs_layout layout;
    hs_unlisted unlisted;
    hs_map flags;
    hs_map boot_classes;             /* by name; see hs_boot_class */
    const hs_address *vital_symbols; /* once hs_open_vital_sources has searched for them */
    int release;                     /* 8, 11, 17 ... */
    char version[64];
    char name[128]; /* "OpenJDK 64-Bit Server VM", or "" */
} hs_vm;

/* `target` must outlive the VM. Close the VM whatever the outcome. */
hs_error *hs_vm_open(hs_target *target, hs_vm **vm);
void hs_vm_close(hs_vm **vm);
#define HS_AUTO_VM __attribute__((cleanup(hs_vm_close)))

/* Whether the tests have run on a VM of its release and name. */
bool hs_is_tested_vm(const hs_vm *vm);
/* Takes its name and version. */
#define HS_UNTESTED_NOTE                                                                           \
    "this release is untested (%s %s): hotstack reads it by the layout that it publishes, and "    \
    "checks the rest against its memory"

/* The value of a -XX flag of `size` bytes, or `otherwise` if this VM has no such flag. */
uint64_t hs_vm_flag(hs_vm *vm, const char *name, size_t size, uint64_t otherwise);

static inline uint64_t hs_vm_read(hs_vm *vm, hs_address address, size_t size)
{
    return hs_memory_unsigned(&vm->memory, address, size);
}

static inline uint64_t hs_word(hs_vm *vm, hs_address address)
{
    return hs_memory_unsigned(&vm->memory, address, 8);
}

/* A field of the structure at `base`, or 0 if the VM has no such field. A negative value wraps
 * around, so that it can be added to an address. */
static inline uint64_t hs_get(hs_vm *vm, hs_address base, hs_field field)
{
    if (!field.exists)
        return 0;
    uint64_t value = field.size == 8 ? hs_word(vm, base + field.at)
                                     : hs_vm_read(vm, base + field.at, field.size);
    return field.is_signed ? (uint64_t)hs_sign_extend(value, field.size) : value;
}

static inline uint64_t hs_static(hs_vm *vm, hs_field field)
{
    return hs_get(vm, 0, field);
}

/* For a field that is static in some releases, and a member of `base` in others. */
static inline uint64_t hs_static_or_member(hs_vm *vm, hs_address base, hs_field field)
{
    return hs_get(vm, field.is_static ? 0 : base, field);
}

/* The reads above give 0 for what is absent or unreadable, which suits a run of them with one check
 * of the fault count. These two are for a value that is shown: they return false instead, and leave
 * `value` as it was. */
static inline bool hs_try_read(hs_vm *vm, hs_address address, size_t size, uint64_t *value)
{
    uint64_t faults = vm->memory.faults, found = hs_vm_read(vm, address, size);
    if (vm->memory.faults != faults)
        return false;
    *value = found;
    return true;
}

static inline bool hs_try_get(hs_vm *vm, hs_address base, hs_field field, uint64_t *value)
{
    if (!field.exists || !hs_try_read(vm, base + field.at, field.size, value))
        return false;
    if (field.is_signed)
        *value = (uint64_t)hs_sign_extend(*value, field.size);
    return true;
}

#endif
