/* A dump with all that an analysis can use, read while the JVM runs. A thread that moves may be
 * misread, so it only ever decides whether a true dump is taken, and is shown to nobody. */
#ifndef HS_WATCH_UNPAUSED_DUMP_H
#define HS_WATCH_UNPAUSED_DUMP_H

#include "jvm/jvm.h"
#include "watch/thread_table.h"

/* `jvm` has its `probed` snapshot. Notes in `table` what each thread is for. */
hs_error *hs_take_unpaused_dump(hs_jvm *jvm, hs_thread_table *table, hs_dump **dump);

#endif
