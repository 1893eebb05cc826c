#include "hotspot/census/roots.h"

#include "base/buffer.h"
#include "base/text.h"
#include "hotspot/heap/objects.h"
#include "hotspot/meta/fields.h"
#include "hotspot/meta/symbol_text.h"
#include "hotspot/vm/thread_list.h"
#include "model/labels.h"

#define LEAST_DUPLICATES 3
#define CHUNKS_AT_A_TIME 1024
#define ROOTS_AT_A_TIME 65536
#define DIGITS "0123456789"
#define BLOCK_LIMIT ((uint64_t)1 << 22)
#define HANDLES_PER_BLOCK 32

/* oopStorage.inline.hpp: one of an OopStorage's first members points to an array of blocks, which
 * follow its size, its count and a third word. A block has 64 oops, a bit for each that is in use,
 * and a pointer back to its storage. */
enum {
    STORAGE_REACH = 32,
    ARRAY_COUNT = 8,
    ARRAY_BLOCKS = 24,
    BLOCK_IN_USE = 512,
    BLOCK_OWNER = 520
};

typedef struct {
    hs_reader *reader;
    hs_tracer *tracer;
    HS_LIST(const hs_class *) classes;
    hs_map namesakes; /* by the hash of a name: how many classes have it */
    hs_stack_roots chunk_roots;
    hs_root_reader *chunk_reader;
} root_search;

static hs_path_edge *root_edge(root_search *search, const char *kind, const char *name,
                               const char *place)
{
    return hs_root_edge(&hs_trace_of(search->tracer)->paths, kind, name, place);
}

/* The threads of a pool are one root, as in worker-*. */
static hs_path_edge *thread_edge(root_search *search, const char *name, const char *place)
{
    HS_AUTO_BUFFER hs_buffer family = {0};
    while (*name) {
        size_t length = strcspn(name, DIGITS);
        hs_buffer_add(&family, name, length);
        hs_buffer_add_string(&family, name[length] ? "*" : "");
        name += length + strspn(name + length, DIGITS);
    }
    return root_edge(search, "thread", hs_buffer_text(&family), place);
}

static bool list_class(void *context, const hs_class *class)
{
    root_search *search = context;
    hs_arena *arena = &search->reader->scratch;
    uint64_t key = hs_hash_text(HS_HASH_START, class->name);
    size_t *count = hs_map_get(&search->namesakes, key);
    if (count || (count = hs_map_put(arena, &search->namesakes, key, HS_NEW(arena, size_t))))
        ++*count;
    if (hs_mirror_of(search->reader, class))
        HS_PUSH(arena, search->classes, class);
    return true;
}

/* Many loaders have the same class if old ones leak. The question is then what keeps those. */
static bool is_duplicate(const root_search *search, const hs_class *class)
{
    const size_t *count = hs_map_get(&search->namesakes, hs_hash_text(HS_HASH_START, class->name));
    return count && *count >= LEAST_DUPLICATES;
}

/* Keeps the way that leads to most of the loaders of a root's class. */
static void note_loader(root_search *search, const hs_path_edge *root, hs_address mirror)
{
    static const hs_java_field loader = HS_OPTIONAL_FIELD("java.lang.Class", "classLoader");
    hs_path_tree *paths = &hs_trace_of(search->tracer)->paths;
    hs_path_node *node =
        hs_node_of_loader(search->tracer, hs_reference_field(search->reader, mirror, &loader));
    const hs_path_node *best = hs_map_get(&paths->loaders_by_root, (uintptr_t)root->parent);
    if (node && node->instances > (best ? best->instances : 1))
        hs_map_put(&paths->arena, &paths->loaders_by_root, (uintptr_t)root->parent, node);
}

static void enqueue_statics(root_search *search, const hs_class *class)
{
    hs_reader *reader = search->reader;
    hs_address mirror = hs_mirror_of(reader, class);
    hs_declared_fields fields =
        class->layout_helper > 0 ? hs_fields_of(reader, class) : (hs_declared_fields){0};
    HS_EACH (field, fields) {
        if (!field->is_static || !hs_holds_reference(reader, field))
            continue;
        /* In the midst of a collection, the mirror may not be there yet. */
        if (hs_mirrored_class(reader, mirror) != class) {
            hs_trace_of(search->tracer)->lost++;
            return;
        }
        hs_address object = hs_load_oop(reader, mirror + field->offset);
        if (!hs_claim(search->tracer, object))
            continue;
        HS_AUTO_BUFFER hs_buffer name = {0};
        hs_buffer_format(&name, "%s.%s", class->name,
                         hs_or_unknown(hs_symbol_text(reader, field->name)));
        hs_path_edge *edge = root_edge(search, "static", hs_buffer_text(&name), NULL);
        hs_enqueue(search->tracer, object, edge);
        if (edge && is_duplicate(search, class))
            note_loader(search, edge, mirror);
    }
}

/* Mirrors and threads are claimed first, so that no way leads through them; but those of duplicated
 * classes lead to their loaders. */
static void trace_from_statics(root_search *search, const hs_java_threads *threads)
{
    hs_reader *reader = search->reader;
    HS_LIST(hs_stack_root) claimed = {0};
    HS_EACH (thread, *threads)
        if (hs_claim(search->tracer, thread->object))
            HS_PUSH(&reader->scratch, claimed,
                    (hs_stack_root){thread->object,
                                    .thread = hs_name_of_thread(reader, thread->object)});
    hs_visit_classes(reader, list_class, search);
    HS_EACH (class, search->classes)
        if (is_duplicate(search, *class))
            hs_mark_duplicate(search->tracer, *class);
        else
            hs_claim(search->tracer, hs_mirror_of(reader, *class));
    HS_EACH (class, search->classes)
        if (!is_duplicate(search, *class))
            enqueue_statics(search, *class);
    hs_drain(search->tracer);
    HS_EACH (thread, claimed)
        hs_enqueue(search->tracer, thread->object, thread_edge(search, thread->thread, NULL));
    hs_drain(search->tracer);
    HS_EACH (class, search->classes)
        if (is_duplicate(search, *class))
            enqueue_statics(search, *class);
    hs_drain(search->tracer);
}

/* After a collection, the trace of a list or a tree may have broken off. A thread that only works
 * on one of its nodes would then seem to keep the rest. */
static bool is_stray_node(root_search *search, hs_address object)
{
    const hs_class *class =
        hs_trace_of(search->tracer)->is_disturbed ? hs_class_of(search->reader, object) : NULL;
    return class && hs_after(class->name, "java.util.") &&
           (hs_ends_with(class->name, "Node") || hs_ends_with(class->name, "Entry"));
}

static void enqueue_from_frame(root_search *search, const hs_stack_root *root)
{
    if ((root->is_doubtful && !hs_is_plausible_object(search->reader, root->object)) ||
        is_stray_node(search, root->object) || !hs_claim(search->tracer, root->object))
        return;
    HS_AUTO_BUFFER hs_buffer place = {0};
    hs_buffer_format(&place, "%s in ", root->variable ? root->variable : "a local");
    if (root->method)
        hs_add_routine_label(&place, root->method);
    else
        hs_buffer_add_string(&place, "its stack");
    hs_enqueue(search->tracer, root->object,
               root->thread
                   ? thread_edge(search, root->thread, hs_buffer_text(&place))
                   : root_edge(search, "virtual", "virtual threads", hs_buffer_text(&place)));
}

/* One at a time, or an inner frame's hold on a part of a structure would take it from its owner. */
static void trace_from_frames(root_search *search, const hs_stack_roots *roots, bool are_doubtful)
{
    HS_EACH (root, *roots)
        if (root->is_doubtful == are_doubtful) {
            enqueue_from_frame(search, root);
            (are_doubtful ? hs_drain_doubtful : hs_drain)(search->tracer);
        }
}

/* The same for many stacks at once: the first root of each, then the second, and so on. */
static void trace_side_by_side(root_search *search, const size_t *starts, size_t count,
                               bool are_doubtful)
{
    const hs_stack_root *roots = search->chunk_roots.items;
    for (size_t rank = 0, left = search->chunk_roots.count; left; rank++) {
        for (size_t i = 0; i < count; i++) {
            if (starts[i] + rank >= starts[i + 1])
                continue;
            left--;
            if (roots[starts[i] + rank].is_doubtful == are_doubtful)
                enqueue_from_frame(search, &roots[starts[i] + rank]);
        }
        (are_doubtful ? hs_drain_doubtful : hs_drain)(search->tracer);
    }
}

/* Fills `chunk_roots` from the next stack chunks, and `starts` with where those of each begin and
 * those of the last end. Gives the number of chunks. */
static size_t read_chunks(root_search *search, size_t starts[static CHUNKS_AT_A_TIME + 1])
{
    hs_stack_roots *roots = &search->chunk_roots;
    size_t count = 0;
    hs_address chunk;
    roots->count = starts[0] = 0;
    while (count < CHUNKS_AT_A_TIME && roots->count < ROOTS_AT_A_TIME &&
           (chunk = hs_take_chunk(search->tracer))) {
        hs_add_chunk_roots(search->chunk_reader, chunk);
        starts[++count] = roots->count;
    }
    return count;
}

static void trace_from_chunks(root_search *search)
{
    size_t starts[CHUNKS_AT_A_TIME + 1], count;
    while (search->chunk_reader && (count = read_chunks(search, starts))) {
        trace_side_by_side(search, starts, count, false);
        trace_side_by_side(search, starts, count, true);
    }
}

static void enqueue_handle(root_search *search, hs_address handle, hs_path_edge *edge)
{
    hs_address object =
        handle ? hs_resolve_oop(search->reader, hs_word(search->reader->vm, handle)) : 0;
    if (hs_is_plausible_object(search->reader, object) && hs_claim(search->tracer, object))
        hs_enqueue(search->tracer, object, edge);
}

static void enqueue_storage(root_search *search, hs_address storage, hs_path_edge *edge)
{
    hs_vm *vm = search->reader->vm;
    for (uint64_t at = 0; at < STORAGE_REACH; at += 8) {
        hs_address array = hs_word(vm, storage + at), block;
        uint64_t count = hs_word(vm, array + ARRAY_COUNT);
        for (uint64_t i = 0; i < count && i < BLOCK_LIMIT &&
                             hs_word(vm, (block = hs_word(vm, array + ARRAY_BLOCKS + 8 * i)) +
                                             BLOCK_OWNER) == storage;
             i++)
            for (uint64_t bits = hs_word(vm, block + BLOCK_IN_USE); bits; bits &= bits - 1)
                enqueue_handle(search, block + 8 * (uint64_t)__builtin_ctzll(bits), edge);
    }
}

static void enqueue_global_handles(root_search *search)
{
    hs_vm *vm = search->reader->vm;
    __auto_type rows = &vm->layout.global_handles;
    hs_path_edge *edge = root_edge(search, "jni", "JNI global references", NULL);
    hs_address block = rows->missing ? 0 : hs_static(vm, rows->first);
    if (rows->storage_size) {
        enqueue_storage(search, block, edge);
        return;
    }
    hs_map seen = {0};
    for (; block && !hs_map_get(&seen, block) &&
           hs_map_put(&search->reader->scratch, &seen, block, search);
         block = hs_get(vm, block, rows->next))
        for (uint64_t i = 0; i < hs_get(vm, block, rows->top) && i < HANDLES_PER_BLOCK; i++)
            enqueue_handle(search, block + rows->handles.at + 8 * i, edge);
}

static void enqueue_classes(root_search *search)
{
    hs_vm *vm = search->reader->vm;
    __auto_type rows = &vm->layout.resolved_references;
    hs_path_edge *edge = root_edge(search, "classes", "the loaded classes", NULL);
    HS_EACH (class, search->classes) {
        hs_address mirror = hs_mirror_of(search->reader, *class);
        if (!is_duplicate(search, *class) || hs_claim(search->tracer, mirror))
            hs_enqueue(search->tracer, mirror, edge);
        hs_address holder = (*class)->layout_helper > 0 && !rows->missing
                                ? hs_get(vm, (*class)->address, vm->layout.klass_constants)
                                : 0;
        if (holder && rows->array.is_handle)
            holder = hs_get(vm, holder, rows->cache);
        enqueue_handle(search, holder ? hs_get(vm, holder, rows->array) : 0, edge);
    }
}

void hs_trace_from_roots(hs_reader *reader, hs_tracer *tracer, const hs_java_threads *threads,
                         const hs_stack_roots *frames)
{
    root_search *search = &(root_search){reader, .tracer = tracer};
    search->chunk_reader = hs_new_chunk_root_reader(reader, &search->chunk_roots);
    trace_from_statics(search, threads);
    hs_watch_collections(tracer);
    trace_from_frames(search, frames, false);
    trace_from_chunks(search);
    trace_from_frames(search, frames, true);
    enqueue_global_handles(search);
    hs_drain(search->tracer);
    enqueue_classes(search);
    hs_drain(search->tracer);
    do
        trace_from_chunks(search);
    while (hs_drain_weak(tracer));
}
