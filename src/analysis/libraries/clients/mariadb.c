/* MariaDB's JDBC driver. */
#include "analysis/libraries.h"

#define ADVICE                                                                                     \
    .advice = "The database is the cause: look for a lock or a slow statement in its process "     \
              "list."

static const hs_rule rules[] = {
    {"org.mariadb.", "", HS_ROLE_LIBRARY_CODE},
    {"org.mariadb.", "getPacket", HS_ROLE_AWAITS_REPLY},
    {"org.mariadb.", "readPacket", HS_ROLE_AWAITS_REPLY},
    {"org.mariadb.", "readReusablePacket", HS_ROLE_AWAITS_REPLY},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"pool.Pool", "getIdleConnection", HS_POOL, .object = "pool.Pool", .name = "poolTag",
     .used = "totalConnection", .limit = "options.maxPoolSize|conf.maxPoolSize", .title = "MariaDB pool"},
    {"MariaDbStatement", "executeInternal", .object = "java.lang.String", .value = "", ADVICE},
    {"PreparedStatement", "executeInternal", .object = "PrepareStatement|PreparedStatement",
     .value = "sqlQuery|sql", ADVICE},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_mariadb, rules, waits);
