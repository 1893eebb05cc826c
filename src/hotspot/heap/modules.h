/* The module of a class. */
#ifndef HS_HOTSPOT_HEAP_MODULES_H
#define HS_HOTSPOT_HEAP_MODULES_H

#include "hotspot/meta/classes.h"

/* Either is NULL if the module has none. The strings are in the arena for results. */
typedef struct {
    const char *name, *version;
} hs_module;

hs_module hs_module_of(hs_reader *reader, const hs_class *class);

#endif
