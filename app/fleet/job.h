/* What the visits of one command line share. */
#ifndef FLEET_JOB_H
#define FLEET_JOB_H

#include "cli/progress.h"
#include "fleet/answers.h"

#include <pthread.h>

#define FLEET_PLACE_LIMIT 10000

typedef struct {
    const cli_arguments *arguments;
    cli_words words;  /* hotstack's arguments in each place */
    int64_t patience; /* with each */
    size_t place_count;
    pthread_mutex_t lock; /* of standard error, with its line of progress */
    cli_progress progress;
} fleet_job;

/* A host or a pod. */
typedef struct {
    const char *name;
    const struct fleet_pod *pod; /* NULL for a host */
    fleet_answers answers;
    bool is_done;
} fleet_place;

typedef HS_LIST(fleet_place) fleet_places;

#endif
