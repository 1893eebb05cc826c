/* The counters that a JVM publishes in /tmp/hsperfdata_USER/PID. */
#ifndef HS_PROC_PERF_DATA_H
#define HS_PROC_PERF_DATA_H

#include "base/cursor.h"
#include "proc/process.h"

#define HS_PERF_DATA_LIMIT ((size_t)2 << 20)

typedef struct {
    char version[64];
    char command[1024];
    char capabilities[8]; /* the first is '1' when attach is enabled */
    int64_t created_ms;   /* since the epoch */
    bool initialized;
} hs_perf_data;

/* `value` stands at a number of 8 bytes, or at a string. */
typedef void hs_perf_visitor(void *context, const char *name, hs_cursor value);

/* These two are false unless the data are counters. */
bool hs_visit_perf_counters(const void *data, size_t size, hs_perf_visitor *visit, void *context);
bool hs_parse_perf_data(const void *data, size_t size, hs_perf_data *counters);
/* Reads the file of `process` under its /tmp, ignoring one that an earlier process left. */
bool hs_find_perf_data(const hs_process *process, int tmp, hs_perf_data *counters);

#endif
