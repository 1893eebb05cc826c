/* Reads what the libraries' tables name: the object that a thread waits on, and its facts. */
#ifndef HS_WAITS_HEAP_AWAITED_OBJECTS_H
#define HS_WAITS_HEAP_AWAITED_OBJECTS_H

#include "analysis/roles.h"
#include "waits/heap/heap_look.h"

/* Adds to the look's `awaited`. */
void hs_read_awaited_object(hs_heap_look *look, hs_seen_thread *seen);
void hs_read_pattern(hs_heap_look *look, hs_seen_thread *seen);

/* The object that a row of a library's table is about, or 0. */
hs_address hs_find_matched_object(hs_heap_look *look, const hs_seen_thread *seen,
                                  hs_wait_match match);
/* Follows the row's paths from there. What is known already stays. */
void hs_read_facts(hs_heap_look *look, const hs_wait_rule *rule, hs_address object,
                   hs_resource *resource);
/* Finds or adds the entry for an identity. It is new if it has no waiters yet. NULL when memory
 * runs out. */
hs_awaited *hs_awaited_entry(hs_heap_look *look, hs_resource_kind kind, hs_address identity);
void hs_add_holder(hs_heap_look *look, hs_resource *resource, int64_t id);

#endif
