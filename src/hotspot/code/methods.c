#include "hotspot/code/methods.h"

#include "base/text.h"
#include "hotspot/heap/modules.h"
#include "hotspot/meta/symbol_text.h"
#include "hotspot/vm/compressed_stream.h"

#define LINE_ENTRY_LIMIT 65536
#define CONTINUATION_METHOD_LIMIT 256

/* method.cpp, CompressedLineNumberReadStream: the table is a run of steps in bci and line, and ends
 * with a zero. A small step is one byte, with the bci in its upper five bits. Any other is an
 * escape byte and two signed numbers. */
enum { LINE_ESCAPE = 0xff, LINE_BCI_SHIFT = 3, LINE_STEP_MASK = 7 };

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
    reader->compiled_sites = reader->interpreted_sites = reader->scope_locals = (hs_map){0};
}

const hs_method *hs_method_at(hs_reader *reader, hs_address address)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    hs_method *method = hs_map_get(&reader->methods, address);
    if (method || !address || address % 8)
        return method;
    hs_address const_method = hs_get(vm, address, layout->method_const_method);
    hs_address pool = hs_get(vm, const_method, layout->const_method_constants);
    const hs_class *holder = hs_class_at(reader, hs_get(vm, pool, layout->constant_pool_holder));
    const char *name =
        holder ? hs_symbol_text(reader, hs_pool_symbol(reader, pool,
                                                       hs_get(vm, const_method,
                                                              layout->const_method_name_index)))
               : NULL;
    hs_routine *routine = name ? HS_NEW(reader->results, hs_routine) : NULL;
    if (!routine || !(method = HS_NEW(&reader->scratch, hs_method)))
        return NULL;

    uint64_t access = hs_get(vm, address, layout->method_access_flags);
    hs_module module = hs_module_of(reader, holder);
    *routine =
        (hs_routine){.class_name = holder->name,
                     .name = name,
                     .file = access & HS_ACC_NATIVE ? NULL : source_file(reader, pool, holder),
                     .module = module.name,
                     .module_version = module.version,
                     .is_native_method = access & HS_ACC_NATIVE};
    *method = (hs_method){
        .routine = routine,
        .address = address,
        .code = const_method + layout->const_method_size,
        .code_size = hs_get(vm, const_method, layout->const_method_code_size),
        .has_lines =
            hs_get(vm, const_method, layout->const_method_flags) & layout->has_linenumber_table,
        .holder = holder,
        .is_static = access & HS_ACC_STATIC,
        .is_synchronized = access & HS_ACC_SYNCHRONIZED,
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
    /* The table follows the bytecodes, which follow the ConstMethod. It is in no particular order.
     */
    hs_stream table = {reader->vm, method->code + method->code_size};
    int64_t at = 0, line = 0, best_at = 0, best_line = HS_UNKNOWN;
    uint64_t faults = reader->vm->memory.faults;
    uint8_t step;
    for (int i = 0; i < LINE_ENTRY_LIMIT && (step = hs_stream_byte(&table)); i++) {
        at += step == LINE_ESCAPE ? hs_stream_signed(&table) : step >> LINE_BCI_SHIFT;
        line += step == LINE_ESCAPE ? hs_stream_signed(&table) : step & LINE_STEP_MASK;
        if (at <= bci && at >= best_at) {
            best_at = at;
            best_line = line;
        }
        if (at == bci)
            break;
    }
    return reader->vm->memory.faults == faults ? (int32_t)best_line : HS_UNKNOWN;
}
