/* The resolver takes no deadline and cannot be cancelled, so it runs in a thread that can be left.
 */
#include "io/lookup.h"

#include "base/worker.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    hs_endpoint endpoint;
    struct addrinfo *addresses;
    int code;
    atomic_int holders; /* the last one frees it */
} lookup;

static void release(lookup *query)
{
    if (atomic_fetch_sub(&query->holders, 1) > 1)
        return;
    if (query->addresses)
        freeaddrinfo(query->addresses);
    free(query);
}

static void resolve(lookup *query)
{
    char port[16];
    snprintf(port, sizeof port, "%d", query->endpoint.port);
    query->code =
        getaddrinfo(query->endpoint.host, port,
                    &(struct addrinfo){.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV},
                    &query->addresses);
}

static void *resolve_and_release(void *query)
{
    resolve(query);
    release(query);
    return NULL;
}

/* False if the deadline passed first. */
static bool await_answer(lookup *query, int64_t deadline)
{
    pthread_t thread;
    if (hs_start_thread(&thread, resolve_and_release, query) != 0) {
        query->holders--;
        resolve(query); /* a late answer is better than none */
        return true;
    }
    if (hs_join_thread(thread, deadline))
        return true;
    pthread_detach(thread);
    return false;
}

hs_error *hs_look_up(const hs_endpoint *endpoint, int64_t deadline, struct addrinfo **addresses)
{
    lookup *query = malloc(sizeof *query);
    if (!query)
        return hs_out_of_memory();
    *query = (lookup){.endpoint = *endpoint, .holders = 2};
    int code = await_answer(query, deadline) ? query->code : EAI_INPROGRESS;
    if (code == 0) {
        *addresses = query->addresses;
        query->addresses = NULL;
    }
    release(query);
    if (code == 0)
        return NULL;
    if (code == EAI_INPROGRESS)
        return hs_fail(HS_ERROR_UNREACHABLE, "Give its address instead, or " HS_HINT_MORE_TIME ".",
                       "unknown host %s: the name server did not answer in time", endpoint->host);
    return hs_fail(HS_ERROR_UNREACHABLE,
                   "Check its spelling. If a file was meant, there is none of that name.",
                   "unknown host %s: %s", endpoint->host, gai_strerror(code));
}
