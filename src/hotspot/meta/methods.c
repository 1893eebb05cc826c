#include "hotspot/meta/methods.h"

#include "base/text.h"
#include "hotspot/heap/objects.h"
#include "hotspot/vm/compressed_stream.h"

#define ACCESS_STATIC 0x8
#define ACCESS_SYNCHRONIZED 0x20
#define ACCESS_NATIVE 0x100
#define LINE_ENTRY_LIMIT 65536
#define LINE_ESCAPE 0xff
#define CONTINUATION_METHOD_LIMIT 256

typedef struct {
    const char *name, *version;
} module;

/* The VM's own record of a module is not exported, but the Java one says the same. */
static module module_of(hs_reader *reader, const hs_class *class)
{
    static const hs_java_field of_class = HS_OPTIONAL_FIELD("java.lang.Class", "module"),
                               name = HS_FIELD("java.lang.Module", "name"),
                               descriptor = HS_FIELD("java.lang.Module", "descriptor"),
                               version = HS_FIELD("java.lang.module.ModuleDescriptor", "version"),
                               text =
                                   HS_FIELD("java.lang.module.ModuleDescriptor$Version", "version");
    if (reader->vm->release == 8)
        return (module){0};
    hs_address object = hs_reference_field(reader, hs_mirror_of(reader, class), &of_class);
    module *found = hs_map_get(&reader->modules, object);
    if (found)
        return *found;
    if (!(found = hs_map_put(&reader->scratch, &reader->modules, object,
                             HS_NEW(&reader->scratch, module))))
        return (module){0};
    reader->unresolved += !hs_field_slot(reader, object, &name);
    found->name = hs_java_string(reader, hs_reference_field(reader, object, &name));
    hs_address parsed =
        hs_reference_field(reader, hs_reference_field(reader, object, &descriptor), &version);
    if (found->name)
        found->version = hs_java_string(reader, hs_reference_field(reader, parsed, &text));
    return *found;
}

static const char *source_file(hs_reader *reader, hs_address pool, const hs_class *holder)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    if (vm->unlisted.hides_redefined_source &&
        pool != hs_get(vm, holder->address, layout->klass_constants))
        return NULL;
    if (!hs_require(reader, layout->source_file.missing, "frames lack their files and lines"))
        return NULL;
    hs_field index = layout->source_file.name_index;
    if (layout->source_file.in_constant_pool.exists)
        return hs_symbol_text(reader, hs_pool_symbol(reader, pool, hs_get(vm, pool, index)));
    /* This index is into the class's current pool, which a redefined method does not share. */
    return hs_symbol_text(
        reader, hs_pool_symbol(reader, hs_get(vm, holder->address, layout->klass_constants),
                               hs_get(vm, holder->address, index)));
}

static bool is_named(const hs_routine *routine, const char *class_name, const char *prefix)
{
    return routine->is_native_method && hs_after(routine->name, prefix) &&
           hs_equal(routine->class_name, class_name);
}

/* The word that has the bit for @Hidden. JDK 21 moved it from the Method to the ConstMethod. */
static uint64_t flags_of(hs_vm *vm, hs_address method)
{
    const hs_layout *layout = &vm->layout;
    return layout->method_flags.exists ? hs_get(vm, method, layout->method_flags)
                                       : hs_get(vm, hs_get(vm, method, layout->method_const_method),
                                                layout->const_method_flags);
}

void hs_learn_hidden_flag(hs_reader *reader, hs_address continuation_klass)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    uint64_t bit = layout->method_hidden;
    hs_address methods = hs_get(vm, continuation_klass, layout->klass_methods);
    uint64_t count = hs_get(vm, methods, layout->array_length);
    size_t right = 0;
    for (uint64_t i = 0; i < count && i < CONTINUATION_METHOD_LIMIT; i++) {
        hs_address address = hs_word(vm, methods + layout->array_methods.at + 8 * i);
        const hs_method *method = hs_method_at(reader, address);
        const char *name = method ? method->routine->name : "";
        bool has_bit = flags_of(vm, address) & bit;
        right += has_bit ? hs_equal(name, "enter0") : hs_equal(name, "isDone");
    }
    vm->unlisted.hidden_method = right == 2 ? bit : 0;
    reader->methods = reader->blobs = (hs_map){0};
    reader->compiled_sites = reader->interpreted_sites = (hs_map){0};
}

const hs_method *hs_method_at(hs_reader *reader, hs_address address)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    hs_method *method = hs_map_get(&reader->methods, address);
    if (method || !address || address % 8)
        return method;
    hs_address body = hs_get(vm, address, layout->method_const_method);
    hs_address pool = hs_get(vm, body, layout->const_method_constants);
    const hs_class *holder = hs_class_at(reader, hs_get(vm, pool, layout->constant_pool_holder));
    const char *name =
        holder ? hs_symbol_text(reader,
                                hs_pool_symbol(reader, pool,
                                               hs_get(vm, body, layout->const_method_name_index)))
               : NULL;
    hs_routine *routine = name ? HS_NEW(reader->results, hs_routine) : NULL;
    if (!routine || !(method = HS_NEW(&reader->scratch, hs_method)))
        return NULL;

    uint64_t access = hs_get(vm, address, layout->method_access_flags);
    module home = module_of(reader, holder);
    *routine =
        (hs_routine){.class_name = holder->name,
                     .name = name,
                     .file = access & ACCESS_NATIVE ? NULL : source_file(reader, pool, holder),
                     .module = home.name,
                     .module_version = home.version,
                     .is_native_method = access & ACCESS_NATIVE};
    *method = (hs_method){
        .routine = routine,
        .address = address,
        .code = body + layout->const_method_size,
        .code_size = hs_get(vm, body, layout->const_method_code_size),
        .has_lines = hs_get(vm, body, layout->const_method_flags) & layout->has_linenumber_table,
        .holder = holder,
        .is_static = access & ACCESS_STATIC,
        .is_synchronized = access & ACCESS_SYNCHRONIZED,
        .is_hidden = flags_of(vm, address) & vm->unlisted.hidden_method ||
                     is_named(routine, "jdk.internal.vm.Continuation", ""),
        .is_yield = is_named(routine, "jdk.internal.vm.Continuation", "doYield"),
        .is_object_wait = is_named(routine, "java.lang.Object", "wait"),
        .is_continuation_entry = is_named(routine, "jdk.internal.vm.Continuation", "enterSpecial"),
    };
    return hs_map_put(&reader->scratch, &reader->methods, address, method);
}

int32_t hs_line_at(hs_reader *reader, const hs_method *method, int64_t bci)
{
    bci = bci < 0 ? 0 : bci; /* the entry of a synchronized method */
    if (!method->has_lines || !method->routine->file || (uint64_t)bci >= method->code_size)
        return HS_UNKNOWN;
    /* The table follows the bytecodes, as steps of bci and line, in no particular order. */
    hs_stream table = {reader->vm, method->code + method->code_size};
    int64_t at = 0, line = 0, best_at = 0, best_line = HS_UNKNOWN;
    uint8_t step;
    for (int i = 0; i < LINE_ENTRY_LIMIT && (step = hs_stream_byte(&table)); i++) {
        at += step == LINE_ESCAPE ? hs_stream_signed(&table) : step >> 3;
        line += step == LINE_ESCAPE ? hs_stream_signed(&table) : step & 7;
        if (at == bci)
            return (int32_t)line;
        if (at < bci && at >= best_at) {
            best_at = at;
            best_line = line;
        }
    }
    return (int32_t)best_line;
}
