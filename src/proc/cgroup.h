/* What a process's cgroup allows it, and how much of that is used. */
#ifndef HS_PROC_CGROUP_H
#define HS_PROC_CGROUP_H

#include "proc/process.h"

/* Fills in the cgroup's part of `vitals`. A limit is the tightest among the group and those above
 * it, and what is used is counted in the group that has that limit. */
void hs_read_cgroup(const hs_process *process, hs_vitals *vitals);
/* The same, from the text of a cgroup file and a mountinfo file, whose paths lie below `root`. */
void hs_read_cgroup_below(int root, const char *groups, const char *mounts, hs_vitals *vitals);
/* For our own process, by its affinity and its quota; at least 1. */
size_t hs_count_usable_processors(void);

#endif
