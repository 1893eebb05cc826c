/* What a watch has found in one JVM so far: which findings are new, and which have ended. */
#ifndef WATCHING_KNOWN_TROUBLES_H
#define WATCHING_KNOWN_TROUBLES_H

#include "watching/store.h"

#define WATCH_TROUBLE_LIMIT 256

typedef struct {
    char key[64];
    const char *kind;
    int64_t culprit; /* the id of the first, or -1 */
    hs_severity severity;
    const hs_finding *finding; /* in the analysis in hand, or NULL */
    bool is_open, is_new, is_worse, wants_folder;
    int64_t since, absent_since; /* the latter is 0 while it is there */
    unsigned folder_count;       /* since `counted_since` */
    int64_t counted_since;
} watch_trouble;

/* Zero-initialise, and set the first three. */
typedef struct {
    watch_log *log;
    pid_t pid;
    int64_t stuck_after;
    watch_trouble items[WATCH_TROUBLE_LIMIT];
    size_t count;
    int64_t recheck_at;  /* when an analysis is needed to settle something; or 0 */
    int64_t retry_after; /* a folder that could not be written */
} watch_troubles;

/* Gives the kind of the worst finding that wants a folder, or NULL. */
const char *watch_match_findings(watch_troubles *troubles, const hs_analysis *analysis);
/* After that: logs what has changed. `folder` is NULL if none was written. */
void watch_log_changes(watch_troubles *troubles, const hs_analysis *analysis,
                       const watch_folder *folder);
bool watch_has_open_trouble(const watch_troubles *troubles);
/* For a JVM that has exited. */
void watch_end_troubles(watch_troubles *troubles);

#endif
