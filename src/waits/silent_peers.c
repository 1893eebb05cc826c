/* An asynchronous client sends a request, and then waits on a future or a queue while some other
 * thread reads. Whatever the library, the kernel's clocks tie the two together: the connection has
 * been silent for just as long as the thread has slept. */
#include "waits/silent_peers.h"

#include "analysis/activity.h"
#include "base/instant.h"
#include "base/text.h"
#include "waits/traffic.h"

#define ASKED_LIMIT 1000 /* connections whose times are asked for */
/* In seconds: how long before the wait a request may have gone out, and how long after. */
#define SENT_BEFORE 0.4
#define SENT_AFTER 0.75
#define LONGEST_REQUEST 3 /* in segments */

typedef struct {
    const hs_socket *socket;
    double silence; /* as of the dump */
    hs_sender last_sender;
    const hs_resource *resource; /* once a thread has been matched to it */
} connection;

typedef HS_LIST(connection) connections;

static bool awaits_other_thread(const hs_thread *thread)
{
    hs_resource_kind kind = hs_awaited_kind(thread);
    bool lacks_peer = kind == HS_SOCKET && !(thread->waits_on && thread->waits_on->name);
    return thread->still_seconds >= HS_LONG_SECONDS && !hs_awaits_work(thread) &&
           (lacks_peer ||
            (hs_activity_of(thread) == HS_WAITING &&
             (!kind || kind == HS_FUTURE || kind == HS_LATCH || kind == HS_SEMAPHORE)));
}

static connections list_outbound(hs_kernel_look *look)
{
    connections found = {0};
    const hs_sockets *sockets = hs_sockets_of(look);
    size_t asked = 0;
    HS_EACH (socket, sockets->all) {
        const char *state = hs_tcp_state(socket);
        hs_traffic traffic;
        if (!state || !hs_equal(state, "ESTABLISHED") || hs_listener_of(sockets, socket) ||
            !hs_is_own_socket(look, socket) || asked++ >= ASKED_LIMIT ||
            !hs_read_traffic(sockets, socket, &traffic))
            continue;
        if (!traffic.bytes_received && traffic.segments_sent > LONGEST_REQUEST)
            continue; /* a stream of logs or metrics, which is never answered */
        double since_dump = (double)(hs_instant_now() - look->dump->instant) / 1000;
        HS_PUSH(&look->arena, found,
                (connection){socket, hs_silence_of(&traffic) - since_dump, hs_last_sender(&traffic),
                             NULL});
    }
    return found;
}

/* One that was answered just before the wait is idle now, unless the thread is reading a reply. */
static connection *match(const connections *all, const hs_thread *thread)
{
    bool is_reading = hs_is_near_top(thread, HS_ROLE_READS_STREAM);
    connection *best = NULL;
    double least = 0;
    HS_EACH (candidate, *all) {
        double lead = candidate->silence - thread->still_seconds;
        double distance = lead < 0 ? -lead : lead;
        bool is_unanswered = hs_has_sent_last(candidate->last_sender);
        if (lead > SENT_BEFORE || lead < (is_unanswered ? -SENT_AFTER : -SENT_BEFORE) ||
            !(is_unanswered || is_reading) || (best && distance >= least))
            continue;
        best = candidate;
        least = distance;
    }
    return best;
}

void hs_match_silent_peers(hs_kernel_look *look)
{
    hs_arena *arena = &look->dump->arena;
    connections all = {0};
    bool are_listed = false;
    HS_EACH (thread, look->dump->threads) {
        if (look->dump->instant < 0 || !awaits_other_thread(*thread))
            continue;
        if (!are_listed)
            all = list_outbound(look);
        are_listed = true;
        connection *found = match(&all, *thread);
        if (found && !found->resource) {
            hs_resource peer = hs_blank_resource(HS_SOCKET);
            peer.name = hs_name_socket_end(arena, found->socket->family, &found->socket->remote);
            peer.state = hs_tcp_state(found->socket);
            peer.silence = found->silence;
            peer.last_sender = found->last_sender;
            found->resource = hs_keep_resource(arena, peer);
        }
        if (found)
            (*thread)->may_wait_on = found->resource;
    }
}
