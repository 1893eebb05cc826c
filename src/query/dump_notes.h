/* What a dump that was read from outside says of itself: its title, its time, and what it lacks. */
#ifndef HS_QUERY_DUMP_NOTES_H
#define HS_QUERY_DUMP_NOTES_H

#include "snapshot/snapshot.h"

/* A gap that the JVM's own dump would not have. */
void hs_add_shortfall(hs_dump *dump, const char *gap);
/* That the JVM ran while it was read, and why. */
void hs_note_denial(const hs_snapshot *snapshot, hs_dump *dump);
/* What the reader could not find or check. */
void hs_note_losses(const hs_snapshot *snapshot, hs_dump *dump);
/* The VM's name and version, the time, the pause, and the target's own notes. */
void hs_describe_snapshot(hs_snapshot *snapshot, hs_dump *dump);
/* Stacks that are broken or cut, and threads that hold up a safepoint. */
void hs_note_troubled_threads(hs_dump *dump);
/* Its length, and whether it overran its limit. */
void hs_note_pause(hs_dump *dump, int64_t pause, hs_pause_limit limit);

#endif
