#ifndef HS_HOTSPOT_CPU_CPU_X86_64_H
#define HS_HOTSPOT_CPU_CPU_X86_64_H

#include "hotspot/cpu/cpu.h"

extern const hs_hotspot_cpu hs_hotspot_x86_64;

#endif
