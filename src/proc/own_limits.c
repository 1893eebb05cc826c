#include "proc/own_limits.h"

#include "model/resource.h"
#include "proc/cgroup.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

int hs_kept_descriptor_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur / 2 < INT32_MAX ? (int)(limit.rlim_cur / 2) : INT32_MAX;
}

size_t hs_count_usable_processors(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    int count = CPU_COUNT(&allowed);
    hs_vitals vitals = {.cpu_quota = HS_UNKNOWN};
    hs_process self;
    hs_error *error = hs_process_open(getpid(), &self);
    if (!error)
        hs_read_cgroup(&self, &vitals);
    hs_error_free(error);
    hs_process_close(&self);
    if (vitals.cpu_quota >= 0 && vitals.cpu_quota < count)
        count = (int)vitals.cpu_quota;
    return count > 1 ? (size_t)count : 1;
}
