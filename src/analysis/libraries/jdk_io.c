/* The JDK's sockets, files and child processes. */
#include "analysis/libraries.h"

#define SOCKET                                                                                     \
    .object = "NioSocketImpl|AbstractPlainSocketImpl", .name = "address", .port = "port",          \
    .local_port = "localport", .descriptor = "fd.fd"
#define CHANNEL                                                                                    \
    .object = ".SocketChannelImpl", .name = "remoteAddress.holder.addr",                           \
    .port = "remoteAddress.holder.port", .local_port = "localAddress.holder.port",                 \
    .descriptor = "fdVal"
#define FILE_OF(class_name) .object = (class_name), .name = "path", .descriptor = "fd.fd"

static const hs_rule rules[] = {
    {"java.net.", "", HS_ROLE_TRANSFERS},
    {"java.io.", "", HS_ROLE_TRANSFERS},
    {"sun.nio.", "", HS_ROLE_TRANSFERS},
    {"SelectorImpl", "lockAndDoSelect", HS_ROLE_LISTENS},
    {"SelectorImpl", "lockAndDoSelect", HS_ROLE_SELECTS},
    {"ServerSocket", "accept", HS_ROLE_LISTENS},
    {"ServerSocketChannelImpl", "accept", HS_ROLE_LISTENS},
    {"AbstractWatchService", "", HS_ROLE_LISTENS},
    {"DatagramSocket", "receive", HS_ROLE_LISTENS},
    {"DatagramChannelImpl", "receive", HS_ROLE_LISTENS},
    {"SocketInputStream", "read", HS_ROLE_AWAITS_SOCKET},
    {"NioSocketImpl", "park", HS_ROLE_AWAITS_SOCKET},
    {"nio.ch.Poller", "poll", HS_ROLE_AWAITS_SOCKET},
    {"InputStream", "read", HS_ROLE_READS_STREAM},
    {"ldap.Connection", "readReply", HS_ROLE_AWAITS_REPLY},
    {"OutputStream", "write", HS_ROLE_WRITES},
    {"ChannelImpl", "write", HS_ROLE_WRITES},
    {"FileDescriptor", "sync", HS_ROLE_WRITES},
    {"FileChannelImpl", "force", HS_ROLE_WRITES},
    {"SSLSocketImpl", "startHandshake", HS_ROLE_AWAITS_REPLY},
    {"rmi.server.UnicastRef", "invoke", HS_ROLE_AWAITS_REPLY},
    {"ldap.Connection", "run", HS_ROLE_KEEPS_ALIVE},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"InetAddress", "getAddressesFromNameService", HS_NAME_LOOKUP, .object = "java.lang.String", .name = ""},
    {"InetAddress", "getHostFromNameService", HS_NAME_LOOKUP, .object = "InetAddress", .name = ""},
    {"AddressImpl", "getLocalHostName", .kind = HS_NAME_LOOKUP},
    {"ServerSocket", "implAccept", HS_PORT, .object = "ServerSocket", .local_port = "impl.localport|impl.delegate.localport"},
    {"SocketImpl", "connect", HS_CONNECT, SOCKET},
    {"SocketChannelImpl", "connect", HS_CONNECT, CHANNEL},
    {"SocketChannelImpl", "blockingConnect", HS_CONNECT, CHANNEL},
    {"java.net.SocketInputStream", "", HS_SOCKET, SOCKET, .timeout = "timeout"},
    {"java.net.SocketOutputStream", "", HS_SOCKET, SOCKET},
    {"NioSocketImpl", "read", HS_SOCKET, SOCKET, .timeout = "timeout"},
    {"NioSocketImpl", "write", HS_SOCKET, SOCKET},
    {".SocketChannelImpl", "read", HS_SOCKET, CHANNEL},
    {".SocketChannelImpl", "blockingRead", HS_SOCKET, CHANNEL},
    {".SocketChannelImpl", "write", HS_SOCKET, CHANNEL},
    {".SocketChannelImpl", "blockingWrite", HS_SOCKET, CHANNEL},
    {"SocketAdaptor$SocketInputStream", "read", HS_SOCKET, CHANNEL},
    {"ch.PendingFuture", "get", .object = "PendingFuture", .descriptor = "channel.readFuture.channel.fdVal",
     .name = "channel.remoteAddress.holder.addr", .port = "channel.remoteAddress.holder.port"},
    {"FileChannelImpl", "lock", HS_FILE_LOCK, FILE_OF("FileChannelImpl")},
    {"FileInputStream", "read", HS_FILE, FILE_OF("FileInputStream")},
    {"FileOutputStream", "write", HS_FILE, FILE_OF("FileOutputStream")},
    {"FileChannelImpl", "", HS_FILE, FILE_OF("FileChannelImpl")},
    {"RandomAccessFile", "", HS_FILE, FILE_OF("RandomAccessFile")},
    {"java.lang.UNIXProcess", "waitFor", HS_CHILD, .object = "java.lang.Process", .pid = "pid"},
    {"java.lang.ProcessImpl", "waitFor", HS_CHILD, .object = "java.lang.Process", .pid = "pid"},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_jdk_io, rules, waits);
