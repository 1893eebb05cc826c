/* The counters that a JVM publishes in /tmp/hsperfdata_USER/PID. */
#ifndef HS_PROC_PERF_DATA_H
#define HS_PROC_PERF_DATA_H

#include "proc/process.h"

typedef struct {
    char version[64];
    char command[1024];
    char capabilities[8]; /* the first is '1' when attach is enabled */
    int64_t created_ms;   /* since the epoch */
    bool initialized;
} hs_perf_data;

bool hs_parse_perf_data(const void *data, size_t size, hs_perf_data *counters);
/* Reads the file of `process` under its /tmp, ignoring one that an earlier process left. */
bool hs_find_perf_data(const hs_process *process, int tmp, hs_perf_data *counters);

#endif
