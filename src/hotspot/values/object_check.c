#include "hotspot/values/object_check.h"

#include "hotspot/heap/heap_parser.h"
#include "hotspot/heap/objects.h"
#include "hotspot/vm/thread_list.h"

typedef struct {
    hs_heap_parser *parser;
    hs_address address;
    bool is_within;
} search;

static const hs_range *range_with(const hs_ranges *ranges, hs_address address)
{
    HS_EACH (range, *ranges)
        if (address >= range->start && address < range->end)
            return range;
    return NULL;
}

bool hs_may_be_object(hs_reader *reader, const hs_java_threads *threads, hs_address address)
{
    hs_ranges used, unused = {0};
    hs_list_tlabs(reader, threads, false, &unused);
    bool is_used = hs_list_heap_ranges(reader, &used) ? range_with(&used, address) != NULL
                                                      : hs_is_allocated(reader, address);
    return is_used && !range_with(&unused, address) &&
           address % hs_object_alignment(reader->vm) == 0 && hs_class_of(reader, address) &&
           (hs_is_collecting(reader->vm) || !hs_is_old_copy(reader, address));
}

static void *want_none(void *context, const hs_class *class)
{
    (void)context, (void)class;
    return NULL;
}

static hs_address parse_up_to_address(void *context, hs_range piece, hs_address limit)
{
    search *state = context;
    hs_address end = piece.end;
    if (piece.start > state->address)
        return 0;
    /* Only a huge object reaches beyond its piece, and that is the first there. */
    piece.end = state->address < end ? state->address : piece.start + 1;
    hs_address reached = hs_visit_objects(state->parser, piece, limit);
    state->is_within = reached > state->address;
    return reached > end ? reached : end;
}

bool hs_is_within_object(hs_reader *reader, const hs_java_threads *threads, hs_address address)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    hs_ranges used, unused = {0};
    search state = {hs_new_heap_parser(reader, &arena, (hs_object_visitor){.wants = want_none},
                                       true, INT64_MAX),
                    address, false};
    hs_list_tlabs(reader, threads, false, &unused);
    if (state.parser && hs_list_heap_ranges(reader, &used))
        hs_visit_pieces(reader, &used, &unused, parse_up_to_address, &state);
    return state.is_within;
}

hs_address hs_recolour_address(const hs_reader *reader, hs_address address)
{
    const hs_z_state *z = &reader->heap.z;
    bool is_coloured = (z->kind == HS_Z_SINGLE || z->kind == HS_Z_PAGED) && address & z->bad_mask;
    return is_coloured ? (address & z->offset_mask) | z->good_mask : address;
}
