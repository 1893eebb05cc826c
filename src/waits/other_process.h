/* The process at the other end of a pipe, a lock or a waitFor. */
#ifndef HS_WAITS_OTHER_PROCESS_H
#define HS_WAITS_OTHER_PROCESS_H

#include "waits/kernel_look.h"

/* Our id for the child that the JVM knows by `inner_id`; or 0. */
pid_t hs_find_child(hs_kernel_look *look, int64_t inner_id);
/* Fills in the pid, the program, and what it is doing. The pipes that the dump's threads read must
 * have been named by then. */
void hs_describe_other_process(hs_kernel_look *look, pid_t pid, hs_resource *resource);

#endif
