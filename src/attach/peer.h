/* The JVM at the other end of Dynamic Attach, and its socket. */
#ifndef HS_ATTACH_PEER_H
#define HS_ATTACH_PEER_H

#include "base/clock.h"
#include "proc/identity.h"

#include <signal.h>

typedef struct {
    hs_process process;
    hs_vm_probe *probe;
    int root, tmp;               /* O_PATH, the target's own; -1 until first needed */
    int other_tmp;               /* -1 unless it keeps its socket elsewhere */
    int64_t chosen_timeout;      /* the caller's, for every request; 0 for the usual ones */
    int64_t timeout;             /* how long the request in hand may take to be answered */
    int64_t deadline;            /* when that time is up */
    int64_t sent_at;             /* when the last request went out */
    const sigset_t *mask_before; /* while signals are held, so that a wait can give way to one */
    int version;                 /* of the protocol that it speaks; 0 until asked */
    bool can_stream;
} hs_peer;

/* Close the peer whatever the outcome. */
hs_error *hs_peer_open(pid_t pid, hs_vm_probe *probe, hs_peer *peer);
void hs_peer_close(hs_peer *peer);
#define HS_ANSWER_TIMEOUT (10 * HS_SECOND) /* the usual one */

/* Starts the clock for a request: the chosen timeout, or else `usual`. Returns `peer`. */
hs_peer *hs_peer_start_clock(hs_peer *peer, int64_t usual);
/* Opens `root` and `tmp`. Fails for a user who may not attach. */
hs_error *hs_peer_enter(hs_peer *peer);
/* Learns from `identity` where its socket is. Without that, it is looked for in /tmp. */
hs_error *hs_peer_locate_socket(hs_peer *peer, const hs_identity *identity);

static inline int hs_peer_socket_directory(const hs_peer *peer)
{
    return peer->other_tmp >= 0 ? peer->other_tmp : peer->tmp;
}

typedef enum { HS_SOCKET_MISSING, HS_SOCKET_STALE, HS_SOCKET_PRESENT } hs_socket_state;

/* Looks at the socket file without connecting. Fails if something else has taken its name. */
hs_error *hs_peer_find_socket(hs_peer *peer, hs_socket_state *state);
/* Connects if the state is PRESENT, and only to a socket on which the target itself listens. */
hs_error *hs_peer_connect(hs_peer *peer, hs_socket_state *state, int *connection);
/* The error for a deadline that has passed, with the cause if the process shows one. */
hs_error *hs_peer_timed_out(hs_peer *peer, const char *failed_to);

#endif
