/* The threads that run no Java code: the VM's own, and those of native libraries. */
#ifndef HS_HOTSPOT_THREADS_VM_THREADS_H
#define HS_HOTSPOT_THREADS_VM_THREADS_H

#include "hotspot/vm/java_thread.h"

/* The target's threads that are not among `java`, listed in the scratch arena; unless `wants_all`,
 * only those of the VM, and one that crashed. */
hs_threads hs_read_non_java_threads(hs_reader *reader, const hs_java_threads *java, bool wants_all);
/* By the name that the system knows, which early builds of JDK 8 do not set. */
bool hs_is_named_as_vm_thread(const hs_os_thread *os);

#define HS_VM_THREAD_NAME "VM Thread"
/* The one that carries out all that needs a safepoint; NULL unless just one has that name. */
const hs_os_thread *hs_find_vm_thread(const hs_target *target);

#endif
