/* What our own process may take of the machine. */
#ifndef HS_PROC_OWN_LIMITS_H
#define HS_PROC_OWN_LIMITS_H

#include <stddef.h>

/* A descriptor may be kept open only if it is below this. That leaves half of them to whatever
 * program we are part of. */
int hs_kept_descriptor_limit(void);
/* By our affinity and our cgroup's quota; at least 1. */
size_t hs_count_usable_processors(void);

#endif
