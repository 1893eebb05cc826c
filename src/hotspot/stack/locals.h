/* The values of a frame's arguments and locals. */
#ifndef HS_HOTSPOT_STACK_LOCALS_H
#define HS_HOTSPOT_STACK_LOCALS_H

#include "hotspot/code/variables.h"
#include "hotspot/stack/physical_frames.h"
#include "hotspot/values/object_values.h"

/* For a reader that has `locals`. `frame` is one of the walk's, and `scope` one of its site's. */
const hs_value *hs_read_locals(const hs_walk *walk, const hs_physical_frame *frame,
                               const hs_scope_desc *scope);

typedef void hs_reference_visitor(void *context, const hs_variable *variable, hs_address object);
/* Visits what the variables of a frame that is not running refer to, also those out of scope. */
void hs_visit_references(const hs_walk *walk, const hs_physical_frame *frame,
                         const hs_scope_desc *scope, hs_reference_visitor *visit, void *context);

#endif
