/* The JDK itself. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"java.", "", HS_ROLE_JDK_CODE},
    {"javax.", "", HS_ROLE_JDK_CODE},
    {"jdk.", "", HS_ROLE_JDK_CODE},
    {"sun.", "", HS_ROLE_JDK_CODE},
    {"com.sun.", "", HS_ROLE_JDK_CODE},
    {"java.net.", "", HS_ROLE_TRANSFERS},
    {"java.io.", "", HS_ROLE_TRANSFERS},
    {"sun.nio.", "", HS_ROLE_TRANSFERS},

    {"java.lang.Thread", "sleep", HS_ROLE_SLEEPS},
    {"VirtualThread", "sleep", HS_ROLE_SLEEPS},
    {"java.lang.Object", "wait", HS_ROLE_WAITS},
    {"Unsafe", "park", HS_ROLE_WAITS},
    {"VirtualThread", "park", HS_ROLE_WAITS},
    {"VirtualThread", "parkOnCarrierThread", HS_ROLE_PARKS_ON_CARRIER},

    {"SelectorImpl", "lockAndDoSelect", HS_ROLE_LISTENS},
    {"SelectorImpl", "lockAndDoSelect", HS_ROLE_SELECTS},
    {"ServerSocket", "accept", HS_ROLE_LISTENS},
    {"ServerSocketChannelImpl", "accept", HS_ROLE_LISTENS},
    {"AbstractWatchService", "", HS_ROLE_LISTENS},
    {"NioSocketImpl", "park", HS_ROLE_AWAITS_SOCKET},
    {"nio.ch.Poller", "poll", HS_ROLE_AWAITS_SOCKET},
    {"SocketInputStream", "", HS_ROLE_USES_SOCKET},
    {"SocketChannelImpl", "", HS_ROLE_USES_SOCKET},

    {"ThreadPoolExecutor", "runWorker", HS_ROLE_POOL_WORKER},
    {"ThreadPoolExecutor", "getTask", HS_ROLE_AWAITS_WORK},
    {"ForkJoinPool", "runWorker", HS_ROLE_POOL_WORKER},
    {"ForkJoinPool", "awaitWork", HS_ROLE_AWAITS_WORK},
    {"ReferenceQueue", "remove", HS_ROLE_AWAITS_WORK},
    {"Queue", "take", HS_ROLE_TAKES_FROM_QUEUE},
    {"Queue", "poll", HS_ROLE_TAKES_FROM_QUEUE},
    {"Deque", "take", HS_ROLE_TAKES_FROM_QUEUE},
    {"Deque", "poll", HS_ROLE_TAKES_FROM_QUEUE},

    {"ReentrantLock", "lock", HS_ROLE_TAKES_LOCK},
    {"$WriteLock", "lock", HS_ROLE_TAKES_LOCK},
    {"$ReadLock", "", HS_ROLE_TAKES_READ_LOCK},
    {"StampedLock", "acquireRead", HS_ROLE_TAKES_READ_LOCK},
    {"$ConditionObject", "await", HS_ROLE_AWAITS_CONDITION},
    {"AbstractQueuedSynchronizer", "release", HS_ROLE_UNLOCKS},
};

HS_DEFINE_RULES(hs_jdk_rules, rules);
