/* Runs a command line on each of its hosts or pods, several at a time. */
#ifndef FLEET_GATHER_H
#define FLEET_GATHER_H

#include "fleet/answers.h"

/* Its notes and failures have been said. It is freed afterwards. */
typedef void fleet_receiver(void *context, fleet_answers *answers);

/* The answers come in the order of their places, on the calling thread. Returns the exit status, as
 * far as the places decide it. */
int fleet_gather(const cli_arguments *arguments, fleet_receiver *receive, void *context);
/* "host" or "pod" */
const char *fleet_noun(const cli_arguments *arguments);

#endif
