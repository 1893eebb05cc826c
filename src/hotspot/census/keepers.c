/* From each root, the search goes down all branches that are large, until it comes to the objects
 * that there are many of. The collections on the way are shown by their names alone. */
#include "hotspot/census/keepers.h"

#include "base/text.h"
#include "hotspot/meta/symbol_text.h"
#include "model/descriptors.h"
#include "model/labels.h"

#include <stdlib.h>

/* A branch is large if it has one part in so many of all that was reached. */
#define LEAST_SHARE 20
#define MANY 10
#define ENTRIES_PER_ELEMENT 4
#define CLASSES_PER_KEEPER 4

typedef struct {
    const hs_root *root;
    const hs_path_node *kept;
    const hs_path_node *top; /* the outermost collection that is only there for those */
} candidate;

typedef struct {
    hs_reader *reader;
    const hs_path_tree *paths;
    hs_arena *arena;
    int64_t least;
    HS_LIST(candidate) candidates;
} search;

// NOLINTBEGIN(bugprone-macro-parentheses): `child` is a declarator
#define EACH_CHILD(child, node)                                                                    \
    for (size_t edge_index = 0; edge_index <= hs_last_edge_index(node); edge_index++)              \
        for (const hs_path_node *child = (node)->edges[edge_index].children; child;                \
             child = child->next)
// NOLINTEND(bugprone-macro-parentheses)

static const char *name_of(const hs_path_node *node)
{
    return node->shape ? node->shape->class->name : "";
}

/* The JDK's collections, their entries and tables, and references. */
static bool is_container(const hs_path_node *node)
{
    const char *name = name_of(node);
    return node->shape && (node->shape->kind == HS_SHAPE_REFERENCE_ARRAY ||
                           (node->shape->references.count &&
                            (hs_after(name, "java.util.") || hs_after(name, "java.lang.ref.") ||
                             hs_after(name, "java.lang.ThreadLocal$"))));
}

/* The most instances that a large node below has, other than a container. */
static int64_t most_below(const search *state, const hs_path_node *node)
{
    int64_t most = 0;
    EACH_CHILD (child, node) {
        int64_t below = child->total >= state->least ? most_below(state, child) : 0;
        most = below > most ? below : most;
        if (child->total >= state->least && !is_container(child) && child->instances > most)
            most = child->instances;
    }
    return most;
}

static const hs_path_node *heaviest_child(const hs_path_node *node)
{
    const hs_path_node *heaviest = NULL;
    EACH_CHILD (child, node)
        heaviest = !heaviest || child->total > heaviest->total ? child : heaviest;
    return heaviest;
}

static void add_candidate(search *state, const hs_root *root, const hs_path_node *kept)
{
    const hs_path_node *top = kept;
    while (is_container(hs_parent_node(top)) &&
           hs_parent_node(top)->instances <= ENTRIES_PER_ELEMENT * kept->instances)
        top = hs_parent_node(top);
    HS_EACH (other, state->candidates)
        if (other->top == top) {
            other->kept = kept->total > other->kept->total ? kept : other->kept;
            return;
        }
    HS_PUSH(&state->reader->scratch, state->candidates, (candidate){root, kept, top});
}

static void descend(search *state, const hs_root *root, const hs_path_node *node)
{
    bool is_end = node->shape && !is_container(node) && node->instances >= MANY &&
                  most_below(state, node) < MANY * node->instances;
    const hs_path_node *heaviest = heaviest_child(node);
    if (is_end || !heaviest || heaviest->total < state->least) {
        /* A map's entries may outweigh what they hold, which is still what a person knows it by. */
        while (is_container(node) && heaviest && MANY * heaviest->instances >= node->instances)
            heaviest = heaviest_child(node = heaviest);
        if (node->shape)
            add_candidate(state, root, node);
        return;
    }
    EACH_CHILD (child, node)
        if (child->total >= state->least)
            descend(state, root, child);
}

static bool is_inner_part(const hs_path_node *node)
{
    return is_container(node) && is_container(hs_parent_node(node)) &&
           (strchr(name_of(node), '$') ||
            (*name_of(node) == '[' && *name_of(hs_parent_node(node)) != '['));
}

/* An object's class, with the field that leads on. Objects that got no node leave a gap. */
static const char *describe_step(const search *state, const hs_path_node *node,
                                 const hs_path_node *next)
{
    const char *name = hs_source_name(state->arena, name_of(node));
    size_t index = (size_t)(next->edge - node->edges);
    if (is_container(node))
        return hs_arena_string(state->arena, name);
    if (index == hs_last_edge_index(node))
        return hs_arena_format(state->arena, "%s%s", name,
                               next->shape->kind == HS_SHAPE_MIRROR ? ".getClass()" : " ...");
    return hs_arena_format(
        state->arena, "%s.%s", name,
        hs_or_unknown(hs_symbol_text(state->reader, node->shape->references.items[index].name)));
}

/* Puts the steps to `node` before `*first`, and gives their root. */
static const hs_root *describe_steps(const search *state, const hs_path_node *node,
                                     const char ***first)
{
    for (const hs_path_node *parent; (parent = node->edge->parent)->shape; node = parent)
        if (!is_inner_part(parent))
            *--*first = describe_step(state, parent, node);
    const hs_root *root = state->paths->roots.items;
    while (root->node != node->edge->parent)
        root++;
    if (root->place)
        *--*first = hs_arena_string(state->arena, root->place);
    return root;
}

/* Fills in the root and the path. Where many loaders have the class of a static field, the path
 * starts at what keeps those. */
static void describe_way(const search *state, const candidate *found, hs_keeper *keeper)
{
    const hs_path_node *loaders =
        hs_map_get(&state->paths->loaders_by_root, (uintptr_t)found->root->node);
    size_t length = found->kept->depth + (loaders ? loaders->depth + 2 : 0);
    const char **steps = hs_arena_array(state->arena, length + 1, sizeof *steps);
    if (!steps)
        return;
    steps += length;
    const hs_root *root = describe_steps(state, found->kept, &steps);
    if (loaders) {
        *--steps = hs_arena_string(state->arena, root->name);
        *--steps =
            hs_arena_format(state->arena, "%" PRId64 " %s", loaders->instances, name_of(loaders));
        root = describe_steps(state, loaders, &steps);
    }
    keeper->kind = root->kind;
    keeper->root = hs_arena_string(state->arena, root->name);
    keeper->path = steps;
}

static void count_classes(const search *state, const hs_path_node *node, hs_map *indexes,
                          hs_class_counts *classes)
{
    hs_arena *scratch = &state->reader->scratch;
    size_t *index = hs_map_get(indexes, node->shape->class->address);
    if (!index && HS_PUSH(scratch, *classes, (hs_class_count){name_of(node), 0, 0}))
        index = hs_map_put(scratch, indexes, node->shape->class->address,
                           hs_arena_copy(scratch, &(size_t){classes->count - 1}, 1, sizeof *index));
    if (!index)
        return;
    classes->items[*index].instances += node->instances;
    classes->items[*index].bytes += node->bytes;
    EACH_CHILD (child, node)
        count_classes(state, child, indexes, classes);
}

/* A linked collection is entered from both its ends, and so has several nodes for its elements. */
static void count_kept(const hs_path_node *node, const hs_shape *shape, hs_class_count *kept)
{
    if (node->shape == shape) {
        kept->instances += node->instances;
        kept->bytes += node->bytes;
    } else if (is_container(node)) {
        EACH_CHILD (child, node)
            count_kept(child, shape, kept);
    }
}

static hs_keeper describe(const search *state, const candidate *found)
{
    hs_arena *arena = state->arena;
    hs_class_count kept = {hs_arena_string(arena, name_of(found->kept)), 0, 0};
    count_kept(found->top, found->kept->shape, &kept);
    hs_class_counts classes = {0};
    count_classes(state, found->top, &(hs_map){0}, &classes);
    hs_sort_class_counts(&classes);
    size_t count = 0;
    for (; count < classes.count && count < CLASSES_PER_KEEPER &&
           100 * classes.items[count].bytes >= found->top->total;
         count++)
        classes.items[count].name = hs_arena_string(arena, classes.items[count].name);
    const hs_class_count *largest = hs_arena_copy(arena, classes.items, count, sizeof *largest);
    hs_keeper keeper = {.kept = kept,
                        .bytes = found->top->total,
                        .classes = largest,
                        .class_count = largest ? count : 0};
    describe_way(state, found, &keeper);
    return keeper;
}

static int compare_keepers(const void *left, const void *right)
{
    int64_t difference = ((const hs_keeper *)right)->bytes - ((const hs_keeper *)left)->bytes;
    return (difference > 0) - (difference < 0);
}

hs_keepers hs_find_keepers(hs_reader *reader, hs_trace *trace, hs_arena *arena)
{
    search state = {reader, &trace->paths, arena,
                    .least = 1 + (int64_t)(trace->bytes / LEAST_SHARE)};
    hs_keepers keepers = {0};
    hs_total_paths(&trace->paths);
    HS_EACH (root, trace->paths.roots)
        if (root->node->total >= state.least)
            descend(&state, root, root->node);
    HS_EACH (found, state.candidates)
        HS_PUSH(arena, keepers, describe(&state, found));
    if (keepers.count)
        qsort(keepers.items, keepers.count, sizeof *keepers.items, compare_keepers);
    return keepers;
}

static hs_keepers find_keeper_of_most(hs_reader *reader, const hs_trace *trace, hs_arena *arena,
                                      bool (*is_sought)(const hs_shape *shape))
{
    const hs_path_node *most = NULL;
    HS_EACH (node, trace->paths.nodes)
        if ((*node)->shape && (*node)->instances > (most ? most->instances : 1) &&
            is_sought((*node)->shape))
            most = *node;
    search state = {reader, &trace->paths, arena, .least = 1};
    const hs_path_node *top = most;
    while (top && top->edge)
        top = top->edge->parent;
    HS_EACH (root, trace->paths.roots)
        if (most && root->node == top)
            add_candidate(&state, root, most);
    hs_keepers keepers = {0};
    HS_EACH (found, state.candidates)
        HS_PUSH(arena, keepers, describe(&state, found));
    return keepers;
}

static bool is_direct_buffer(const hs_shape *shape)
{
    return hs_equal(shape->class->name, "java.nio.DirectByteBuffer");
}

static bool is_loader(const hs_shape *shape)
{
    return shape->is_loader;
}

hs_keepers hs_find_buffer_keeper(hs_reader *reader, const hs_trace *trace, hs_arena *arena)
{
    return find_keeper_of_most(reader, trace, arena, is_direct_buffer);
}

hs_keepers hs_find_loader_keeper(hs_reader *reader, const hs_trace *trace, hs_arena *arena)
{
    return find_keeper_of_most(reader, trace, arena, is_loader);
}
