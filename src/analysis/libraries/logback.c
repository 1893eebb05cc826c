/* Logback. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"ch.qos.logback.", "", HS_ROLE_LIBRARY_CODE},
    {"ch.qos.logback.", "", HS_ROLE_LOGS},
    {"AsyncAppenderBase", "put", HS_ROLE_FEEDS_LOG},
    {"AsyncAppenderBase$Worker", "run", HS_ROLE_DRAINS_LOG},
};

HS_DEFINE_RULES(hs_logback, rules);
