/* The ways by which objects were first reached. A node stands for all objects of one class that
 * hang from one field of its parent's objects, so a million entries of a map are one node. */
#ifndef HS_HOTSPOT_CENSUS_PATH_TREE_H
#define HS_HOTSPOT_CENSUS_PATH_TREE_H

#include "hotspot/meta/classes.h"

typedef enum {
    HS_SHAPE_INSTANCE,
    HS_SHAPE_MIRROR,
    HS_SHAPE_STACK_CHUNK,
    HS_SHAPE_REFERENCE_ARRAY,
    HS_SHAPE_PRIMITIVE_ARRAY
} hs_shape_kind;

typedef struct {
    uint32_t offset;
    bool is_weak;    /* the referent of a java.lang.ref.Reference */
    hs_address name; /* a Symbol */
} hs_reference_place;

/* What tracing needs of a class, and the count of its objects. */
typedef struct hs_shape {
    const hs_class *class;
    hs_shape_kind kind;
    bool is_loader, is_duplicate;
    struct hs_shape *alike; /* the one that nodes have: itself, or the first of its duplicates */
    HS_LIST(hs_reference_place) references;
    int64_t instances, bytes;
} hs_shape;

typedef struct hs_path_node hs_path_node;

typedef struct {
    hs_path_node *parent;
    hs_path_node *children; /* one for each class; the last that was met comes first */
    uint32_t misses;        /* objects that got no node, for lack of room */
} hs_path_edge;

struct hs_path_node {
    hs_shape *shape;    /* NULL for a root */
    hs_path_edge *edge; /* that leads here, or NULL */
    hs_path_node *next; /* of the same edge */
    int64_t instances, bytes;
    int64_t total; /* with all below it. Until hs_total_paths, only what has no node of its own */
    uint32_t depth;
    /* One for each of the shape's references, and a last one for elements and all else. */
    hs_path_edge edges[];
};

typedef struct {
    const char *kind, *name;
    const char *place; /* within a thread, or NULL */
    hs_path_node *node;
} hs_root;

/* Zero-initialise. */
typedef struct {
    hs_arena arena;
    HS_LIST(hs_path_node *) nodes; /* each after its parent */
    HS_LIST(hs_root) roots;
    hs_map roots_by_name;
    /* For the static field of a duplicated class: the node of its loaders. */
    hs_map loaders_by_root;
} hs_path_tree;

static inline size_t hs_last_edge_index(const hs_path_node *node)
{
    return node->shape ? node->shape->references.count : 0;
}

static inline hs_path_node *hs_parent_node(const hs_path_node *node)
{
    return node->edge ? node->edge->parent : NULL;
}

/* The edge from a root, which is made if it is new. It copies the name and the place. NULL when
 * memory runs out. */
hs_path_edge *hs_root_edge(hs_path_tree *tree, const char *kind, const char *name,
                           const char *place);
/* The node for an object that `edge` leads to. Where a structure repeats itself, as a list or a
 * tree does, that is an ancestor. NULL if there is no room for a node that may never matter. */
hs_path_node *hs_node_for(hs_path_tree *tree, hs_path_edge *edge, hs_shape *shape, uint64_t size);
void hs_total_paths(hs_path_tree *tree);

#endif
