/* Hosts, by the user's own ssh. */
#ifndef FLEET_SSH_H
#define FLEET_SSH_H

#include "fleet/job.h"

/* `hosts` has commas or newlines between them. */
hs_error *fleet_list_hosts(hs_arena *arena, const char *hosts, fleet_places *places);
void fleet_visit_host(fleet_job *job, fleet_place *place);

#endif
