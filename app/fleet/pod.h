/* What the API server says of a pod, as far as getting into it needs that. */
#ifndef FLEET_POD_H
#define FLEET_POD_H

#include "child/child.h"
#include "io/json_reader.h"

typedef struct {
    const char *name, *image;
    const char *obstacle; /* why it does not run, or NULL */
    bool has_ended;
    bool has_failed;    /* it has ended, or cannot be started as it is */
    int64_t started_at; /* milliseconds since the epoch, or -1 */
    int sleeps_for;     /* in seconds, if that is its command; or -1 */
    bool suggests_java; /* by its image, command or environment */
    bool is_default;    /* the one that kubectl would choose */
    int64_t uid, gid;   /* -1 where only its image knows */
    bool must_not_be_root;
    cli_words added_capabilities, dropped_capabilities;
    const char *target; /* of an ephemeral one; or "" */
} fleet_container;

typedef HS_LIST(fleet_container) fleet_containers;

typedef struct fleet_pod {
    const char *name, *namespace;
    const char *phase;
    bool shares_processes;       /* among its containers */
    bool sees_node;              /* hostPID */
    fleet_containers containers; /* the likeliest to have a JVM come first */
    fleet_containers ephemeral;
} fleet_pod;

/* NULL unless it is a pod, with names that Kubernetes allows. */
fleet_pod *fleet_read_pod(hs_arena *arena, const hs_json_value *json);
/* As `kubectl --selector` takes it, from a deployment, a service or the like; or "". */
const char *fleet_read_selector(hs_arena *arena, const hs_json_value *json);

#endif
