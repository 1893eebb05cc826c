#include "hotspot/code/oop_maps.h"

#include "hotspot/vm/compressed_stream.h"

#define OOP_MAP_LIMIT ((uint64_t)1 << 20)
#define OOP_MAP_ENTRY_LIMIT 4096
#define PAIR_SIZE 8 /* of an ImmutableOopMapPair: two ints */

typedef struct {
    hs_address pc, map;
} oop_map_item;

static uint64_t count_oop_maps(hs_reader *reader, hs_address set)
{
    uint64_t count = set ? hs_get(reader->vm, set, reader->layout->oop_map_set_count) : 0;
    return count < OOP_MAP_LIMIT ? count : 0;
}

/* JDK 8 has an array of pointers to maps; later ones have pairs of a pc and an offset. */
static oop_map_item oop_map_at(hs_reader *reader, const hs_code_blob *blob, hs_address set,
                               uint64_t index)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    if (!layout->oop_map_offset.exists) {
        hs_address map = hs_word(vm, hs_get(vm, set, layout->oop_map_set_items) + 8 * index);
        return (oop_map_item){blob->code + hs_get(vm, map, layout->oop_map_pc), map};
    }
    hs_address pairs = set + layout->oop_map_set_size, pair = pairs + PAIR_SIZE * index;
    return (oop_map_item){blob->code + hs_get(vm, pair, layout->oop_map_pc),
                          pairs + PAIR_SIZE * count_oop_maps(reader, set) +
                              hs_get(vm, pair, layout->oop_map_offset)};
}

static hs_address find_oop_map(hs_reader *reader, const hs_code_blob *blob, hs_address pc)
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

bool hs_has_oop_map(hs_reader *reader, const hs_code_blob *blob, hs_address pc)
{
    return find_oop_map(reader, blob, pc);
}

typedef struct {
    hs_stream stream;
    uint64_t left;
    /* Of the last entry. */
    uint64_t type, place, saved_register;
    int64_t offset; /* in bytes from the frame's sp; negative for a register */
} map_entries;

static map_entries open_map(hs_reader *reader, hs_address map)
{
    const hs_layout *layout = reader->layout;
    uint64_t count = map ? hs_get(reader->vm, map, layout->oop_map_count) : 0;
    hs_address data = !map || layout->oop_map_offset.exists
                          ? map + layout->oop_map_size
                          : hs_get(reader->vm, map, layout->oop_map_data);
    return (map_entries){{reader->vm, data},
                         .left = count < OOP_MAP_ENTRY_LIMIT ? count : OOP_MAP_ENTRY_LIMIT};
}

static bool next_entry(hs_reader *reader, map_entries *at)
{
    const hs_layout *layout = reader->layout;
    if (!at->left)
        return false;
    unsigned shift = layout->oop_map_register_shift & 31;
    uint64_t entry = hs_stream_number(&at->stream);
    at->left--;
    at->type = entry & ((UINT64_C(1) << shift) - 1);
    at->place = entry >> shift;
    at->offset = HS_STACK_SLOT_SIZE *
                 (int64_t)(int32_t)(at->place - hs_static(reader->vm, layout->vm_reg_stack0));
    bool names_register =
        at->type == layout->oop_map_callee_saved || at->type == layout->oop_map_derived;
    at->saved_register = names_register ? hs_stream_number(&at->stream) : 0;
    return true;
}

/* The lowest slot of the frame, in bytes from its sp, that `map` gives that type; or -1. For the
 * type callee-saved, only the slot of `vm_register` counts. */
static int64_t find_slot(hs_reader *reader, hs_address map, uint64_t wanted_type,
                         uint64_t vm_register)
{
    int64_t lowest = -1;
    for (map_entries at = open_map(reader, map); next_entry(reader, &at);)
        if (at.type == wanted_type && at.saved_register == vm_register && at.offset >= 0 &&
            (lowest < 0 || at.offset < lowest))
            lowest = at.offset;
    return lowest;
}

void hs_list_oop_places(hs_reader *reader, const hs_code_blob *blob, hs_address pc,
                        hs_scope_values *places)
{
    places->count = 0;
    for (map_entries at = open_map(reader, find_oop_map(reader, blob, pc));
         next_entry(reader, &at);) {
        bool is_narrow = at.type == reader->layout->oop_map_narrow_oop;
        if (is_narrow || at.type == reader->layout->oop_map_oop)
            HS_PUSH(
                &reader->scratch, *places,
                (hs_scope_value){.kind = at.offset < 0 ? HS_SCOPE_IN_REGISTER : HS_SCOPE_IN_FRAME,
                                 .is_oop = true,
                                 .is_narrow = is_narrow,
                                 .at = at.offset < 0 ? at.place : (uint64_t)at.offset});
    }
}

int64_t hs_saved_register_offset(hs_reader *reader, const hs_code_blob *stub, hs_address pc,
                                 uint64_t vm_register)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    return find_slot(reader, find_oop_map(reader, stub, pc), reader->layout->oop_map_callee_saved,
                     vm_register);
}

/* SharedRuntime::generate_native_wrapper: the wrapper stores the references among its register
 * arguments in their order, below any other, so that it can pass their addresses as handles. */
int64_t hs_native_receiver_offset(hs_reader *reader, const hs_code_blob *wrapper)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    hs_address set = hs_get(reader->vm, wrapper->address, reader->layout->blob_oop_maps);
    hs_address map = count_oop_maps(reader, set) ? oop_map_at(reader, wrapper, set, 0).map : 0;
    return find_slot(reader, map, reader->layout->oop_map_oop, 0);
}
