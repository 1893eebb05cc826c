/* The objects that words of unknown type may refer to: those of stacks, registers and stack chunks.
 * What is found this way may be dead, or no object at all. */
#ifndef HS_HOTSPOT_HEAP_LOOSE_WORDS_H
#define HS_HOTSPOT_HEAP_LOOSE_WORDS_H

#include "hotspot/vm/java_thread.h"

typedef struct {
    hs_reader *reader;
    void *context;
    /* `object` may be 0. Returns false to stop. */
    bool (*visit)(void *context, hs_address object);
} hs_candidate_visitor;

/* Visits its registers if it is in motion. Returns where its stack's Java frames start, or 0. */
hs_address hs_visit_register_words(const hs_candidate_visitor *visitor,
                                   const hs_java_thread *thread);
void hs_visit_stack_words(const hs_candidate_visitor *visitor, const hs_java_thread *thread,
                          hs_address from, hs_address to);
/* With a bitmap, a chunk's oops are known for sure, and are compressed if the heap's are. */
bool hs_chunk_has_bitmap(hs_reader *reader, hs_address chunk);
void hs_visit_chunk_words(const hs_candidate_visitor *visitor, hs_address chunk);

#endif
