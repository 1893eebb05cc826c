#include "hotspot/census/class_counts.h"

#include "hotspot/census/g1_marks.h"
#include "hotspot/heap/heap_parser.h"

#define PART_SIZE ((uint64_t)4 << 20) /* no more is lost to a page that cannot be read */
#define UNREADABLE_PART_LIMIT 4096

typedef struct {
    hs_reader *reader;
    hs_heap_parser *parser;
    hs_map by_class;
    hs_g1_marks marks;
    hs_address marked_end;
    uint64_t unread_bytes, unread_parts;
} counter;

static void *find_count(void *context, const hs_class *class)
{
    counter *state = context;
    hs_arena *arena = &state->reader->scratch;
    hs_class_count *count = hs_map_get(&state->by_class, class->address);
    if (!count && (count = hs_map_put(arena, &state->by_class, class->address,
                                      HS_NEW(arena, hs_class_count))))
        count->name = class->name;
    return count;
}

static void count_object(void *context, hs_address object, void *wanted, uint64_t size)
{
    const counter *state = context;
    hs_class_count *count = wanted;
    if (object < state->marked_end && !hs_is_marked_by_g1(state->reader->vm, &state->marks, object))
        return;
    count->instances++;
    count->bytes += (int64_t)size;
}

static hs_address count_piece(void *context, hs_range piece, hs_address limit)
{
    counter *state = context;
    hs_address end = piece.end;
    piece.end = end - piece.start > PART_SIZE ? piece.start + PART_SIZE : end;
    state->marked_end = hs_end_of_marked_part(state->reader->vm, &state->marks, &piece);
    hs_address reached = hs_visit_objects(state->parser, piece, limit);
    if (reached)
        return reached;
    if (++state->unread_parts > UNREADABLE_PART_LIMIT)
        piece.end = end;
    state->unread_bytes += piece.end - piece.start;
    return piece.end;
}

bool hs_count_objects(hs_reader *reader, const hs_java_threads *threads, bool is_still,
                      hs_heap_count *count)
{
    hs_ranges used, unused = {0};
    *count = (hs_heap_count){0};
    if (!hs_list_heap_ranges(reader, &used))
        return false;
    hs_list_tlabs(reader, threads, false, &unused);
    counter state = {.reader = reader};
    if (is_still)
        state.marks = hs_find_g1_marks(reader, &used);
    /* Even a heap that moves is parsed past what is no object: a count need not be exact to be of
     * use. */
    hs_object_visitor visitor = {.context = &state, .wants = find_count, .visit = count_object};
    if (!(state.parser = hs_new_heap_parser(reader, &reader->scratch, visitor, true, INT64_MAX)))
        return true;
    hs_visit_pieces(reader, &used, &unused, count_piece, &state);
    count->lost_bytes = state.unread_bytes + hs_lost_bytes(state.parser);
    for (size_t i = 0; i < state.by_class.capacity; i++) {
        const hs_class_count *one = state.by_class.slots[i].value;
        if (one && one->instances && HS_PUSH(&reader->scratch, count->classes, *one))
            count->counted_bytes += (uint64_t)one->bytes;
    }
    return true;
}
