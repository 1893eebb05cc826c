/* Finds the JVMs of a pod, by the least invasive way into each of its containers. */
#ifndef FLEET_POD_VISIT_H
#define FLEET_POD_VISIT_H

#include "fleet/job.h"

void fleet_visit_pod(fleet_job *job, fleet_place *place);

#endif
