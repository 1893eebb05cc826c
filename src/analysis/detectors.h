/* The list of detectors. Each has a file in detectors/, and a row here. */
#ifndef HS_ANALYSIS_DETECTORS_H
#define HS_ANALYSIS_DETECTORS_H

#include "analysis/summary.h"

/* The columns are those of hs_detector. The rows run from top to bottom, and each passes over the
 * troubles and threads that an earlier finding accounts for; so a cause goes above its symptoms. */
// clang-format off
#define HS_DETECTORS(ROW) \
    ROW(hs_detect_crash,                "crash",                 10, HS_OWN_FRAME_FIRST, "a crash") \
    ROW(hs_detect_stopped,              "stopped",               15, 0,                  "been stopped") \
    ROW(hs_detect_safepoint,            "safepoint",             50, HS_USES_CPU,        "a safepoint held up") \
    ROW(hs_detect_full_heap,            "full_heap",             53, HS_USES_CPU,        "trouble with the heap") \
    ROW(hs_detect_deadlock,             "deadlock",              20, HS_ALWAYS_LISTED,   "a deadlock") \
    ROW(hs_detect_class_initialization, "class_initialization",  30, 0,                  "a stuck class initializer") \
    ROW(hs_detect_orphaned_lock,        "orphaned_lock",         40, 0,                  "an orphaned lock") \
    ROW(hs_detect_memory_limit,         "limit",                 55, 0,                  "met a limit of memory") \
    ROW(hs_detect_pinned,               "pinned",                90, 0,                  "a pinned virtual thread") \
    ROW(hs_detect_read_write_lock,      "read_write_lock",       70, 0,                  "a stuck read-write lock") \
    ROW(hs_detect_contention,           "contention",            60, 0,                  "threads stuck at a lock") \
    ROW(hs_detect_stalled_pool,         "stalled_pool",          80, 0,                  "a stalled pool") \
    ROW(hs_detect_blocked_event_loop,   "blocked_event_loop",    85, 0,                  "a blocked event loop") \
    ROW(hs_detect_resource_exhausted,   "resource_exhausted",    83, 0,                  "an exhausted resource") \
    ROW(hs_detect_limit,                "limit",                 56, 0,                  "met a limit") \
    ROW(hs_detect_runaway_threads,      "runaway_threads",      110, 0,                  "runaway threads") \
    ROW(hs_detect_cpu,                  "cpu",                  100, HS_USES_CPU,        "a thread that spins") \
    ROW(hs_detect_no_progress,          "no_progress",          120, 0,                  "a stuck thread") \
    ROW(hs_detect_throttling,           "throttling",           130, 0,                  "used up the CPU quota") \
    ROW(hs_detect_deaf_port,            "deaf_port",            115, 0,                  "a deaf port")
// clang-format on

#define HS_DECLARE_DETECTOR(detect, kind, rank, flags, phrase) void detect(hs_jvm_analysis *jvm);
HS_DETECTORS(HS_DECLARE_DETECTOR)

#endif
