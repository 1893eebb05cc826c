/* The sockets of a process's network namespace. */
#ifndef HS_PROC_SOCKETS_H
#define HS_PROC_SOCKETS_H

#include "base/map.h"
#include "proc/process.h"

typedef struct {
    uint8_t address[16]; /* one of IPv4 has the first four */
    uint16_t port;
} hs_socket_end;

typedef struct {
    uint64_t inode; /* 0 for a connection that has not been accepted */
    int family;
    bool is_datagram;
    const char *path; /* of a Unix socket that has one */
    hs_socket_end local, remote;
    unsigned state;
    uint64_t unsent, unread; /* in bytes; a listener's `unread` counts connections */
} hs_socket;

/* Zero-initialise, and close it afterwards. */
typedef struct {
    hs_arena arena;
    HS_LIST(hs_socket) all;
    hs_map by_inode, listeners, connections;
    int netlink;
    bool is_read;
} hs_sockets;

typedef struct {
    double since_sent, since_received; /* in seconds: since the last data, or else since it began */
    uint64_t segments_sent, bytes_received;
} hs_traffic;

void hs_read_sockets(const hs_process *process, hs_sockets *sockets);
void hs_close_sockets(hs_sockets *sockets);
/* Each gives NULL if there is none. */
const hs_socket *hs_socket_of(const hs_sockets *sockets, uint64_t inode);
/* The one that has accepted it, or is yet to. */
const hs_socket *hs_listener_of(const hs_sockets *sockets, const hs_socket *socket);
const hs_socket *hs_other_end(const hs_sockets *sockets, const hs_socket *socket);

/* False unless it is of TCP, and we may ask the kernel in that namespace. */
bool hs_read_traffic(const hs_sockets *sockets, const hs_socket *socket, hs_traffic *traffic);
/* Whether the kernel answers for that port. One without `tcp_diag` does not. */
bool hs_gives_traffic(const hs_sockets *sockets, const hs_socket *listener);
bool hs_is_listener(const hs_socket *socket);
bool hs_is_connecting(const hs_socket *socket);
/* As netstat has it: "ESTABLISHED". NULL unless it is of TCP. */
const char *hs_tcp_state(const hs_socket *socket);
/* "10.0.4.7:5432" or "[::1]:80" */
const char *hs_name_socket_end(hs_arena *arena, int family, const hs_socket_end *end);

#endif
