/* The objects that threads' frames refer to. */
#ifndef HS_HOTSPOT_CENSUS_STACK_ROOTS_H
#define HS_HOTSPOT_CENSUS_STACK_ROOTS_H

#include "hotspot/vm/java_thread.h"

typedef struct {
    hs_address object;
    const char *thread;       /* NULL for a virtual thread that is not mounted */
    const hs_routine *method; /* or NULL */
    const char *variable;     /* or NULL */
    bool is_doubtful;         /* it is from a word of unknown type */
} hs_stack_root;

typedef HS_LIST(hs_stack_root) hs_stack_roots;

/* In the arena for results. Each thread's outermost frame comes first, since that is where a
 * structure is at home; the inner ones only work on it. False if time ran out. */
bool hs_read_stack_roots(hs_reader *reader, const hs_java_threads *threads, hs_stack_roots *roots);

typedef struct hs_root_reader hs_root_reader;

/* In the scratch arena; NULL when memory runs out. */
hs_root_reader *hs_new_chunk_root_reader(hs_reader *reader, hs_stack_roots *roots);
/* Appends those of the frames in a stack chunk, in the same order. */
void hs_add_chunk_roots(hs_root_reader *state, hs_address chunk);

/* In the arena for results; "<unknown>" if it cannot be read. */
const char *hs_name_of_thread(hs_reader *reader, hs_address object);

#endif
