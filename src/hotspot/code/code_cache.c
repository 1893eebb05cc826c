#include "hotspot/code/code_cache.h"

#include "base/text.h"

#define FREE_SEGMENT 0xff /* heap.hpp, free_sentinel */
#define HOP_LIMIT 100000
#define FRAME_WORD_LIMIT ((uint64_t)1 << 20)

static void add_code_heap(hs_reader *reader, hs_address heap)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    reader->code_heaps[reader->code_heap_count++] = (hs_code_heap){
        .address = heap,
        .low = hs_get(vm, heap + layout->code_heap_memory.at, layout->space_low),
        .high = hs_get(vm, heap + layout->code_heap_memory.at, layout->space_high),
        .segment_map = hs_get(vm, heap + layout->code_heap_segmap.at, layout->space_low),
        .shift = hs_get(vm, heap, layout->code_heap_log2_segment_size) & 31,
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
    hs_require(reader, layout->missing_for_compiled_code, "stacks may end at a compiled frame");
    if (layout->code_heap.exists) {
        add_code_heap(reader, hs_static(vm, layout->code_heap));
        return;
    }
    hs_address heaps = hs_static(vm, layout->code_heaps);
    uint64_t count = hs_get(vm, heaps, layout->growable_array_length);
    for (uint64_t i = 0; i < count && i < HS_CODE_HEAP_LIMIT; i++)
        add_code_heap(reader, hs_word(vm, hs_get(vm, heaps, layout->growable_array_data) + 8 * i));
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

/* A CodeHeap is cut into segments, and has a byte for each in its segment map. That says how far
 * back to go towards the start of the HeapBlock, whose header the CodeBlob follows. */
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

/* From release to release, the same part of a blob is given by a pointer or by an offset. */
static hs_address part_of(hs_vm *vm, hs_address blob, hs_field field, hs_address base)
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
                          ? part_of(vm, nmethod, layout->blob_data, nmethod)
                          : nmethod;
    return part_of(vm, nmethod, layout->nmethod_metadata, base);
}

static bool read_nmethod(hs_reader *reader, hs_code_blob *blob)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    hs_address self = blob->address;
    hs_address data = layout->nmethod_immutable_data.exists
                          ? hs_get(vm, self, layout->nmethod_immutable_data)
                          : self;
    blob->is_osr = (int32_t)hs_get(vm, self, layout->nmethod_entry_bci) >= 0;
    blob->stubs = part_of(vm, self, layout->nmethod_stubs, self);
    blob->exception_handler = part_of(vm, self, layout->nmethod_exception_handler, self);
    blob->deopt_handlers[0] = part_of(vm, self, layout->nmethod_deopt_handler, self);
    blob->deopt_handlers[1] = part_of(vm, self, layout->nmethod_deopt_mh_handler, self);
    blob->pc_descs = part_of(vm, self, layout->nmethod_pc_descs, data);
    blob->pc_descs_end = part_of(vm, self, layout->nmethod_pc_descs_end, data);
    blob->scopes_data = part_of(vm, self, layout->nmethod_scopes, data);
    blob->oops = part_of(vm, self, layout->nmethod_oops, self);
    blob->metadata = find_metadata(vm, self);
    blob->original_pc_offset = hs_get(vm, self, layout->nmethod_orig_pc_offset);
    blob->method = hs_method_at(reader, hs_get(vm, self, layout->nmethod_method));
    return blob->method && blob->pc_descs <= blob->pc_descs_end;
}

static hs_code_blob *read_blob(hs_reader *reader, hs_address address)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    hs_code_blob *blob = HS_NEW(&reader->scratch, hs_code_blob);
    if (!blob)
        return NULL;
    uint64_t words = hs_get(vm, address, layout->blob_frame_size);
    blob->address = address;
    blob->end = address + hs_get(vm, address, layout->blob_size);
    blob->code = part_of(vm, address, layout->blob_code, address);
    blob->frame_complete = blob->code + hs_get(vm, address, layout->blob_frame_complete);
    blob->frame_size = words < FRAME_WORD_LIMIT ? 8 * words : 0;
    hs_memory_string(&vm->memory, hs_get(vm, address, layout->blob_name), blob->name,
                     sizeof blob->name);
    bool is_nmethod = hs_equal(blob->name, "nmethod") || hs_equal(blob->name, "native nmethod") ||
                      hs_get(vm, address, layout->blob_kind) == layout->blob_kind_nmethod;
    return !is_nmethod || read_nmethod(reader, blob) ? blob : NULL;
}

const hs_code_blob *hs_code_blob_at(hs_reader *reader, hs_address pc)
{
    hs_address address = find_blob(reader, pc);
    if (!address)
        return NULL;
    const hs_code_blob *blob = hs_map_get(&reader->blobs, address);
    if (!blob)
        blob = hs_map_put(&reader->scratch, &reader->blobs, address, read_blob(reader, address));
    return blob && pc >= blob->code && pc <= blob->end ? blob : NULL;
}
