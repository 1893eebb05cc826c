/* Stacks that the JVM has cut at -XX:MaxJavaStackTraceDepth. Its text does not mark them. */
#ifndef HS_MODEL_DEPTH_H
#define HS_MODEL_DEPTH_H

#include "model/dump.h"

/* Marks the stacks that reach `limit`, and no others. 0 is no limit, as for the JVM. */
void hs_mark_cut_stacks(hs_dump *dump, size_t limit);
/* For a saved dump, which does not say: the limit that its deepest stacks show, or 0. */
size_t hs_infer_depth_limit(const hs_dump *dump);
/* The limit at which stacks were cut, if that could not be inferred from their text; or 0. */
size_t hs_unapparent_depth_limit(const hs_dump *dump);
size_t hs_count_cut_stacks(const hs_dump *dump);
/* Adds a note if there are any. */
void hs_note_cut_stacks(hs_dump *dump);

#endif
