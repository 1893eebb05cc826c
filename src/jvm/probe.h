/* What attach needs to know, read from the VM's memory while it runs. */
#ifndef HS_JVM_PROBE_H
#define HS_JVM_PROBE_H

#include "proc/identity.h"

void hs_probe_vm(const hs_process *process, hs_vm_facts *facts);

#endif
