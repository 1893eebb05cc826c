/* The elements of the JDK's lists, sets, queues and maps. */
#ifndef HS_HOTSPOT_VALUES_COLLECTIONS_H
#define HS_HOTSPOT_VALUES_COLLECTIONS_H

#include "hotspot/meta/classes.h"

typedef struct hs_collection_row hs_collection_row;

typedef struct {
    hs_address object;     /* the one that has the elements, within any wrappers */
    const hs_class *class; /* its class, or the ancestor that is known */
    const hs_collection_row *row;
    bool is_map;
    bool is_key_set; /* the elements are the keys of `object` */
} hs_collection;

typedef enum { HS_TRAVERSAL_WHOLE, HS_TRAVERSAL_CUT, HS_TRAVERSAL_BROKEN } hs_traversal_end;

/* `key` counts only for a map. Returns false to stop. */
typedef bool hs_element_visitor(void *context, hs_address key, hs_address value);

/* Does a search ahead of time that would otherwise fall into a pause. */
void hs_prepare_collections(hs_reader *reader);
/* False unless the object is a collection that is known. */
bool hs_open_collection(hs_reader *reader, hs_address object, hs_collection *collection);
/* Each element, node and empty bin takes a step. It also ends at the reader's deadline. */
hs_traversal_end hs_visit_elements(hs_reader *reader, const hs_collection *collection,
                                   uint64_t step_limit, hs_element_visitor *visit, void *context);
/* HS_UNKNOWN if it cannot be read. One that records no size is counted, and sets `*is_partial` if
 * the steps run out. */
int64_t hs_collection_size(hs_reader *reader, const hs_collection *collection, uint64_t step_limit,
                           bool *is_partial);

typedef struct {
    uint32_t hashes[3]; /* those that the key may have */
    size_t hash_count;
    /* Negative if the key comes before that one. It gets the visitor's context. */
    int (*compare)(void *context, hs_address key);
} hs_key_guide;

/* Visits the entries of a map among which it would seek a key. Cut if its way is not known. */
hs_traversal_end hs_visit_near_key(hs_reader *reader, const hs_collection *map,
                                   const hs_key_guide *guide, hs_element_visitor *visit,
                                   void *context);
/* False unless the collection is kept in one array, and has that element. */
bool hs_find_element_at_once(hs_reader *reader, const hs_collection *collection, uint64_t index,
                             hs_address *element);

#endif
