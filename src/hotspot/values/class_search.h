/* Finding the class that a path starts with. */
#ifndef HS_HOTSPOT_VALUES_CLASS_SEARCH_H
#define HS_HOTSPOT_VALUES_CLASS_SEARCH_H

#include "hotspot/meta/classes.h"
#include "hotspot/vm/thread_list.h"

typedef struct {
    hs_addresses klasses; /* one for each loader that has it */
    const char *rest;     /* of the path */
} hs_class_match;

/* A dot may stand for a dollar sign, and the package may be left out if only one has such a class.
 * The longest name wins. The error suggests the near ones. */
hs_error *hs_find_classes(hs_reader *reader, const char *path, hs_arena *arena,
                          hs_class_match *match);
/* "bootstrap", or the loader's class and address; NULL if that cannot be read. */
const char *hs_describe_loader(hs_reader *reader, const hs_class *class);

#endif
