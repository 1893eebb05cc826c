/* What the kernel's counts of a connection mean. */
#ifndef HS_WAITS_TRAFFIC_H
#define HS_WAITS_TRAFFIC_H

#include "model/resource.h"
#include "proc/sockets.h"

static inline double hs_silence_of(const hs_traffic *traffic)
{
    return traffic->since_sent < traffic->since_received ? traffic->since_sent
                                                         : traffic->since_received;
}

static inline hs_sender hs_last_sender(const hs_traffic *traffic)
{
    if (!traffic->segments_sent || !traffic->bytes_received) {
        if (traffic->segments_sent)
            return HS_SENDER_ONLY_JVM;
        return traffic->bytes_received ? HS_SENDER_PEER : HS_SENDER_NOBODY;
    }
    if (traffic->since_sent == traffic->since_received) /* within one tick of the kernel's */
        return HS_SENDER_UNKNOWN;
    return traffic->since_sent < traffic->since_received ? HS_SENDER_JVM : HS_SENDER_PEER;
}

#endif
