#include "hotspot/meta/classes.h"

#include "base/text.h"
#include "hotspot/meta/symbol_text.h"
#include "hotspot/vm/mark_word.h"

#include <inttypes.h>

#define ANCESTOR_LIMIT 1000
#define CLASS_LIMIT ((size_t)4 << 20)
#define SIBLING_LIMIT 65536
#define PRIMARY_SUPERS_REACH 256 /* Klass::_primary_supers ends within this many bytes */
#define FIRST_RELEASE_WITH_HIDDEN_CLASSES 15
#define LAST_RELEASE_WITH_HASH_SUFFIX 10

/* klass.hpp: _super_check_offset is the place in a Klass where a subtype check looks for it. That
 * is either its own slot among its primary supertypes, or the cache of secondary ones. */
static bool looks_like_klass(hs_reader *reader, hs_address address)
{
    uint64_t check = hs_get(reader->vm, address, reader->layout->klass_super_check_offset);
    return address % 8 == 0 && (check == reader->layout->klass_secondary_super_cache.at ||
                                (check > 0 && check < PRIMARY_SUPERS_REACH &&
                                 hs_word(reader->vm, address + check) == address));
}

/* The identity hash of the class's mirror, or 0 if it has none yet. Up to JDK 10 that takes nothing
 * of the heap's format: the VM's own pointer to the mirror is a plain and current address. */
static uint64_t hash_of_mirror(hs_vm *vm, hs_address klass)
{
    hs_address mirror = hs_get(vm, klass, vm->layout.klass_java_mirror);
    if (mirror && vm->layout.klass_java_mirror.is_handle)
        mirror = hs_word(vm, mirror);
    uint64_t mark = hs_word(vm, mirror);
    if (hs_state_of_mark(mark) == HS_MARK_MONITOR)
        mark = hs_get(vm, hs_pointer_in_mark(mark), vm->layout.monitor_header);
    else if (hs_state_of_mark(mark) == HS_MARK_LOCKED)
        mark = hs_word(vm, hs_pointer_in_mark(mark));
    return hs_mark_is_neutral(mark) ? mark >> (vm->layout.mark_hash_shift & 63) & HS_MARK_HASH_MASK
                                    : 0;
}

/* klass.cpp, external_name: lambdas and their like have a suffix that makes their name unique. A
 * hidden class has it in its Symbol, after a plus sign. An anonymous one gets it when printed. */
static const char *add_suffix(hs_reader *reader, const hs_class *class, char *name)
{
    hs_vm *vm = reader->vm;
    char *plus = strrchr(name, '+');
    const char *digits =
        plus && vm->release >= FIRST_RELEASE_WITH_HIDDEN_CLASSES ? hs_after(plus, "+0x") : NULL;
    if (digits && !digits[strspn(digits, "0123456789abcdef;")])
        *plus = '/';
    if (class->layout_helper <= 0 ||
        !(hs_get(vm, class->address, reader->layout->klass_misc_flags) &
          reader->layout->klass_misc_is_anonymous))
        return name;
    if (vm->release > LAST_RELEASE_WITH_HASH_SUFFIX)
        return hs_arena_format(reader->results, "%s/0x%016" PRIx64, name, class->address);
    /* The VM makes up the hash when it first prints the name. Until then there is none. */
    uint64_t hash = hash_of_mirror(vm, class->address);
    return hash ? hs_arena_format(reader->results, "%s/%" PRIu64, name, hash) : name;
}

const hs_class *hs_class_at(hs_reader *reader, hs_address address)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    hs_class *class = hs_map_get(&reader->classes, address);
    if (class || !address || !looks_like_klass(reader, address))
        return class;
    char *name = hs_symbol_text(reader, hs_get(reader->vm, address, reader->layout->klass_name));
    if (!name || !(class = HS_NEW(&reader->scratch, hs_class)))
        return NULL;
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    class->address = address;
    class->layout_helper =
        (int32_t)hs_get(reader->vm, address, reader->layout->klass_layout_helper);
    class->name = add_suffix(reader, class, name);
    return hs_map_put(&reader->scratch, &reader->classes, address, class);
}

const hs_class *hs_superclass(hs_reader *reader, const hs_class *class)
{
    return hs_class_at(reader, hs_get(reader->vm, class->address, reader->layout->klass_super));
}

const hs_class *hs_ancestor_named(hs_reader *reader, const hs_class *class, const char *name)
{
    for (int i = 0; class && i < ANCESTOR_LIMIT; i++, class = hs_superclass(reader, class))
        if (hs_equal(class->name, name))
            return class;
    return NULL;
}

const hs_class *hs_subclass_named(hs_reader *reader, const hs_class *class, const char *name)
{
    hs_vm *vm = reader->vm;
    if (reader->layout->class_tree.missing)
        return NULL;
    hs_address next = class ? hs_get(vm, class->address, reader->layout->class_tree.subklass) : 0;
    for (size_t i = 0; i < SIBLING_LIMIT && (class = hs_class_at(reader, next)); i++) {
        if (hs_equal(class->name, name))
            return class;
        next = hs_get(vm, next, reader->layout->class_tree.next_sibling);
    }
    return NULL;
}

/* A class that has just been loaded comes first among its siblings. If its page was cached before
 * that, it seems to have none. */
static hs_address next_sibling(hs_reader *reader, const hs_class *class)
{
    hs_target *target = reader->vm->memory.target;
    hs_field link = reader->layout->class_tree.next_sibling;
    hs_address next = hs_get(reader->vm, class->address, link);
    if (!next && target->is_live &&
        !hs_target_read(target, class->address + link.at, &next, sizeof next))
        return 0;
    return next;
}

/* The same can make it seem to be no class. */
static const hs_class *linked_class(hs_reader *reader, hs_address address)
{
    hs_memory *memory = &reader->vm->memory;
    const hs_class *class = hs_class_at(reader, address);
    if (class || !address || !memory->target->is_live || memory->is_sealed)
        return class;
    hs_memory_forget(memory);
    return hs_class_at(reader, address);
}

/* Each class links to its first subclass and to its next sibling, all under Object. */
void hs_visit_classes(hs_reader *reader, hs_class_visitor *visit, void *context)
{
    hs_vm *vm = reader->vm;
    if (!hs_require(reader, reader->layout->class_tree.missing,
                    "the loaded classes cannot be listed"))
        return;
    const hs_class *class =
        hs_ancestor_named(reader, hs_class_at(reader, hs_static(vm, reader->layout->system_klass)),
                          "java.lang.Object");
    for (size_t i = 0; !class && i < reader->classes.capacity; i++)
        class = hs_ancestor_named(reader, reader->classes.slots[i].value, "java.lang.Object");
    HS_LIST(const hs_class *) waiting = {0};
    for (size_t visited = 0; class && visited < CLASS_LIMIT && visit(context, class); visited++) {
        hs_address links[] = {next_sibling(reader, class),
                              hs_get(vm, class->address, reader->layout->class_tree.subklass)};
        for (size_t i = 0; i < HS_COUNT(links); i++) {
            const hs_class *next = linked_class(reader, links[i]);
            if (next)
                HS_PUSH(&reader->scratch, waiting, next);
        }
        class = waiting.count ? waiting.items[--waiting.count] : NULL;
    }
}
