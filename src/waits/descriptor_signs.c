#include "waits/descriptor_signs.h"

#include "base/quantities.h"
#include "base/sort.h"
#include "base/text.h"

#include <inttypes.h>

#define USES_SHOWN 3
#define LEAST_BACKLOG 16384 /* bytes */
#define ASKED_LIMIT 1000    /* connections whose times are asked for */

typedef struct {
    uint64_t order; /* the fewer, the higher */
    const char *use, *example;
} descriptor_use;

static const char *use_of(hs_kernel_look *look, const char *link)
{
    hs_arena *arena = &look->arena;
    uint64_t inode = hs_inode_in_link(link, "socket");
    const hs_socket *socket = inode ? hs_socket_of(hs_sockets_of(look), inode) : NULL;
    if (socket && hs_tcp_state(socket) && hs_listener_of(&look->sockets, socket))
        return hs_arena_format(arena, "sockets of port %u, in %s", socket->local.port,
                               hs_tcp_state(socket));
    if (socket && hs_tcp_state(socket))
        return hs_arena_format(arena, "sockets to %s, in %s",
                               hs_name_socket_end(arena, socket->family, &socket->remote),
                               hs_tcp_state(socket));
    if (*link == '/')
        return hs_arena_format(arena, "files or directories in %.*s",
                               (int)(hs_base_name(link) - link), link);
    if (inode)
        return "other sockets";
    return hs_inode_in_link(link, "pipe") ? "pipes" : link;
}

void hs_count_descriptors_by_use(hs_kernel_look *look, hs_resource *sign)
{
    hs_map by_use = {0};
    HS_LIST(descriptor_use *) uses = {0};
    HS_EACH (file, *hs_files_of(look)) {
        const char *text = use_of(look, file->link);
        descriptor_use *use = hs_map_get(&by_use, hs_hash_text(HS_HASH_START, text));
        if (!use) {
            descriptor_use first = {UINT64_MAX, text, NULL};
            use = hs_arena_copy(&look->arena, &first, 1, sizeof first);
            if (!hs_map_put(&look->arena, &by_use, hs_hash_text(HS_HASH_START, text), use))
                return;
            HS_PUSH(&look->arena, uses, use);
        }
        use->order--;
        use->example = *file->link == '/' ? file->link : NULL; /* the last, as a leak's is */
    }
    HS_SORT_POINTERS(uses, order);
    for (size_t i = 0; i < uses.count && i < USES_SHOWN; i++) {
        const descriptor_use *use = uses.items[i];
        uint64_t count = UINT64_MAX - use->order;
        if (count >= look->files.count / 10)
            hs_add_fact(&look->dump->arena, sign, "%" PRIu64 " are %s%s%s.", count, use->use,
                        use->example ? ", such as " : "", use->example ? use->example : "");
    }
}

/* What a server cannot send, it queues in buffers. */
void hs_add_slowest_reader(hs_kernel_look *look, hs_resource *sign)
{
    const hs_socket *fullest = NULL;
    HS_EACH (socket, hs_sockets_of(look)->all)
        if (socket->unsent > (fullest ? fullest->unsent : LEAST_BACKLOG) && hs_tcp_state(socket) &&
            !hs_is_listener(socket) && hs_is_own_socket(look, socket))
            fullest = socket;
    hs_traffic traffic;
    if (fullest && hs_read_traffic(&look->sockets, fullest, &traffic) && traffic.since_sent >= 1)
        hs_add_fact(&look->dump->arena, sign,
                    "%s has taken no data for %s, so what is written to it may pile up in buffers.",
                    hs_name_socket_end(&look->arena, fullest->family, &fullest->remote),
                    hs_duration_text(traffic.since_sent).text);
}

static hs_resource *sign_for(hs_kernel_look *look, hs_map *signs, const hs_socket *listener)
{
    hs_resource *sign = hs_map_get(signs, listener->inode);
    if (sign)
        return sign;
    hs_resource fresh = hs_blank_resource(HS_PORT);
    fresh.identity = listener->inode;
    fresh.name = hs_name_socket_end(&look->dump->arena, listener->family, &listener->local);
    fresh.queued = fresh.used = 0;
    return hs_map_put(&look->arena, signs, listener->inode, hs_keep_resource(&look->arena, fresh));
}

/* A connection that a thread of this JVM waits on is that thread's trouble, if it is any. Where the
 * kernel gives no times, or too many were asked for, the sign has no `silence`. */
void hs_add_port_signs(hs_kernel_look *look)
{
    if (!hs_files_of(look)->count || !look->own_sockets.count)
        return;
    const hs_sockets *sockets = hs_sockets_of(look);
    hs_map signs = {0};
    size_t asked = 0;
    HS_EACH (socket, sockets->all) {
        const hs_socket *listener = hs_listener_of(sockets, socket);
        const char *state = hs_tcp_state(socket);
        if (!state || !(hs_equal(state, "ESTABLISHED") || hs_equal(state, "CLOSE_WAIT")) ||
            !hs_is_own_socket(look, listener) ||
            (socket->inode ? !socket->unread : !listener->unread) ||
            (hs_other_end(sockets, socket) &&
             hs_map_get(&look->awaited_ports, socket->remote.port)))
            continue;
        hs_traffic traffic;
        bool may_ask = asked++ < ASKED_LIMIT;
        bool has_times = may_ask && hs_read_traffic(sockets, socket, &traffic);
        bool has_gone = may_ask && !has_times && hs_gives_traffic(sockets, listener);
        bool was_read = has_times && traffic.bytes_received > socket->unread + 1;
        if (has_gone || (socket->inode && (was_read || !hs_is_own_socket(look, socket))))
            continue;
        hs_resource *sign = sign_for(look, &signs, listener);
        if (!sign)
            return;
        ++*(socket->inode ? &sign->used : &sign->queued);
        double age = HS_UNKNOWN;
        if (has_times)
            age = socket->inode ? traffic.since_received : traffic.since_sent;
        sign->silence = age > sign->silence ? age : sign->silence;
    }
    HS_EACH (socket, sockets->all)
        if (hs_is_listener(socket) && hs_map_get(&signs, socket->inode))
            HS_PUSH(&look->dump->arena, look->dump->vital_signs,
                    *(hs_resource *)hs_map_get(&signs, socket->inode));
}
