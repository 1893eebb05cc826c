#include "hotspot/census/path_tree.h"

/* Beyond the first, only a well used edge or a large object gets a node. */
#define THRIFTY_SIZE ((size_t)16 << 20)
#define SIZE_LIMIT ((size_t)32 << 20)
#define WELL_USED 512
#define LARGE_OBJECT ((uint64_t)64 << 10)
#define DEPTH_LIMIT 200
#define CLASSES_PER_EDGE_LIMIT 256

static hs_path_node *add_node(hs_path_tree *tree, hs_path_edge *edge, hs_shape *shape)
{
    size_t edge_count = 1 + (shape ? shape->references.count : 0);
    hs_path_node *node =
        hs_arena_array(&tree->arena, 1, sizeof *node + edge_count * sizeof *node->edges);
    if (!node || !HS_PUSH(&tree->arena, tree->nodes, node))
        return NULL;
    node->shape = shape;
    for (size_t i = 0; i < edge_count; i++)
        node->edges[i].parent = node;
    if ((node->edge = edge)) {
        node->depth = edge->parent->depth + 1;
        node->next = edge->children;
        edge->children = node;
    }
    return node;
}

hs_path_edge *hs_root_edge(hs_path_tree *tree, const char *kind, const char *name,
                           const char *place)
{
    hs_arena *arena = &tree->arena;
    uint64_t key = hs_hash_text(hs_hash_text(hs_hash_text(HS_HASH_START, kind), name), place);
    hs_path_node *node = hs_map_get(&tree->roots_by_name, key);
    if (!node && (node = hs_map_put(arena, &tree->roots_by_name, key, add_node(tree, NULL, NULL))))
        HS_PUSH(arena, tree->roots,
                (hs_root){kind, hs_arena_string(arena, name),
                          place ? hs_arena_string(arena, place) : NULL, node});
    return node ? node->edges : NULL;
}

static bool is_same_step(const hs_path_edge *left, const hs_path_edge *right)
{
    return left->parent->shape == right->parent->shape &&
           left - left->parent->edges == right - right->parent->edges;
}

/* A step may be taken twice, as in a map of maps. The third time it is a cycle of classes. */
static hs_path_node *find_repeated(const hs_path_edge *edge, const hs_shape *shape)
{
    hs_path_node *nearest = NULL;
    for (hs_path_node *node = edge->parent; node->edge; node = node->edge->parent) {
        if (node->shape != shape || !is_same_step(node->edge, edge))
            continue;
        if (nearest)
            return nearest;
        nearest = node;
    }
    return NULL;
}

hs_path_node *hs_node_for(hs_path_tree *tree, hs_path_edge *edge, hs_shape *shape, uint64_t size)
{
    if (edge->parent->shape == shape)
        return edge->parent;
    size_t passed = 0;
    for (hs_path_node **link = &edge->children, *node; (node = *link); link = &node->next, passed++)
        if (node->shape == shape) {
            *link = node->next;
            node->next = edge->children;
            return edge->children = node;
        }
    hs_path_node *repeated = find_repeated(edge, shape);
    if (repeated)
        return repeated;
    bool is_plentiful = tree->arena.total < THRIFTY_SIZE && passed < CLASSES_PER_EDGE_LIMIT;
    if (tree->arena.total > SIZE_LIMIT || edge->parent->depth == DEPTH_LIMIT ||
        !(is_plentiful || size >= LARGE_OBJECT || ++edge->misses % WELL_USED == 0))
        return NULL;
    return add_node(tree, edge, shape);
}

void hs_total_paths(hs_path_tree *tree)
{
    for (size_t i = tree->nodes.count; i-- > 0;) {
        hs_path_node *node = tree->nodes.items[i];
        node->total += node->bytes;
        if (node->edge)
            node->edge->parent->total += node->total;
    }
}
