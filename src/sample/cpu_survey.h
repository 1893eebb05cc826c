/* How much CPU each thread uses now; or, if it uses none, since when. */
#ifndef HS_SAMPLE_CPU_SURVEY_H
#define HS_SAMPLE_CPU_SURVEY_H

#include "access/target.h"
#include "base/map.h"
#include "model/dump.h"
#include "proc/process.h"

/* Of the time, on a processor or in the queue for one: such a thread wants all that it can get. */
#define HS_WANTING_PERCENT 60

/* Zero-initialise. */
typedef struct {
    hs_target listing; /* only its threads and its arena are used */
    hs_map uses;       /* by the ids that the JVM knows */
    hs_map sleepers;   /* for hs_query */
} hs_cpu_survey;

/* Watches for `window`, which may be 0: then it finds only for how long each thread has slept. A
 * signal that is handled meanwhile gives HS_ERROR_INTERRUPTED. */
hs_error *hs_survey_cpu(const hs_process *process, int64_t window, hs_cpu_survey *survey);
/* The seconds for which one of the `listing` has slept; not positive if it has not, or if that is
 * not known. */
double hs_surveyed_sleep(const hs_cpu_survey *survey, const hs_os_thread *thread);
/* Gives the dump's threads their use, and adds any busy thread that it lacks. */
void hs_apply_cpu_survey(const hs_cpu_survey *survey, hs_dump *dump);
/* Before that: a thread that has woken between the survey and the dump is in another wait now. */
void hs_forget_ended_sleeps(const hs_process *process, const hs_dump *dump, hs_cpu_survey *survey);
void hs_cpu_survey_free(hs_cpu_survey *survey);
#define HS_AUTO_CPU_SURVEY __attribute__((cleanup(hs_cpu_survey_free)))

#endif
