#include "hotspot/cpu/cpu_list.h"

#include "base/error.h"
#include "hotspot/cpu/cpu_aarch64.h"
#include "hotspot/cpu/cpu_x86_64.h"

static const hs_hotspot_cpu *const cpus[] = {&hs_hotspot_x86_64, &hs_hotspot_aarch64};

_Static_assert(HS_COUNT(cpus) == HS_ARCH_COUNT, "each processor needs both of its tables");

const hs_hotspot_cpu *hs_hotspot_cpu_of(const hs_arch *arch)
{
    size_t i = 0;
    while (i + 1 < HS_COUNT(cpus) && cpus[i]->arch != arch)
        i++;
    return cpus[i];
}
