#include "hotspot/code/code_cache.h"

#include "base/text.h"
#include "hotspot/vm/compressed_stream.h"

#define FREE_SEGMENT 0xff
#define HOP_LIMIT 100000
#define FRAME_WORD_LIMIT ((uint64_t)1 << 20)
#define OOP_MAP_LIMIT ((uint64_t)1 << 20)
#define OOP_MAP_ENTRY_LIMIT 4096

static void add_code_heap(hs_reader *reader, hs_address heap)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    reader->code_heaps[reader->code_heap_count++] = (hs_code_heap){
        .low = hs_get(vm, heap + layout->code_heap_memory.at, layout->space_low),
        .high = hs_get(vm, heap + layout->code_heap_memory.at, layout->space_high),
        .segment_map = hs_get(vm, heap + layout->code_heap_segments.at, layout->space_low),
        .shift = hs_get(vm, heap, layout->code_heap_shift) & 31,
    };
}

void hs_read_code_cache(hs_reader *reader)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    hs_address queue = hs_static(vm, layout->interpreter);
    reader->interpreter_start = hs_get(vm, queue, layout->interpreter_start);
    reader->interpreter_end =
        reader->interpreter_start + hs_get(vm, queue, layout->interpreter_size);
    reader->call_stub_return = hs_static(vm, layout->call_stub_return);
    if (layout->code_heap.exists) {
        add_code_heap(reader, hs_static(vm, layout->code_heap));
        return;
    }
    hs_address heaps = hs_static(vm, layout->code_heaps);
    uint64_t count = hs_get(vm, heaps, layout->growable_length);
    for (uint64_t i = 0; i < count && i < HS_CODE_HEAP_LIMIT; i++)
        add_code_heap(reader, hs_word(vm, hs_get(vm, heaps, layout->growable_items) + 8 * i));
}

static const hs_code_heap *heap_at(const hs_reader *reader, hs_address pc)
{
    for (size_t i = 0; i < reader->code_heap_count; i++)
        if (pc >= reader->code_heaps[i].low && pc < reader->code_heaps[i].high)
            return &reader->code_heaps[i];
    return NULL;
}

bool hs_is_in_code_cache(const hs_reader *reader, hs_address pc)
{
    return heap_at(reader, pc);
}

/* Each byte of the segment map says how far back to go towards the start of its block. */
static hs_address find_blob(hs_reader *reader, hs_address pc)
{
    const hs_code_heap *heap = heap_at(reader, pc);
    if (!heap)
        return 0;
    uint64_t segment = (pc - heap->low) >> heap->shift;
    for (int i = 0; i < HOP_LIMIT; i++) {
        uint64_t hop = hs_vm_read(reader->vm, heap->segment_map + segment, 1);
        if (hop == FREE_SEGMENT || hop > segment)
            break;
        hs_address block = heap->low + (segment << heap->shift);
        if (hop == 0)
            return hs_get(reader->vm, block, reader->layout->block_used)
                       ? block + reader->layout->block_size
                       : 0;
        segment -= hop;
    }
    return 0;
}

/* From release to release, the same place is given by a pointer or by an offset. */
static hs_address place(hs_vm *vm, hs_address blob, hs_field field, hs_address base)
{
    uint64_t value = hs_get(vm, blob, field);
    if (!field.exists || value == UINT64_MAX) /* -1 stands for a part that it lacks */
        return 0;
    return field.size == 8 ? value : base + value;
}

/* nmethod.hpp, metadata_begin(). When the debug information left the blob, in JDK 23, the offset
 * came to count from the data section; in 25 the metadata left too, and follows the relocations. */
static hs_address find_metadata(hs_vm *vm, hs_address nmethod)
{
    const hs_layout *layout = &vm->layout;
    if (layout->blob_mutable_data.exists)
        return hs_get(vm, nmethod, layout->blob_mutable_data) +
               hs_get(vm, nmethod, layout->blob_relocation_size);
    hs_address base = layout->nmethod_immutable_data.exists
                          ? place(vm, nmethod, layout->blob_data, nmethod)
                          : nmethod;
    return place(vm, nmethod, layout->nmethod_metadata, base);
}

static bool read_nmethod(hs_reader *reader, hs_blob *blob)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    hs_address self = blob->address;
    hs_address data = layout->nmethod_immutable_data.exists
                          ? hs_get(vm, self, layout->nmethod_immutable_data)
                          : self;
    blob->is_osr = (int32_t)hs_get(vm, self, layout->nmethod_entry_bci) >= 0;
    blob->stubs = place(vm, self, layout->nmethod_stubs, self);
    blob->exception_handler = place(vm, self, layout->nmethod_exception_handler, self);
    blob->deopt_handlers[0] = place(vm, self, layout->nmethod_deopt_handler, self);
    blob->deopt_handlers[1] = place(vm, self, layout->nmethod_deopt_mh_handler, self);
    blob->records = place(vm, self, layout->nmethod_pc_descs, data);
    blob->records_end = place(vm, self, layout->nmethod_pc_descs_end, data);
    blob->scopes = place(vm, self, layout->nmethod_scopes, data);
    blob->oops = place(vm, self, layout->nmethod_oops, self);
    blob->metadata = find_metadata(vm, self);
    blob->original_pc_offset = hs_get(vm, self, layout->nmethod_original_pc);
    blob->method = hs_method_at(reader, hs_get(vm, self, layout->nmethod_method));
    return blob->method && blob->records <= blob->records_end;
}

static hs_blob *read_blob(hs_reader *reader, hs_address address)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    hs_blob *blob = HS_NEW(&reader->scratch, hs_blob);
    if (!blob)
        return NULL;
    uint64_t words = hs_get(vm, address, layout->blob_frame_size);
    blob->address = address;
    blob->end = address + hs_get(vm, address, layout->blob_size);
    blob->code = place(vm, address, layout->blob_code, address);
    blob->frame_complete = blob->code + hs_get(vm, address, layout->blob_frame_complete);
    blob->frame_size = words < FRAME_WORD_LIMIT ? 8 * words : 0;
    hs_memory_string(&vm->memory, hs_get(vm, address, layout->blob_name), blob->name,
                     sizeof blob->name);
    bool is_nmethod = hs_equal(blob->name, "nmethod") || hs_equal(blob->name, "native nmethod") ||
                      hs_get(vm, address, layout->blob_kind) == layout->blob_kind_nmethod;
    return !is_nmethod || read_nmethod(reader, blob) ? blob : NULL;
}

const hs_blob *hs_blob_at(hs_reader *reader, hs_address pc)
{
    hs_address address = find_blob(reader, pc);
    if (!address)
        return NULL;
    const hs_blob *blob = hs_map_get(&reader->blobs, address);
    if (!blob)
        blob = hs_map_put(&reader->scratch, &reader->blobs, address, read_blob(reader, address));
    return blob && pc >= blob->code && pc <= blob->end ? blob : NULL;
}

typedef struct {
    hs_address pc, map;
} oop_map_item;

static uint64_t count_oop_maps(hs_reader *reader, hs_address set)
{
    uint64_t count = set ? hs_get(reader->vm, set, reader->layout->oop_map_set_count) : 0;
    return count < OOP_MAP_LIMIT ? count : 0;
}

/* JDK 8 has an array of pointers to maps; later ones have pairs of a pc and an offset. */
static oop_map_item oop_map_at(hs_reader *reader, const hs_blob *blob, hs_address set,
                               uint64_t index)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    if (!layout->oop_map_offset.exists) {
        hs_address map = hs_word(vm, hs_get(vm, set, layout->oop_map_set_items) + 8 * index);
        return (oop_map_item){blob->code + hs_get(vm, map, layout->oop_map_pc), map};
    }
    hs_address pairs = set + layout->oop_map_set_size, pair = pairs + 8 * index;
    return (oop_map_item){blob->code + hs_get(vm, pair, layout->oop_map_pc),
                          pairs + 8 * count_oop_maps(reader, set) +
                              hs_get(vm, pair, layout->oop_map_offset)};
}

static hs_address find_oop_map(hs_reader *reader, const hs_blob *blob, hs_address pc)
{
    hs_address set = hs_get(reader->vm, blob->address, reader->layout->blob_oop_maps);
    for (uint64_t low = 0, high = count_oop_maps(reader, set); low < high;) {
        uint64_t middle = (low + high) / 2;
        oop_map_item item = oop_map_at(reader, blob, set, middle);
        if (item.pc == pc)
            return item.map;
        if (item.pc < pc)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

bool hs_has_oop_map(hs_reader *reader, const hs_blob *blob, hs_address pc)
{
    return find_oop_map(reader, blob, pc);
}

/* The lowest slot of the frame, in bytes from its sp, that `map` gives that type; or -1. For the
 * type callee-saved, only the slot of `vm_register` counts. */
static int64_t find_slot(hs_reader *reader, hs_address map, uint64_t wanted_type,
                         uint64_t vm_register)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    if (!map)
        return -1;
    hs_stream entries = {vm, layout->oop_map_offset.exists ? map + layout->oop_map_size
                                                           : hs_get(vm, map, layout->oop_map_data)};
    unsigned shift = layout->oop_map_register_shift & 31;
    uint64_t count = hs_get(vm, map, layout->oop_map_count);
    int64_t lowest = -1;
    for (uint64_t i = 0; i < count && i < OOP_MAP_ENTRY_LIMIT; i++) {
        uint64_t entry = hs_stream_number(&entries), type = entry & ((UINT64_C(1) << shift) - 1);
        bool names_register =
            type == layout->oop_map_callee_saved || type == layout->oop_map_derived;
        if ((names_register && hs_stream_number(&entries) != vm_register) || type != wanted_type)
            continue;
        int64_t offset =
            4 * (int64_t)(int32_t)((entry >> shift) - hs_static(vm, layout->first_stack_register));
        lowest = offset >= 0 && (lowest < 0 || offset < lowest) ? offset : lowest;
    }
    return lowest;
}

int64_t hs_saved_register_offset(hs_reader *reader, const hs_blob *stub, hs_address pc,
                                 uint64_t vm_register)
{
    return find_slot(reader, find_oop_map(reader, stub, pc), reader->layout->oop_map_callee_saved,
                     vm_register);
}

/* sharedRuntime_x86_64.cpp: the wrapper stores the references among its register arguments in their
 * order, below any other, so that it can pass their addresses as handles. */
int64_t hs_native_receiver_offset(hs_reader *reader, const hs_blob *wrapper)
{
    hs_address set = hs_get(reader->vm, wrapper->address, reader->layout->blob_oop_maps);
    hs_address map = count_oop_maps(reader, set) ? oop_map_at(reader, wrapper, set, 0).map : 0;
    return find_slot(reader, map, reader->layout->oop_map_oop, 0);
}
