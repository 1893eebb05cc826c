/* Objects are taken from a queue in batches, so that their blocks can be fetched together. At first
 * the oldest are taken, which finds the shortest ways through an application's skeleton. Later it
 * is the newest, which keeps the queue short and the cache warm. */
#include "hotspot/census/tracer.h"

#include "base/text.h"
#include "hotspot/census/heap_blocks.h"
#include "hotspot/heap/heap_parser.h"
#include "hotspot/heap/heap_ranges.h"
#include "hotspot/heap/objects.h"
#include "hotspot/meta/fields.h"
#include "hotspot/meta/symbol_text.h"
#include "hotspot/vm/mark_word.h"
#include "hotspot/vm/thread_list.h"
#include "model/descriptors.h"

#include <stdlib.h>

#define BATCH_SIZE 2048
#define SLICE_LENGTH 1024 /* elements of an array, at a time */
#define SHORT_ARRAY 64
#define BREADTH_FIRST_OBJECTS 2000000
#define BREADTH_FIRST_QUEUE 262144
#define OBJECTS_PER_GC_CHECK 8192
#define USUAL_OBJECT_SIZE 48
#define CHUNK_SHIFT 22 /* the marks are allocated for so much of the heap at a time */
#define SHAPE_CACHE_BITS 12
#define CHUNK_CACHE_SIZE 4096
#define ANCESTOR_LIMIT 1000
#define LEAST_QUEUE_LIMIT ((size_t)1 << 20)
/* Three queues then take at most 3.6% of the heap's size. */
#define HEAP_BYTES_PER_QUEUE_ITEM 2048
#define HEAP_SIZE_LIMIT (UINT64_C(1) << 44)

typedef struct {
    hs_address address;
    hs_path_edge *edge;
    uint32_t length; /* if not 0, it is no object but so many elements of an array */
} work;

/* Unlike a list in an arena, it leaves nothing behind when it grows. */
typedef struct {
    work *items;
    size_t first, end, capacity;
} work_queue;

struct hs_tracer {
    hs_reader *reader;
    hs_trace trace;
    hs_arena arena;
    hs_map shapes, chunks, duplicates, shapes_by_name, loader_nodes;
    work_queue queue, weak, stack_chunks;
    size_t queue_limit;
    uint64_t heap_size, alignment, offset_mask, epoch, steps;
    unsigned granule_shift; /* no two objects start within one granule */
    bool moves;
    struct {
        uint64_t key;
        hs_shape *shape;
    } shape_cache[1 << SHAPE_CACHE_BITS];
    struct {
        uint64_t number, *marks;
    } chunk_cache[CHUNK_CACHE_SIZE];
    work batch[BATCH_SIZE];
    hs_heap_blocks blocks;
};

hs_tracer *hs_new_tracer(hs_reader *reader, bool moves)
{
    hs_tracer *tracer = calloc(1, sizeof *tracer);
    if (!tracer)
        return NULL;
    uint64_t heap_size = hs_vm_flag(reader->vm, "MaxHeapSize", 8, 0);
    tracer->reader = reader;
    tracer->blocks.target = reader->vm->memory.target;
    tracer->moves = moves;
    tracer->epoch = hs_heap_epoch(reader);
    tracer->trace.is_disturbed = hs_is_collecting(reader->vm);
    tracer->heap_size = heap_size < HEAP_SIZE_LIMIT ? heap_size : HEAP_SIZE_LIMIT;
    tracer->queue_limit = LEAST_QUEUE_LIMIT + tracer->heap_size / HEAP_BYTES_PER_QUEUE_ITEM;
    tracer->alignment = hs_object_alignment(reader->vm);
    tracer->granule_shift = reader->heap.compact_headers ? 3 : 4;
    tracer->offset_mask =
        reader->heap.z.kind == HS_Z_NONE ? UINT64_MAX : reader->heap.z.offset_mask;
    return tracer;
}

void hs_free_tracer(hs_tracer *tracer)
{
    if (!tracer)
        return;
    hs_arena_free(&tracer->trace.paths.arena);
    hs_arena_free(&tracer->arena);
    free(tracer->queue.items);
    free(tracer->weak.items);
    free(tracer->stack_chunks.items);
    free(tracer);
}

hs_trace *hs_trace_of(hs_tracer *tracer)
{
    tracer->trace.is_cut |= tracer->arena.failed || tracer->trace.paths.arena.failed;
    return &tracer->trace;
}

static bool make_room(const hs_tracer *tracer, work_queue *queue)
{
    if (queue->first > queue->capacity / 2) {
        memmove(queue->items, queue->items + queue->first,
                (queue->end - queue->first) * sizeof(work));
        queue->end -= queue->first;
        queue->first = 0;
        return true;
    }
    size_t capacity = queue->capacity + queue->capacity / 4 + BATCH_SIZE;
    work *items = queue->capacity < tracer->queue_limit
                      ? realloc(queue->items, capacity * sizeof(work))
                      : NULL;
    if (items)
        *queue = (work_queue){items, queue->first, queue->end, capacity};
    return items;
}

static inline bool push(const hs_tracer *tracer, work_queue *queue, work item)
{
    if (queue->end == queue->capacity && !make_room(tracer, queue))
        return false;
    queue->items[queue->end++] = item;
    return true;
}

/* Stray references must not make the marks outgrow the heap. ZGC's pages are scattered. */
static uint64_t *find_marks(hs_tracer *tracer, uint64_t number)
{
    uint64_t *marks = hs_map_get(&tracer->chunks, number);
    if (marks || tracer->chunks.count > 4 * (tracer->heap_size >> CHUNK_SHIFT) + 256)
        return marks;
    size_t count = ((size_t)1 << (CHUNK_SHIFT - tracer->granule_shift)) / 64;
    return hs_map_put(&tracer->arena, &tracer->chunks, number,
                      hs_arena_array(&tracer->arena, count, sizeof *marks));
}

static inline bool claim(hs_tracer *tracer, hs_address object)
{
    uint64_t offset = object & tracer->offset_mask, number = offset >> CHUNK_SHIFT;
    __auto_type chunk = &tracer->chunk_cache[number % CHUNK_CACHE_SIZE];
    if (!chunk->marks || chunk->number != number) {
        chunk->number = number;
        chunk->marks = find_marks(tracer, number);
    }
    if (!chunk->marks || object % 8) {
        tracer->trace.lost++;
        return false;
    }
    uint64_t index = (offset & ((UINT64_C(1) << CHUNK_SHIFT) - 1)) >> tracer->granule_shift;
    uint64_t *word = &chunk->marks[index / 64], bit = UINT64_C(1) << index % 64;
    bool is_new = !(*word & bit);
    *word |= bit;
    return is_new;
}

bool hs_claim(hs_tracer *tracer, hs_address object)
{
    return object && claim(tracer, object);
}

void hs_enqueue(hs_tracer *tracer, hs_address object, hs_path_edge *edge)
{
    tracer->trace.is_cut |= !edge || !push(tracer, &tracer->queue, (work){object, edge, 0});
}

static inline void reach(hs_tracer *tracer, hs_address object, hs_path_edge *edge)
{
    if (object && claim(tracer, object))
        hs_enqueue(tracer, object, edge);
}

/* Shenandoah's forwarding is left until the object is read. */
static inline hs_address load_reference(hs_tracer *tracer, hs_address slot)
{
    const hs_heap_format *heap = &tracer->reader->heap;
    if (heap->compressed_oops)
        return hs_decode_narrow_oop(heap, (uint32_t)hs_heap_number(&tracer->blocks, slot, 4));
    uint64_t pointer = hs_heap_number(&tracer->blocks, slot, 8);
    return heap->z.kind == HS_Z_NONE ? pointer : hs_resolve_oop(tracer->reader, pointer);
}

static hs_shape_kind kind_of(const hs_class *class)
{
    if (class->layout_helper < 0)
        return hs_is_reference_array(class->layout_helper) ? HS_SHAPE_REFERENCE_ARRAY
                                                           : HS_SHAPE_PRIMITIVE_ARRAY;
    if (hs_equal(class->name, "java.lang.Class"))
        return HS_SHAPE_MIRROR;
    return hs_equal(class->name, HS_STACK_CHUNK_CLASS) ? HS_SHAPE_STACK_CHUNK : HS_SHAPE_INSTANCE;
}

/* The collectors link references through `discovered`, which keeps nothing. */
static void add_references(hs_tracer *tracer, hs_shape *shape, const hs_class *holder)
{
    hs_reader *reader = tracer->reader;
    bool is_reference = hs_equal(holder->name, "java.lang.ref.Reference");
    hs_declared_fields fields = hs_fields_of(reader, holder);
    HS_EACH (field, fields)
        if (!field->is_static && hs_holds_reference(reader, field) &&
            field->offset < hs_instance_size(shape->class->layout_helper) &&
            !(is_reference && hs_symbol_equals(reader, field->name, "discovered")))
            HS_PUSH(&tracer->arena, shape->references,
                    (hs_reference_place){field->offset,
                                         is_reference &&
                                             hs_symbol_equals(reader, field->name, "referent"),
                                         field->name});
}

static void find_alike(hs_tracer *tracer, hs_shape *shape)
{
    uint64_t key = hs_mix(hs_hash_text(HS_HASH_START, shape->class->name), shape->references.count);
    hs_shape *first = hs_map_get(&tracer->shapes_by_name, key);
    if (!first)
        hs_map_put(&tracer->arena, &tracer->shapes_by_name, key, shape);
    else if (first->references.count == shape->references.count)
        shape->alike = first;
}

static hs_shape *read_shape(hs_tracer *tracer, hs_address klass)
{
    hs_reader *reader = tracer->reader;
    hs_shape *shape = hs_map_get(&tracer->shapes, klass);
    const hs_class *class = shape ? NULL : hs_class_at(reader, klass);
    if (!class || !class->layout_helper ||
        !(shape =
              hs_map_put(&tracer->arena, &tracer->shapes, klass, HS_NEW(&tracer->arena, hs_shape))))
        return shape;
    *shape = (hs_shape){.class = class,
                        .kind = kind_of(class),
                        .is_duplicate = hs_map_get(&tracer->duplicates, klass),
                        .alike = shape};
    HS_PUSH(&tracer->arena, tracer->trace.shapes, shape);
    for (int i = 0; class && class->layout_helper > 0 && i < ANCESTOR_LIMIT;
         i++, class = hs_superclass(reader, class)) {
        add_references(tracer, shape, class);
        shape->is_loader |= hs_equal(class->name, "java.lang.ClassLoader");
    }
    if (shape->is_duplicate)
        find_alike(tracer, shape);
    return shape;
}

static inline hs_shape *shape_of(hs_tracer *tracer, hs_address object)
{
    const hs_heap_format *heap = &tracer->reader->heap;
    uint64_t word =
        hs_heap_number(&tracer->blocks, object + (heap->compact_headers ? 0 : HS_MARK_SIZE), 8);
    hs_address klass = hs_klass_from_header(heap, word, word);
    __auto_type slot =
        &tracer->shape_cache[klass * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SHAPE_CACHE_BITS)];
    if (slot->key != klass) {
        slot->key = klass;
        slot->shape = read_shape(tracer, klass);
    }
    return slot->shape;
}

static void follow_elements(hs_tracer *tracer, work slice)
{
    size_t width = tracer->reader->heap.compressed_oops ? 4 : 8;
    uint64_t faults = tracer->blocks.faults;
    uint32_t count = slice.length < SLICE_LENGTH ? slice.length : SLICE_LENGTH;
    for (uint32_t i = 0; i < count; i++)
        reach(tracer, load_reference(tracer, slice.address + width * i), slice.edge);
    tracer->trace.lost += tracer->blocks.faults != faults;
}

bool hs_is_plausible_object(hs_reader *reader, hs_address object)
{
    return object && hs_is_allocated(reader, object) && hs_class_of(reader, object);
}

/* 0 if it cannot be right. */
static inline uint64_t size_of(hs_tracer *tracer, const hs_shape *shape, hs_address object,
                               uint32_t *length)
{
    int32_t layout = shape->class->layout_helper;
    uint64_t size = hs_instance_size(layout), padding = tracer->alignment - 1;
    if (layout < 0) {
        *length = (uint32_t)hs_heap_number(&tracer->blocks,
                                           object + tracer->reader->heap.length_offset, 4);
        size = hs_array_header_size(layout) + ((uint64_t)*length << hs_array_element_shift(layout));
    } else if (shape->kind != HS_SHAPE_INSTANCE) {
        size = hs_recorded_size(tracer->reader, shape->class, object);
    }
    return size <= tracer->heap_size && *length <= INT32_MAX ? (size + padding) & ~padding : 0;
}

/* What has no node of its own is added to its parent's, and hangs from that one's last edge. */
static inline void follow_references(hs_tracer *tracer, const hs_shape *shape, hs_address object,
                                     hs_path_node *node, hs_path_edge *last)
{
    for (size_t i = 0; i < shape->references.count; i++) {
        const hs_reference_place *place = &shape->references.items[i];
        hs_address next = load_reference(tracer, object + place->offset);
        hs_path_edge *edge = node ? &node->edges[i] : last;
        if (next && !(place->is_weak && push(tracer, &tracer->weak, (work){next, edge, 0})))
            reach(tracer, next, edge);
    }
}

static inline void follow_object(hs_tracer *tracer, work item)
{
    hs_reader *reader = tracer->reader;
    hs_address object = item.address;
    if (reader->heap.is_shenandoah &&
        (reader->heap.has_brooks_pointer ||
         hs_state_of_mark(hs_heap_number(&tracer->blocks, object, 8)) == HS_MARK_MARKED) &&
        (object = hs_resolve_oop(reader, object)) != item.address && !hs_claim(tracer, object))
        return;
    hs_shape *shape = shape_of(tracer, object);
    uint32_t length = 0;
    uint64_t size = shape ? size_of(tracer, shape, object, &length) : 0;
    if (!size) {
        tracer->trace.lost++;
        return;
    }
    shape->instances++;
    shape->bytes += (int64_t)size;
    tracer->trace.bytes += size;
    hs_path_node *node = item.edge->children;
    if (!node || node->shape != shape->alike)
        node = hs_node_for(&tracer->trace.paths, item.edge, shape->alike, size);
    hs_path_node *owner = node ? node : item.edge->parent;
    *(node ? &owner->bytes : &owner->total) += (int64_t)size;
    owner->instances += node != NULL;
    hs_path_edge *last = &owner->edges[hs_last_edge_index(owner)];
    follow_references(tracer, shape, object, node, last);
    work slice = {object + hs_array_header_size(shape->class->layout_helper), last, length};
    if (shape->kind == HS_SHAPE_REFERENCE_ARRAY && length <= SHORT_ARRAY)
        follow_elements(tracer, slice);
    else if (shape->kind == HS_SHAPE_REFERENCE_ARRAY)
        tracer->trace.is_cut |= !push(tracer, &tracer->queue, slice);
    else if (shape->kind == HS_SHAPE_STACK_CHUNK)
        tracer->trace.is_cut |= !push(tracer, &tracer->stack_chunks, (work){.address = object});
    if (shape->is_duplicate && shape->instances == 1)
        reach(tracer, hs_mirror_of(reader, shape->class), last);
    if (shape->is_loader && node)
        hs_map_put(&tracer->arena, &tracer->loader_nodes, object, node);
}

/* What has been cached may be out of date after a collection, as ZGC's colours are. */
void hs_watch_collections(hs_tracer *tracer)
{
    hs_reader *reader = tracer->reader;
    if (!tracer->moves)
        return;
    hs_memory_forget(&reader->vm->memory);
    hs_read_heap_format(reader);
    uint64_t epoch = hs_heap_epoch(reader);
    if (epoch == tracer->epoch && !hs_is_collecting(reader->vm))
        return;
    tracer->epoch = epoch;
    tracer->trace.is_disturbed = true;
    hs_forget_blocks(&tracer->blocks);
}

/* A slice counts as much as the objects that it may add. */
static size_t take_batch(hs_tracer *tracer)
{
    work_queue *queue = &tracer->queue;
    size_t width = tracer->reader->heap.compressed_oops ? 4 : 8, count = 0;
    bool takes_oldest =
        tracer->steps < BREADTH_FIRST_OBJECTS && queue->end - queue->first < BREADTH_FIRST_QUEUE;
    for (size_t weight = 0; weight < BATCH_SIZE && queue->first < queue->end; count++) {
        work *next = &queue->items[takes_oldest ? queue->first : queue->end - 1];
        work item = tracer->batch[count] = *next;
        uint32_t taken = item.length < SLICE_LENGTH ? item.length : SLICE_LENGTH;
        hs_want_blocks(&tracer->blocks, item.address, taken ? width * taken : USUAL_OBJECT_SIZE);
        weight += 1 + taken / 8;
        if (item.length > taken)
            *next = (work){item.address + width * taken, item.edge, item.length - taken};
        else if (takes_oldest)
            queue->first++;
        else
            queue->end--;
    }
    if (queue->first == queue->end)
        queue->first = queue->end = 0;
    return count;
}

void hs_drain(hs_tracer *tracer)
{
    /* In a heap that moves, an object can be met again at its new place. */
    while (tracer->queue.first < tracer->queue.end &&
           tracer->trace.bytes <= 2 * tracer->heap_size) {
        size_t count = take_batch(tracer);
        hs_fetch_blocks(&tracer->blocks);
        for (const work *item = tracer->batch; item < tracer->batch + count; item++)
            if (item->length)
                follow_elements(tracer, *item);
            else
                follow_object(tracer, *item);
        tracer->steps += count;
        if (tracer->steps % OBJECTS_PER_GC_CHECK < count)
            hs_watch_collections(tracer);
    }
    tracer->trace.is_cut |= tracer->queue.first < tracer->queue.end;
}

/* A dead object's references have long gone stale, which is no loss. */
void hs_drain_doubtful(hs_tracer *tracer)
{
    uint64_t lost = tracer->trace.lost;
    hs_drain(tracer);
    tracer->trace.lost = lost;
}

bool hs_drain_weak(hs_tracer *tracer)
{
    bool has_any = tracer->weak.end;
    while (tracer->weak.end) {
        for (size_t i = 0; i < BATCH_SIZE && tracer->weak.end; i++) {
            work item = tracer->weak.items[--tracer->weak.end];
            reach(tracer, item.address, item.edge);
        }
        hs_drain(tracer);
    }
    return has_any;
}

hs_address hs_take_chunk(hs_tracer *tracer)
{
    work_queue *chunks = &tracer->stack_chunks;
    return chunks->end ? chunks->items[--chunks->end].address : 0;
}

void hs_mark_duplicate(hs_tracer *tracer, const hs_class *class)
{
    hs_map_put(&tracer->arena, &tracer->duplicates, class->address, tracer);
}

hs_path_node *hs_node_of_loader(const hs_tracer *tracer, hs_address loader)
{
    return hs_map_get(&tracer->loader_nodes, loader);
}
