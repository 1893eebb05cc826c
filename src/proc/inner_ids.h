/* The ids that a process and its threads have in their own pid namespace, on a kernel whose status
 * files do not list them. They are found in the /proc that the process itself sees. */
#ifndef HS_PROC_INNER_IDS_H
#define HS_PROC_INNER_IDS_H

#include "base/map.h"
#include "proc/process.h"

/* Sets `is_nested` and `inner_id` in its status. */
void hs_find_inner_id(hs_process *process);
/* From the id of each thread as we see it to a pid_t; empty if that cannot be told. */
hs_map hs_map_inner_thread_ids(const hs_process *process, hs_arena *arena);

#endif
