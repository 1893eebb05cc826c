/* The list of detectors. Each has a file in detectors/, and a row here. */
#ifndef HS_ANALYSIS_DETECTORS_H
#define HS_ANALYSIS_DETECTORS_H

#include "analysis/summary.h"

/* The columns are those of hs_detector. The rows run from top to bottom, and some pass over the
 * threads that an earlier finding accounts for; so a cause goes above its symptoms. */
// clang-format off
#define HS_DETECTORS(ROW) \
    ROW(hs_detect_crash,                "crash",                 10, 0) \
    ROW(hs_detect_safepoint,            "safepoint",             50, 0) \
    ROW(hs_detect_deadlock,             "deadlock",              20, HS_ALWAYS_LISTED) \
    ROW(hs_detect_orphaned_lock,        "orphaned_lock",         40, 0) \
    ROW(hs_detect_read_write_lock,      "read_write_lock",       70, 0) \
    ROW(hs_detect_contention,           "contention",            60, 0) \
    ROW(hs_detect_class_initialization, "class_initialization",  30, 0) \
    ROW(hs_detect_stalled_pool,         "stalled_pool",          80, 0) \
    ROW(hs_detect_pinned,               "pinned",                90, 0) \
    ROW(hs_detect_cpu,                  "cpu",                  100, 0) \
    ROW(hs_detect_runaway_threads,      "runaway_threads",      110, 0) \
    ROW(hs_detect_no_progress,          "no_progress",          120, 0)
// clang-format on

#define HS_DECLARE_DETECTOR(detect, kind, rank, flags) void detect(hs_jvm_analysis *jvm);
HS_DETECTORS(HS_DECLARE_DETECTOR)

/* So many threads behind one lock or class are a finding, whatever the holder does. */
#define HS_MANY_WAITERS 3

#endif
