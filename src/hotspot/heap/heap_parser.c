/* An object's header leads to its Klass, whose layout helper gives its size, and so the place of
 * the next object. The heap is far larger than the page cache, so it is read directly, a window at
 * a time. This loop runs for every object: what it needs of a class is kept in a small cache.
 *
 * Each step has to wait for the one before, which leaves the processor mostly idle. So a window is
 * first stepped through in several lanes at once, each from a guess at where an object starts. A
 * lane counts only once the steps from the window's start have arrived exactly there. */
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
#define LEAST_OBJECT_SIZE 8
#define LANE_COUNT 6
#define LANE_GUESS_LIMIT 512
#define GUESS_LIMIT (2 * WINDOW_SIZE) /* larger objects are few, and quick to step over */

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

typedef struct {
    uint32_t offset, size;
    void *wanted;
} wanted_object;

/* A run of objects in the window, for which the cache was enough. All are offsets in the window. */
typedef struct {
    size_t start, end; /* it has the objects that start between these, at most */
    size_t last, next; /* the last object that it has stepped over, and the place after that */
    wanted_object *wanted_end;
} lane;

struct hs_heap_parser {
    cached_class cache[1 << CACHE_BITS]; /* first, which saves an addition for each object */
    hs_reader *reader;
    pthread_mutex_t *reader_lock; /* or NULL */
    hs_arena *arena;
    hs_map classes; /* behind the cache, so that two classes with one slot cost no lock */
    struct {
        size_t count;
        hs_address lowest, highest;
    } known_klasses; /* of the reader, when it last looked */
    hs_object_visitor visitor;
    bool is_still;
    int64_t deadline;
    uint64_t alignment, lost_bytes;
    bool is_collecting;
    uint64_t key_offset, key_mask; /* which word of a header has the key, and in which bits */
    uint8_t window[WINDOW_SIZE + HEADER_SIZE];
    wanted_object wanted[WINDOW_SIZE / LEAST_OBJECT_SIZE]; /* each lane has its share */
};

hs_heap_parser *hs_new_heap_parser(hs_reader *reader, hs_arena *arena, hs_object_visitor visitor,
                                   bool is_still, int64_t deadline)
{
    hs_heap_parser *parser = HS_NEW(arena, hs_heap_parser);
    if (!parser)
        return NULL;
    parser->reader = reader;
    parser->arena = arena;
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

void hs_share_reader(hs_heap_parser *parser, pthread_mutex_t *lock)
{
    parser->reader_lock = lock;
}

static void take_reader(const hs_heap_parser *parser)
{
    if (parser->reader_lock)
        pthread_mutex_lock(parser->reader_lock);
}

static void release_reader(const hs_heap_parser *parser)
{
    if (parser->reader_lock)
        pthread_mutex_unlock(parser->reader_lock);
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

static cached_class find_class(hs_heap_parser *parser, uint64_t key)
{
    const cached_class *known = hs_map_get(&parser->classes, key);
    if (known)
        return *known;
    take_reader(parser);
    cached_class found = read_class(parser, key);
    release_reader(parser);
    if (found.fixed_size)
        hs_map_put(parser->arena, &parser->classes, key,
                   hs_arena_copy(parser->arena, &found, 1, sizeof found));
    return found;
}

static inline uint64_t key_in(const hs_heap_parser *parser, const uint8_t *header)
{
    return word_at(header + parser->key_offset) & parser->key_mask;
}

static inline size_t slot_of(uint64_t key)
{
    return key * HASH_MULTIPLIER >> (64 - CACHE_BITS);
}

static inline const cached_class *look_up_class(hs_heap_parser *parser, const uint8_t *header)
{
    uint64_t key = key_in(parser, header);
    cached_class *slot = &parser->cache[slot_of(key)];
    if (slot->key != key)
        *slot = find_class(parser, key);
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

static inline uint64_t plain_size(const cached_class *class, const uint8_t *length_field)
{
    uint32_t length;
    memcpy(&length, length_field, sizeof length);
    return class->fixed_size + ((uint64_t)(length & class->length_mask) << class->element_shift);
}

/* Without its padding; 0 if it has no class. */
static inline uint64_t object_size(hs_heap_parser *parser, const hs_heap_format *heap,
                                   const cached_class *class, hs_address object,
                                   const uint8_t *header)
{
    if (class->kind == PLAIN)
        return plain_size(class, header + heap->length_offset);
    take_reader(parser);
    uint64_t size = class->kind == MIRROR
                        ? mirror_size(parser->reader, object)
                        : stack_chunk_size(parser->reader, object, class->fixed_size);
    release_reader(parser);
    return size;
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
    return hs_now() <= parser->deadline &&
           hs_target_read(parser->reader->vm->memory.target, start, parser->window, size);
}

static void bound_known_klasses(hs_heap_parser *parser)
{
    const hs_map *classes = &parser->reader->classes;
    __auto_type known = &parser->known_klasses;
    take_reader(parser);
    if (known->count != classes->count) {
        *known = (__typeof__(*known)){classes->count, UINT64_MAX, 0};
        for (const struct hs_map_slot *slot = classes->slots;
             slot < classes->slots + classes->capacity; slot++)
            if (slot->value) {
                known->lowest = slot->key < known->lowest ? slot->key : known->lowest;
                known->highest = slot->key > known->highest ? slot->key : known->highest;
            }
    }
    release_reader(parser);
}

/* Only classes that the reader has met count: to ask about any other word would cost a read. */
static size_t find_known_header(const hs_heap_parser *parser, size_t size)
{
    const hs_heap_format heap = parser->reader->heap;
    const hs_address lowest = parser->known_klasses.lowest, highest = parser->known_klasses.highest;
    for (size_t offset = 0; offset < size; offset += parser->alignment) {
        uint64_t key = key_in(parser, parser->window + offset);
        hs_address klass = hs_klass_from_header(&heap, key, key);
        if (klass - lowest > highest - lowest ||
            hs_state_of_mark(parser->window[offset]) != HS_MARK_UNLOCKED)
            continue;
        take_reader(parser);
        bool is_known = hs_map_get(&parser->reader->classes, klass);
        release_reader(parser);
        if (is_known)
            return offset;
    }
    return size;
}

hs_address hs_guess_first_object(hs_heap_parser *parser, hs_range range, hs_address limit)
{
    size_t size = HS_PAGE_SIZE;
    bound_known_klasses(parser);
    for (hs_address start = range.start; start < range.end && start - range.start < GUESS_LIMIT;
         start += size, size = WINDOW_SIZE) {
        size = range.end - start < size ? range.end - start : size;
        if (!read_window(parser, start, start + size, limit))
            break;
        size_t offset = find_known_header(parser, size);
        if (offset < size)
            return start + offset;
    }
    return 0;
}

static wanted_object *wanted_in(hs_heap_parser *parser, size_t lane_start)
{
    return parser->wanted + lane_start / LEAST_OBJECT_SIZE;
}

static bool has_cached_class(const hs_heap_parser *parser, const uint8_t *header)
{
    uint64_t key = key_in(parser, header);
    return key && hs_state_of_mark(*header) == HS_MARK_UNLOCKED &&
           parser->cache[slot_of(key)].key == key;
}

/* Divides the first `size` bytes of the window. Returns the number of lanes. */
static size_t lay_out_lanes(hs_heap_parser *parser, size_t size, lane lanes[LANE_COUNT])
{
    size_t count = 0, width = size / LANE_COUNT & ~(parser->alignment - 1);
    lanes[count++] = (lane){.end = size, .wanted_end = parser->wanted};
    for (size_t i = 1; i < LANE_COUNT && width >= LANE_GUESS_LIMIT; i++)
        for (size_t at = i * width; at < i * width + LANE_GUESS_LIMIT; at += parser->alignment)
            if (has_cached_class(parser, parser->window + at)) {
                lanes[count - 1].end = at;
                lanes[count++] = (lane){
                    .start = at, .end = size, .next = at, .wanted_end = wanted_in(parser, at)};
                break;
            }
    return count;
}

/* No object may end beyond `limit`, which is an offset too. Inlined, it would lack registers. */
static __attribute__((noinline)) void run_lanes(const hs_heap_parser *parser, lane *lanes,
                                                size_t count, uint32_t limit)
{
    const uint8_t *keys = parser->window + parser->key_offset,
                  *lengths = parser->window + parser->reader->heap.length_offset;
    const uint64_t key_mask = parser->key_mask, padding = parser->alignment - 1;
    lane *running[LANE_COUNT];
    for (size_t i = 0; i < count; i++)
        running[i] = &lanes[i];
    while (count)
        for (size_t i = count; i-- > 0;) {
            lane *it = running[i];
            size_t at = it->next;
            uint64_t key = word_at(keys + at) & key_mask;
            const cached_class *class = &parser->cache[slot_of(key)];
            uint64_t size = (plain_size(class, lengths + at) + padding) & ~padding;
            bool is_plain = class->key == key && class->kind == PLAIN && size && at + size <= limit;
            if (__builtin_expect(is_plain, 1)) {
                if (class->wanted)
                    *it->wanted_end++ =
                        (wanted_object){(uint32_t)at, (uint32_t)size, class->wanted};
                it->last = at;
                it->next = at + size;
            }
            if (__builtin_expect(!is_plain || at + size >= it->end, 0))
                running[i] = running[--count];
        }
}

static void visit_lane(hs_heap_parser *parser, const lane *it, hs_address window_start)
{
    const hs_object_visitor visitor = parser->visitor;
    for (const wanted_object *one = wanted_in(parser, it->start); one < it->wanted_end; one++)
        visitor.visit(visitor.context, window_start + one->offset, one->wanted, one->size);
}

typedef struct {
    hs_address at;
    hs_address previous; /* the object before, or 0 */
    hs_address retraced; /* where it last turned back */
    bool is_lost;
} position;

/* Steps over one block; or, in a heap that is still, over a little of what is none. */
static inline bool take_step(hs_heap_parser *parser, const hs_heap_format *heap, position *now,
                             const uint8_t *header, hs_address limit, bool has_free_chunks)
{
    /* Once lost, trust only the header of a small object that looks like most. */
    block next = now->is_lost && !is_usual_mark(parser, *header)
                     ? (block){0}
                     : read_block(parser, heap, now->at, header, has_free_chunks);
    now->is_lost = next.size == 0 || next.size > limit - now->at ||
                   (now->is_lost && next.size > SMALL_OBJECT_LIMIT);
    if (!now->is_lost) {
        if (next.wanted)
            parser->visitor.visit(parser->visitor.context, now->at, next.wanted, next.object_size);
        now->previous = now->at;
        now->at += next.size;
        return true;
    }
    if (!parser->is_still)
        return false;
    /* A thread that was stopped while it allocated leaves stale bytes. What passed for the last
     * object may have been those, and lie across real ones. */
    if (now->previous && now->previous >= now->retraced) {
        now->retraced = now->at;
        now->at = now->previous;
    }
    now->previous = 0;
    now->at += parser->alignment;
    parser->lost_bytes += parser->alignment;
    return true;
}

/* `window` has been read. It goes on until it leaves that, by either end. */
static bool visit_window(hs_heap_parser *parser, position *from, hs_range window, hs_address limit)
{
    const hs_heap_format heap = parser->reader->heap;
    position now = *from;
    lane lanes[LANE_COUNT];
    size_t size = window.end - window.start;
    size_t count = window.has_free_chunks ? 0 : lay_out_lanes(parser, size, lanes);
    uint64_t room = limit - window.start;
    run_lanes(parser, lanes, count, room < UINT32_MAX ? (uint32_t)room : UINT32_MAX);
    const lane *ahead = lanes;
    for (size_t offset; (offset = now.at - window.start) < size;) {
        if (ahead == lanes + count || offset < ahead->start) {
            if (!take_step(parser, &heap, &now, parser->window + offset, limit,
                           window.has_free_chunks))
                return false;
            continue;
        }
        if (offset == ahead->start && ahead->next > offset && !now.is_lost) {
            visit_lane(parser, ahead, window.start);
            now.previous = window.start + ahead->last;
            now.at = window.start + ahead->next;
        }
        ahead++;
    }
    *from = now;
    return true;
}

hs_address hs_visit_objects(hs_heap_parser *parser, hs_range range, hs_address limit)
{
    position now = {.at = range.start};
    while (now.at < range.end) {
        hs_range window = range;
        window.start = now.at;
        window.end = range.end - now.at < WINDOW_SIZE ? range.end : now.at + WINDOW_SIZE;
        if (!read_window(parser, window.start, window.end, limit))
            return 0;
        if (parser->visitor.begin_window)
            parser->visitor.begin_window(parser->visitor.context, window.start, parser->window);
        if (!visit_window(parser, &now, window, limit))
            return 0;
    }
    return now.at;
}

uint64_t hs_lost_bytes(const hs_heap_parser *parser)
{
    return parser->lost_bytes;
}
