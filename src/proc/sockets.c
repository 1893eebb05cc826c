/* The tables of /proc are there for any namespace. Only sock_diag(7) has the times, and it answers
 * for the namespace in which its socket was made. */
#include "proc/sockets.h"

#include "base/text.h"
#include "base/worker.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>

#define TABLE_LIMIT ((size_t)16 << 20) /* about 100,000 sockets */
#define REPLY_HEADERS 128 /* the room for a netlink reply, in units that keep it aligned */

/* net/tcp_states.h */
enum { SYN_SENT = 2, LISTEN = 10 };
static const char *const states[] = {NULL,         "ESTABLISHED", "SYN_SENT",  "SYN_RECV",
                                     "FIN_WAIT1",  "FIN_WAIT2",   "TIME_WAIT", "CLOSE",
                                     "CLOSE_WAIT", "LAST_ACK",    "LISTEN",    "CLOSING"};

static const char *skip_columns(const char *text, int count)
{
    for (text += strspn(text, " "); count > 0; count--) {
        text += strcspn(text, " ");
        text += strspn(text, " ");
    }
    return text;
}

/* "0100007F:1538": the address is in words of the host's order. */
static hs_socket_end parse_end(const char *text)
{
    hs_socket_end end = {0};
    size_t digits = strspn(text, "0123456789ABCDEF");
    for (size_t i = 0; i < digits / 8 && i < 4; i++) {
        char word[9] = {0};
        uint32_t number = (uint32_t)strtoul(memcpy(word, text + 8 * i, 8), NULL, 16);
        memcpy(end.address + 4 * i, &number, sizeof number);
    }
    end.port = text[digits] ? (uint16_t)strtoul(text + digits + 1, NULL, 16) : 0;
    return end;
}

static void parse_internet_line(const char *line, hs_socket *socket)
{
    char *rest;
    socket->local = parse_end(skip_columns(line, 1));
    socket->remote = parse_end(skip_columns(line, 2));
    socket->state = (unsigned)strtoul(skip_columns(line, 3), &rest, 16);
    socket->unsent = strtoull(rest, &rest, 16);
    socket->unread = *rest ? strtoull(rest + 1, NULL, 16) : 0;
    socket->inode = strtoull(skip_columns(line, 9), NULL, 10);
}

static void read_table(const hs_process *process, const char *name, hs_socket socket,
                       hs_sockets *sockets)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_read_file(process->view, name, TABLE_LIMIT, &text);
    char *rest = text.data;
    hs_next_line(&rest); /* the heading */
    for (char *line; (line = hs_next_line(&rest));) {
        if (socket.family == AF_UNIX) {
            const char *path = skip_columns(line, 7);
            socket.inode = strtoull(skip_columns(line, 6), NULL, 10);
            socket.path = *path ? hs_arena_string(&sockets->arena, path) : NULL;
        } else {
            parse_internet_line(line, &socket);
        }
        HS_PUSH(&sockets->arena, sockets->all, socket);
    }
}

typedef struct {
    int namespace, netlink;
} netlink_request;

static int open_netlink_here(void)
{
    return socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_SOCK_DIAG);
}

static void *open_netlink_there(void *context)
{
    netlink_request *request = context;
    if (setns(request->namespace, CLONE_NEWNET) == 0)
        request->netlink = open_netlink_here();
    return NULL;
}

static int open_netlink(const hs_process *process)
{
    HS_AUTO_FD int namespace = openat(process->view, "ns/net", O_RDONLY | O_CLOEXEC);
    struct stat theirs, ours;
    if (namespace < 0 || fstat(namespace, &theirs) != 0)
        return -1;
    if (stat("/proc/self/ns/net", &ours) == 0 && ours.st_ino == theirs.st_ino)
        return open_netlink_here();
    netlink_request request = {namespace, -1};
    pthread_t thread; /* the caller's keeps its namespace */
    if (hs_start_thread(&thread, open_netlink_there, &request) == 0)
        pthread_join(thread, NULL);
    return request.netlink;
}

static bool is_tcp(const hs_socket *socket)
{
    return socket->family != AF_UNIX && !socket->is_datagram;
}

/* Java has its IPv4 addresses in this form. */
static const uint8_t mapped_prefix[12] = {[10] = 0xff, 0xff};

static bool is_mapped(int family, const hs_socket_end *end)
{
    return family == AF_INET6 && memcmp(end->address, mapped_prefix, sizeof mapped_prefix) == 0;
}

/* The same in either family; also for the address that stands for all. */
static uint64_t key_of_end(int family, const hs_socket_end *end)
{
    uint8_t address[sizeof end->address] = {0};
    size_t skipped = is_mapped(family, end) ? sizeof mapped_prefix : 0;
    memcpy(address, end->address + skipped, sizeof address - skipped);
    return hs_mix(hs_hash(HS_HASH_START, address, sizeof address), end->port);
}

static uint64_t key_of_connection(int family, const hs_socket_end *local,
                                  const hs_socket_end *remote)
{
    return hs_mix(key_of_end(family, local), key_of_end(family, remote));
}

void hs_read_sockets(const hs_process *process, hs_sockets *sockets)
{
    sockets->is_read = true;
    sockets->netlink = open_netlink(process);
    read_table(process, "net/tcp6", (hs_socket){.family = AF_INET6}, sockets);
    read_table(process, "net/tcp", (hs_socket){.family = AF_INET}, sockets);
    read_table(process, "net/udp6", (hs_socket){.family = AF_INET6, .is_datagram = true}, sockets);
    read_table(process, "net/udp", (hs_socket){.family = AF_INET, .is_datagram = true}, sockets);
    read_table(process, "net/unix", (hs_socket){.family = AF_UNIX}, sockets);
    HS_EACH (socket, sockets->all) {
        if (socket->inode)
            hs_map_put(&sockets->arena, &sockets->by_inode, socket->inode, socket);
        if (hs_is_listener(socket))
            hs_map_put(&sockets->arena, &sockets->listeners,
                       key_of_end(socket->family, &socket->local), socket);
        else if (is_tcp(socket))
            hs_map_put(&sockets->arena, &sockets->connections,
                       key_of_connection(socket->family, &socket->local, &socket->remote), socket);
    }
}

void hs_close_sockets(hs_sockets *sockets)
{
    if (sockets->is_read)
        hs_close(&sockets->netlink);
    hs_arena_free(&sockets->arena);
}

const hs_socket *hs_socket_of(const hs_sockets *sockets, uint64_t inode)
{
    return hs_map_get(&sockets->by_inode, inode);
}

const hs_socket *hs_listener_of(const hs_sockets *sockets, const hs_socket *socket)
{
    const hs_socket *listener =
        hs_map_get(&sockets->listeners, key_of_end(socket->family, &socket->local));
    if (!is_tcp(socket))
        return NULL;
    return listener ? listener
                    : hs_map_get(&sockets->listeners,
                                 key_of_end(AF_INET, &(hs_socket_end){.port = socket->local.port}));
}

const hs_socket *hs_other_end(const hs_sockets *sockets, const hs_socket *socket)
{
    return hs_map_get(&sockets->connections,
                      key_of_connection(socket->family, &socket->remote, &socket->local));
}

static bool parse_traffic(const struct nlmsghdr *reply, size_t size, hs_traffic *traffic)
{
    for (size_t at = NLMSG_SPACE(sizeof(struct inet_diag_msg));
         at + sizeof(struct nlattr) <= size;) {
        struct nlattr attribute;
        memcpy(&attribute, (const char *)reply + at, sizeof attribute);
        if (attribute.nla_len < sizeof attribute || at + attribute.nla_len > size)
            break;
        if (attribute.nla_type == INET_DIAG_INFO) {
            struct tcp_info info = {0}; /* an older kernel's is shorter */
            size_t length = attribute.nla_len - sizeof attribute;
            memcpy(&info, (const char *)reply + at + sizeof attribute,
                   length < sizeof info ? length : sizeof info);
            *traffic = (hs_traffic){info.tcpi_last_data_sent / 1e3, info.tcpi_last_data_recv / 1e3,
                                    info.tcpi_data_segs_out, info.tcpi_bytes_received};
            return true;
        }
        at += (attribute.nla_len + 3U) & ~3U;
    }
    return false;
}

/* The size of the reply; 0 if there is none, or it is an error. */
static size_t ask_about(const hs_sockets *sockets, const hs_socket *socket,
                        struct nlmsghdr reply[REPLY_HEADERS])
{
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } request = {{sizeof request, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST, 0, 0},
                 {.sdiag_family = (uint8_t)socket->family,
                  .sdiag_protocol = IPPROTO_TCP,
                  .idiag_ext = 1 << (INET_DIAG_INFO - 1),
                  .idiag_states = UINT32_MAX,
                  .id = {.idiag_sport = htons(socket->local.port),
                         .idiag_dport = htons(socket->remote.port),
                         .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
    memcpy(request.body.id.idiag_src, socket->local.address, sizeof socket->local.address);
    memcpy(request.body.id.idiag_dst, socket->remote.address, sizeof socket->remote.address);
    if (send(sockets->netlink, &request, sizeof request, 0) < 0)
        return 0;
    ssize_t size = recv(sockets->netlink, reply, REPLY_HEADERS * sizeof *reply, 0);
    return size >= (ssize_t)NLMSG_SPACE(sizeof(struct inet_diag_msg)) &&
                   reply->nlmsg_type == SOCK_DIAG_BY_FAMILY
               ? (size_t)size
               : 0;
}

bool hs_read_traffic(const hs_sockets *sockets, const hs_socket *socket, hs_traffic *traffic)
{
    struct nlmsghdr reply[REPLY_HEADERS];
    size_t size =
        is_tcp(socket) && !hs_is_connecting(socket) ? ask_about(sockets, socket, reply) : 0;
    /* For a connection that has gone meanwhile, the answer is about its listener. */
    return size && ((const struct inet_diag_msg *)(reply + 1))->idiag_state != LISTEN &&
           parse_traffic(reply, size, traffic);
}

bool hs_gives_traffic(const hs_sockets *sockets, const hs_socket *listener)
{
    struct nlmsghdr reply[REPLY_HEADERS];
    return ask_about(sockets, listener, reply) > 0;
}

bool hs_is_listener(const hs_socket *socket)
{
    return is_tcp(socket) && socket->state == LISTEN;
}

bool hs_is_connecting(const hs_socket *socket)
{
    return is_tcp(socket) && socket->state == SYN_SENT;
}

const char *hs_tcp_state(const hs_socket *socket)
{
    return is_tcp(socket) && socket->state < HS_COUNT(states) ? states[socket->state] : NULL;
}

const char *hs_name_socket_end(hs_arena *arena, int family, const hs_socket_end *end)
{
    bool is_long = family == AF_INET6 && !is_mapped(family, end);
    char text[INET6_ADDRSTRLEN] = "";
    inet_ntop(is_long ? AF_INET6 : AF_INET,
              end->address + (is_mapped(family, end) ? sizeof mapped_prefix : 0), text,
              sizeof text);
    return hs_arena_format(arena, is_long ? "[%s]:%u" : "%s:%u", text, end->port);
}
