/* The processors on which HotSpot can be read: all of those in arch/arch_list.h. */
#ifndef HS_HOTSPOT_CPU_CPU_LIST_H
#define HS_HOTSPOT_CPU_CPU_LIST_H

#include "hotspot/cpu/cpu.h"

/* Never NULL. */
const hs_hotspot_cpu *hs_hotspot_cpu_of(const hs_arch *arch);

#endif
