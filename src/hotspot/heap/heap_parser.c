/* An object's header leads to its Klass, whose layout helper gives its size, and so the place of
 * the next object. The heap is far larger than the page cache, so it is read directly, a window at
 * a time. This loop runs for every object: what it needs of a class is kept in a small cache. */
#include "hotspot/heap/heap_parser.h"

#include "base/clock.h"
#include "base/text.h"
#include "hotspot/heap/objects.h"
#include "hotspot/vm/mark_word.h"
#include "hotspot/vm/thread_list.h"

#define WINDOW_SIZE ((size_t)128 << 10) /* it stays in the processor's cache */
#define HEADER_SIZE 24                  /* the most that a header takes, with an array's length */
#define CACHE_BITS 12
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)
#define SMALL_OBJECT_LIMIT 4096

/* freeChunk.hpp and markOop.hpp, up to JDK 13. A free chunk of CMS starts with its size in words,
 * and two links. With compressed oops, that first word is made to look like a neutral mark with a
 * bit for "free". Without, the lowest bit of the first link says so. */
enum {
    CMS_MARK_IS_FREE = 1 << 7,
    CMS_MARK_SIZE_SHIFT = 8,
    CMS_LINK_IS_FREE = 1,
    CMS_MIN_CHUNK_SIZE = 24, /* compactibleFreeListSpace.cpp: no object takes less */
};

/* Mirrors and stack chunks say their size in a field. */
typedef enum { PLAIN, MIRROR, STACK_CHUNK } object_kind;

/* Instances and arrays alternate with no pattern, so one formula without a branch serves both: the
 * size is fixed_size + ((length & length_mask) << element_shift). All 0 for what is no class. */
typedef struct {
    uint64_t key; /* the bits of a header that stand for the Klass, not yet decoded */
    void *wanted; /* NULL unless its objects are visited */
    uint32_t fixed_size, length_mask, element_shift;
    object_kind kind;
} cached_class;

_Static_assert(sizeof(cached_class) == 32, "a slot is found with one shift");

struct hs_heap_parser {
    cached_class cache[1 << CACHE_BITS]; /* first, which saves an addition for each object */
    hs_reader *reader;
    hs_object_visitor visitor;
    bool is_still;
    int64_t deadline;
    uint64_t alignment, lost_bytes;
    bool is_collecting;
    uint64_t key_offset, key_mask; /* which word of a header has the key, and in which bits */
    uint8_t window[WINDOW_SIZE + HEADER_SIZE];
};

hs_heap_parser *hs_new_heap_parser(hs_reader *reader, hs_arena *arena, hs_object_visitor visitor,
                                   bool is_still, int64_t deadline)
{
    hs_heap_parser *parser = HS_NEW(arena, hs_heap_parser);
    if (!parser)
        return NULL;
    parser->reader = reader;
    parser->visitor = visitor;
    parser->is_still = is_still;
    parser->deadline = deadline;
    parser->alignment = hs_object_alignment(reader->vm);
    parser->is_collecting = hs_is_collecting(reader->vm);
    const hs_heap_format *heap = &reader->heap;
    if (heap->compact_headers) {
        parser->key_mask = UINT64_MAX << heap->header_klass_shift;
    } else {
        parser->key_offset = HS_MARK_SIZE;
        parser->key_mask = heap->compressed_classes ? UINT32_MAX : UINT64_MAX;
    }
    return parser;
}

static inline uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static object_kind kind_of(const hs_class *class)
{
    if (hs_equal(class->name, "java.lang.Class"))
        return MIRROR;
    return hs_equal(class->name, HS_STACK_CHUNK_CLASS) ? STACK_CHUNK : PLAIN;
}

static cached_class read_class(hs_heap_parser *parser, uint64_t key)
{
    hs_reader *reader = parser->reader;
    const hs_class *class = hs_class_at(reader, hs_klass_from_header(&reader->heap, key, key));
    cached_class found = {.key = key};
    if (!class || !class->layout_helper)
        return found;
    found.wanted = parser->visitor.wants(parser->visitor.context, class);
    if (class->layout_helper < 0) {
        found.fixed_size = (uint32_t)hs_array_header_size(class->layout_helper);
        found.length_mask = UINT32_MAX;
        found.element_shift = hs_array_element_shift(class->layout_helper);
    } else {
        found.fixed_size = (uint32_t)hs_instance_size(class->layout_helper);
        found.kind = kind_of(class);
    }
    return found;
}

static inline const cached_class *look_up_class(hs_heap_parser *parser, const uint8_t *header)
{
    uint64_t key = word_at(header + parser->key_offset) & parser->key_mask;
    cached_class *slot = &parser->cache[key * HASH_MULTIPLIER >> (64 - CACHE_BITS)];
    if (slot->key != key)
        *slot = read_class(parser, key);
    return slot;
}

/* A field that counts words. */
static uint64_t read_word_count(hs_reader *reader, hs_address slot)
{
    uint32_t words = 0;
    hs_target_read(reader->vm->memory.target, slot, &words, sizeof words);
    return words;
}

/* A mirror holds its class's static fields, so it records its own size. */
static uint64_t mirror_size(hs_reader *reader, hs_address mirror)
{
    uint64_t offset = hs_static(reader->vm, reader->layout->mirror_oop_size_offset);
    return 8 * read_word_count(reader, mirror + offset);
}

/* instanceStackChunkKlass.inline.hpp: its fields, its stack, and whole words of a bitmap that has a
 * bit for each place in the stack where an oop could lie. */
static uint64_t stack_chunk_size(hs_reader *reader, hs_address chunk, uint64_t fixed_size)
{
    static const hs_java_field size = HS_FIELD(HS_STACK_CHUNK_CLASS, "size");
    uint64_t words = read_word_count(reader, hs_field_slot(reader, chunk, &size));
    uint64_t bits = reader->heap.compressed_oops ? 2 * words : words;
    return fixed_size + 8 * words + 8 * ((bits + 63) / 64);
}

uint64_t hs_recorded_size(hs_reader *reader, const hs_class *class, hs_address object)
{
    object_kind kind = kind_of(class);
    if (kind == STACK_CHUNK)
        return stack_chunk_size(reader, object, hs_instance_size(class->layout_helper));
    return kind == MIRROR ? mirror_size(reader, object) : 0;
}

/* Without its padding; 0 if it has no class. */
static inline uint64_t object_size(hs_heap_parser *parser, const hs_heap_format *heap,
                                   const cached_class *class, hs_address object,
                                   const uint8_t *header)
{
    if (class->kind != PLAIN)
        return class->kind == MIRROR ? mirror_size(parser->reader, object)
                                     : stack_chunk_size(parser->reader, object, class->fixed_size);
    uint32_t length;
    memcpy(&length, header + heap->length_offset, sizeof length);
    return class->fixed_size + ((uint64_t)(length & class->length_mask) << class->element_shift);
}

/* 0 unless it is a free chunk. */
static uint64_t free_chunk_size(const hs_heap_format *heap, const uint8_t *header)
{
    uint64_t first = word_at(header), second = word_at(header + 8);
    if (!heap->compressed_oops)
        return second & CMS_LINK_IS_FREE ? 8 * first : 0;
    return hs_mark_is_neutral(first) && first & CMS_MARK_IS_FREE
               ? 8 * (first >> CMS_MARK_SIZE_SHIFT)
               : 0;
}

/* What lies at an address. Its size is 0 if it is neither an object nor a free chunk. */
typedef struct {
    uint64_t size;
    uint64_t object_size; /* CMS may give an object more room than it takes */
    void *wanted;         /* NULL unless it is to be visited */
} block;

static inline block read_block(hs_heap_parser *parser, const hs_heap_format *heap,
                               hs_address address, const uint8_t *header, bool has_free_chunks)
{
    uint64_t size, padding = parser->alignment - 1;
    if (has_free_chunks && (size = free_chunk_size(heap, header)))
        return (block){size, 0, NULL};
    const cached_class *class = look_up_class(parser, header);
    size = (object_size(parser, heap, class, address, header) + padding) & ~padding;
    bool is_widened = __builtin_expect(has_free_chunks, 0) && size && size < CMS_MIN_CHUNK_SIZE;
    return (block){is_widened ? (CMS_MIN_CHUNK_SIZE + padding) & ~padding : size, size,
                   class->wanted};
}

static bool is_usual_mark(const hs_heap_parser *parser, uint8_t mark)
{
    return hs_state_of_mark(mark) == HS_MARK_UNLOCKED ||
           (parser->is_collecting && hs_state_of_mark(mark) == HS_MARK_MARKED);
}

/* Reads from `start` to `end`, and as much beyond as a header that starts there can take. */
static bool read_window(hs_heap_parser *parser, hs_address start, hs_address end, hs_address limit)
{
    size_t size = (limit - end < HEADER_SIZE ? limit : end + HEADER_SIZE) - start;
    if (hs_now() > parser->deadline ||
        !hs_target_read(parser->reader->vm->memory.target, start, parser->window, size))
        return false;
    if (parser->visitor.begin_window)
        parser->visitor.begin_window(parser->visitor.context, start, parser->window);
    return true;
}

hs_address hs_visit_objects(hs_heap_parser *parser, hs_range range, hs_address limit)
{
    const hs_heap_format heap = parser->reader->heap;
    hs_address at = range.start, previous = 0, retraced = 0;
    bool is_lost = false;
    while (at < range.end) {
        hs_address start = at,
                   end = range.end - start < WINDOW_SIZE ? range.end : start + WINDOW_SIZE;
        if (!read_window(parser, start, end, limit))
            return 0;
        while (at >= start && at < end) {
            const uint8_t *header = parser->window + (at - start);
            /* Once lost, trust only the header of a small object that looks like most. */
            block next = is_lost && !is_usual_mark(parser, *header)
                             ? (block){0}
                             : read_block(parser, &heap, at, header, range.has_free_chunks);
            is_lost = next.size == 0 || next.size > limit - at ||
                      (is_lost && next.size > SMALL_OBJECT_LIMIT);
            if (!is_lost) {
                if (next.wanted)
                    parser->visitor.visit(parser->visitor.context, at, next.wanted,
                                          next.object_size);
                previous = at;
                at += next.size;
                continue;
            }
            if (!parser->is_still)
                return 0;
            /* A thread that was stopped while it allocated leaves stale bytes. What passed for the
             * last object may have been those, and lie across real ones. */
            if (previous && previous >= retraced) {
                retraced = at;
                at = previous;
            }
            previous = 0;
            at += parser->alignment;
            parser->lost_bytes += parser->alignment;
        }
    }
    return at;
}

uint64_t hs_lost_bytes(const hs_heap_parser *parser)
{
    return parser->lost_bytes;
}
