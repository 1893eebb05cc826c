/* The dumps of --ssh and --pods. */
#ifndef SOURCES_FLEET_DUMPS_H
#define SOURCES_FLEET_DUMPS_H

#include "sources/dump_results.h"

/* Adds the outcome of each host or pod to `results`. */
void cli_read_fleet(cli_results *results);

#endif
