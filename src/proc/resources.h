/* A process's threads, descriptors and memory, against its own limits. */
#ifndef HS_PROC_RESOURCES_H
#define HS_PROC_RESOURCES_H

#include "proc/process.h"

/* Fills in that part of `vitals`, and whether the process is stopped, frozen or traced. */
void hs_read_resources(const hs_process *process, hs_vitals *vitals);
/* Whether none of its threads can run: each is stopped, or their cgroup is frozen. */
bool hs_stands_still(const hs_process *process);

#endif
