/* Whether the VM is waiting for a thread to reach a safepoint. */
#ifndef HS_HOTSPOT_VM_SAFEPOINT_H
#define HS_HOTSPOT_VM_SAFEPOINT_H

#include "hotspot/vm/vm.h"

/* The VM has asked this JavaThread to stop, and it has not. Where that cannot be told, it gives
 * false and sets `lacks_poll_word`. */
bool hs_thread_is_awaited(hs_vm *vm, hs_address thread);

/* False if all threads poll one page. */
bool hs_has_thread_local_polls(hs_vm *vm);

#endif
