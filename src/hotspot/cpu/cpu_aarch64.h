#ifndef HS_HOTSPOT_CPU_CPU_AARCH64_H
#define HS_HOTSPOT_CPU_CPU_AARCH64_H

#include "hotspot/cpu/cpu.h"

extern const hs_hotspot_cpu hs_hotspot_aarch64;

#endif
