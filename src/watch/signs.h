/* What probes have found that suggests trouble, and when each is next worth a true analysis. */
#ifndef HS_WATCH_SIGNS_H
#define HS_WATCH_SIGNS_H

#include "base/clock.h"

#include <stdbool.h>
#include <stddef.h>

#define HS_SIGN_LIMIT 128
#define HS_SECOND_ANALYSIS (1900 * HS_MILLISECOND) /* two probes after the first sighting */

typedef struct {
    uint64_t key;
    int64_t since, due_at;
    int64_t analyzed_at;        /* when it was last due; or 0 */
    unsigned sightings, misses; /* the latter in a row */
    bool was_analyzed;          /* while it was there, due or not */
} hs_sign;

/* Zero-initialise, and set the first. */
typedef struct {
    unsigned least_sightings; /* before a sign is due */
    hs_sign items[HS_SIGN_LIMIT];
    size_t count;
    bool has_eased; /* since the last analysis, a sign that it met has gone */
} hs_signs;

/* A look notes each sign that it finds, and then ends. A sign outlasts one look that misses it. */
void hs_note_sign(hs_signs *signs, uint64_t key);
void hs_end_look(hs_signs *signs);
/* Whether another look is to decide that a sign is there, or is gone. */
bool hs_has_doubtful_sign(const hs_signs *signs);
bool hs_has_due_sign(const hs_signs *signs);
/* Whether one is due that has lasted for `age`, and has had no analysis since it reached that. */
bool hs_has_fresh_sign(const hs_signs *signs, int64_t age);
void hs_note_analysis(hs_signs *signs, int64_t stuck_after);

#endif
