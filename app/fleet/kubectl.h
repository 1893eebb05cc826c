/* The user's own kubectl, with the flags for it that we were given. */
#ifndef FLEET_KUBECTL_H
#define FLEET_KUBECTL_H

#include "fleet/job.h"
#include "fleet/pod.h"

/* `kubectl VERB POD`, to which flags can be added. */
cli_words fleet_kubectl_on(hs_arena *arena, const cli_arguments *arguments, const char *verb,
                           const fleet_pod *pod);
/* Those of --pods that have not ended. */
hs_error *fleet_list_pods(hs_arena *arena, const fleet_job *job, fleet_places *places);
/* The same pod, as it is now. */
hs_error *fleet_get_pod(hs_arena *arena, const cli_arguments *arguments, const fleet_pod *pod,
                        int64_t deadline, const fleet_pod **fresh);

#endif
