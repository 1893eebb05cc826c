/* The dumps that a watch keeps of one JVM, and the folder that is made of them. */
#ifndef WATCHING_INCIDENT_H
#define WATCHING_INCIDENT_H

#include "watching/store.h"

#define WATCH_SERIES_LIMIT 3

/* Zero-initialise. */
typedef struct {
    hs_dump *dumps[WATCH_SERIES_LIMIT]; /* oldest first */
    int64_t taken_at[WATCH_SERIES_LIMIT];
    size_t count;
} watch_series;

/* Takes the dump over. Where it can, the series keeps one that is older than `span`: that dates the
 * waits of which the kernel does not know the age. */
void watch_extend_series(watch_series *series, hs_dump *dump, int64_t span);
void watch_free_series(watch_series *series);

/* `analysis` is that of the series. `vitals` may be NULL. */
hs_error *watch_write_incident(watch_store *store, pid_t pid, const char *kind,
                               const watch_series *series, const hs_analysis *analysis,
                               const hs_report *vitals, watch_folder *folder);

#endif
