/* Native frames among the Java ones.
 *
 * Java frames come from the same walk as without -m. Native code runs at the top of a stack, and
 * below each place where it called Java; each such run of frames is unwound on its own. */
#ifndef HS_QUERY_NATIVE_FRAMES_H
#define HS_QUERY_NATIVE_FRAMES_H

#include "native/library.h"
#include "snapshot/snapshot.h"

/* Has the cache read the used part of each stack that is to be unwound after the release. */
void hs_fetch_native_stacks(hs_snapshot *snapshot);

/* Before the pause, these give `unwound` to the spared threads that need no stop for it. The first
 * is for `threads`, which have just been walked; the second for all that remain. */
void hs_unwind_java_sleepers(hs_snapshot *snapshot, hs_native *native,
                             const hs_java_threads *threads);
void hs_unwind_other_sleepers(hs_snapshot *snapshot, hs_native *native);

/* Naming takes a pass over each symbol table, so a recording leaves it to its end. */
typedef enum { HS_NAME_NOW, HS_NAME_LATER } hs_naming;

/* Adds native frames to the snapshot's Java threads, which have been walked, and to `others`.
 * Returns how many of them have a gap. */
size_t hs_add_native_frames(hs_snapshot *snapshot, hs_native *native, const hs_threads *others,
                            hs_naming naming);

#endif
