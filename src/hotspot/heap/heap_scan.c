/* Walking the heap from object to object. */
#include "base/clock.h"
#include "base/file.h"
#include "base/sort.h"
#include "base/text.h"
#include "hotspot/heap/heap_search.h"
#include "hotspot/heap/objects.h"

#include <stdlib.h>

#define WINDOW_SIZE ((size_t)128 << 10) /* it stays in the processor's cache */
#define PIECE_SIZE ((uint64_t)4 << 20)
#define FINGERPRINT_SIZE 128
#define HEADER_SIZE 24
#define SHAPE_SLOTS 4096
#define CMS_FREE_MARK 0x81
#define CMS_SIZE_SHIFT 8

typedef struct {
    hs_address klass;
    int32_t layout;
    enum { NO_CLASS, PLAIN, WANTED, MIRROR, STACK_CHUNK, ARRAY } kind;
} shape;

typedef struct {
    hs_reader *reader;
    hs_heap_search *search;
    bool is_still, is_late;
    uint64_t alignment;
    hs_witness witnesses[HS_WITNESS_COUNT]; /* the first objects of the piece's last windows */
    shape shapes[SHAPE_SLOTS];
    uint8_t window[WINDOW_SIZE + HEADER_SIZE];
} scanner;

static shape find_shape(scanner *state, hs_address klass)
{
    const hs_class *class = hs_class_at(state->reader, klass);
    shape found = {.klass = klass, .layout = class ? class->layout : 0};
    if (found.layout)
        found.kind = found.layout < 0                                      ? ARRAY
                     : hs_equal(class->name, "java.lang.Class")            ? MIRROR
                     : hs_equal(class->name, "jdk.internal.vm.StackChunk") ? STACK_CHUNK
                     : hs_ancestor_named(state->reader, class, state->search->class_name) ? WANTED
                                                                                          : PLAIN;
    return found;
}

/* A mirror holds its class's static fields, and a chunk its frames and a bitmap of them. */
static uint64_t varying_size(scanner *state, hs_address object, const shape *kind)
{
    static const hs_java_field size = HS_FIELD("jdk.internal.vm.StackChunk", "size");
    hs_reader *reader = state->reader;
    uint32_t words = 0;
    hs_address slot = kind->kind == MIRROR
                          ? object + hs_static(reader->vm, reader->layout->mirror_oop_size_offset)
                          : hs_field_slot(reader, object, &size);
    hs_target_read(reader->vm->memory.target, slot, &words, sizeof words);
    uint64_t bits = (uint64_t)words << reader->heap.compressed_oops;
    return 8 * (uint64_t)words +
           (kind->kind == MIRROR ? 0 : hs_instance_size(kind->layout) + (bits + 63) / 64 * 8);
}

static uint64_t free_chunk_size(const hs_heap_format *heap, const uint64_t *header)
{
    if (heap->compressed_oops)
        return (header[0] & (CMS_FREE_MARK | 6)) == CMS_FREE_MARK
                   ? 8 * (header[0] >> CMS_SIZE_SHIFT)
                   : 0;
    return header[1] & 1 ? 8 * header[0] : 0;
}

/* The size of the object whose header is at `bytes`, or 0 if there is none. */
static inline uint64_t visit(scanner *state, const hs_heap_format *heap, hs_address object,
                             const uint8_t *bytes, bool has_free_chunks)
{
    uint64_t header[2], size;
    memcpy(header, bytes, sizeof header);
    if (has_free_chunks && (size = free_chunk_size(heap, header)))
        return size;
    hs_address klass = hs_klass_from_header(heap, header[0], header[1]);
    shape *kind = &state->shapes[(klass >> 3 ^ klass >> 12) % SHAPE_SLOTS];
    if (kind->klass != klass)
        *kind = find_shape(state, klass);
    if (kind->kind == ARRAY) {
        uint32_t length;
        memcpy(&length, bytes + heap->length_offset, sizeof length);
        size = hs_array_header_size(kind->layout) +
               ((uint64_t)length << hs_array_element_shift(kind->layout));
    } else {
        size = kind->kind >= MIRROR ? varying_size(state, object, kind)
                                    : hs_instance_size(kind->layout);
        if (kind->kind == WANTED)
            HS_PUSH(&state->search->arena, state->search->found, object);
    }
    size = has_free_chunks && size && size < HEADER_SIZE ? HEADER_SIZE : size;
    return (size + state->alignment - 1) & ~(state->alignment - 1);
}

static void note_witness(scanner *state, hs_address base, size_t window_number)
{
    size_t offset = state->reader->heap.compact_headers ? 4 : 8;
    hs_witness witness = {.address = base + offset};
    memcpy(&witness.word, state->window + offset, sizeof witness.word);
    for (size_t i = 0; i < HS_WITNESS_COUNT; i++)
        if (window_number == 0 || i == window_number % HS_WITNESS_COUNT)
            state->witnesses[i] = witness;
}

/* Returns where the object after the last one starts; or 0 if it gave up. */
static hs_address scan_piece(scanner *state, hs_range piece, hs_address heap_end)
{
    const hs_heap_format heap = state->reader->heap;
    hs_address at = piece.start, previous = 0, retraced = 0;
    bool is_lost = false;
    for (size_t number = 0; at < piece.end; number++) {
        hs_address base = at,
                   limit = piece.end - base < WINDOW_SIZE ? piece.end : base + WINDOW_SIZE;
        size_t wanted = (heap_end - limit < HEADER_SIZE ? heap_end : limit + HEADER_SIZE) - base;
        if ((state->is_late = hs_now() > state->search->deadline))
            return 0;
        if (!hs_target_read(state->reader->vm->memory.target, base, state->window, wanted))
            return 0;
        note_witness(state, base, number);
        while (at >= base && at < limit) {
            const uint8_t *bytes = state->window + (at - base);
            /* Once lost, trust only the header of a small object that says "unlocked". */
            uint64_t size = is_lost && (*bytes & 3) != 1
                                ? 0
                                : visit(state, &heap, at, bytes, piece.has_free_chunks);
            is_lost = size == 0 || size > heap_end - at || (is_lost && size > HS_PAGE_SIZE);
            if (is_lost && !state->is_still)
                return 0;
            /* A thread that was stopped while it allocated leaves stale bytes. What passed for the
             * last object may have been those, and lie across real ones. */
            if (is_lost && previous && previous >= retraced) {
                retraced = at;
                at = previous;
            }
            previous = is_lost ? 0 : at;
            at += is_lost ? state->alignment : size;
        }
    }
    return at;
}

/* Whatever moves objects into or within a range nearly always changes what lies at its ends. Among
 * like objects those can match by chance, which is what the witnesses are for. */
static uint64_t fingerprint(hs_reader *reader, const hs_range *range)
{
    uint8_t bytes[2][FINGERPRINT_SIZE] = {0};
    size_t size =
        range->end - range->start < FINGERPRINT_SIZE ? range->end - range->start : FINGERPRINT_SIZE;
    hs_transfer ends[] = {{range->start, bytes[0], size, false},
                          {range->end - size, bytes[1], size, false}};
    hs_target *target = reader->vm->memory.target;
    target->operations->read(target, ends, HS_COUNT(ends));
    return hs_hash(HS_HASH_START, bytes, sizeof bytes);
}

bool hs_is_range_unchanged(hs_reader *reader, const hs_scanned_range *part)
{
    uint64_t words[HS_WITNESS_COUNT] = {0};
    hs_transfer reads[HS_WITNESS_COUNT];
    for (size_t i = 0; i < HS_WITNESS_COUNT; i++)
        reads[i] = (hs_transfer){part->witnesses[i].address, &words[i], sizeof *words, false};
    hs_target *target = reader->vm->memory.target;
    target->operations->read(target, reads, HS_WITNESS_COUNT);
    for (size_t i = 0; i < HS_WITNESS_COUNT; i++)
        if (words[i] != part->witnesses[i].word)
            return false;
    return fingerprint(reader, &part->range) == part->fingerprint;
}

/* Returns where to go on from. */
static hs_address scan_and_record(scanner *state, hs_range piece, hs_address heap_end)
{
    hs_heap_search *search = state->search;
    hs_address end = piece.end;
    piece.end = end - piece.start > PIECE_SIZE ? piece.start + PIECE_SIZE : end;
    uint64_t before = state->is_still ? 0 : fingerprint(state->reader, &piece);
    hs_scanned_range part = {.range = piece, .first_found = search->found.count};
    hs_address reached = scan_piece(state, piece, heap_end);
    search->has_holes |= state->is_still && !reached;
    if (!state->is_still && reached) {
        part.range.end = reached;
        part.fingerprint = fingerprint(state->reader, &part.range);
        part.found_count = search->found.count - part.first_found;
        memcpy(part.witnesses, state->witnesses, sizeof part.witnesses);
        if (fingerprint(state->reader, &piece) == before)
            HS_PUSH(&search->arena, search->scanned, part);
    }
    return reached ? reached : end;
}

/* A huge object runs on into the next regions, as far as they touch. */
static hs_address end_of_run(const hs_ranges *ranges, const hs_range *range)
{
    while (range + 1 < ranges->items + ranges->count && range[1].start <= range->end)
        range++;
    return range->end;
}

bool hs_scan_heap(hs_reader *reader, hs_ranges *ranges, hs_ranges *skipped, bool is_still,
                  hs_heap_search *search)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    scanner *state = HS_NEW(&arena, scanner);
    if (!state)
        return false;
    state->reader = reader;
    state->search = search;
    state->is_still = is_still;
    state->alignment = hs_object_alignment(reader->vm);
    HS_PUSH(&reader->scratch, *skipped, (hs_range){.start = UINT64_MAX, .end = UINT64_MAX});
    if (reader->scratch.failed)
        return false;
    HS_SORT(*ranges, start);
    HS_SORT(*skipped, start);
    const hs_range *gap = skipped->items;
    hs_address at = 0, run_end = 0;
    HS_EACH (range, *ranges) {
        run_end = range->start < run_end ? run_end : end_of_run(ranges, range);
        for (at = at > range->start ? at : range->start; at < range->end && !state->is_late;) {
            while (gap->end <= at)
                gap++;
            hs_range piece = {at, gap->start < range->end ? gap->start : range->end,
                              range->has_free_chunks, range->is_old};
            at = gap->start <= at
                     ? gap->end
                     : scan_and_record(state, piece, gap->start < run_end ? gap->start : run_end);
        }
    }
    return !state->is_late && !search->has_holes && !search->arena.failed;
}
