/* Log4j 1 and 2. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"org.apache.log4j.", "", HS_ROLE_LOGS},
    {"org.apache.logging.", "", HS_ROLE_LOGS},
    {"log4j.AsyncAppender", "append", HS_ROLE_FEEDS_LOG},
    {"AsyncLoggerDisruptor", "enqueue", HS_ROLE_FEEDS_LOG},
    {"AsyncLoggerConfigDisruptor", "enqueue", HS_ROLE_FEEDS_LOG},
    {"appender.AsyncAppender", "logMessageInBackgroundThread", HS_ROLE_FEEDS_LOG},
    {"AsyncAppender$Dispatcher", "run", HS_ROLE_DRAINS_LOG},
    {"AsyncAppenderEventDispatcher", "run", HS_ROLE_DRAINS_LOG},
    {"AsyncAppender$AsyncThread", "run", HS_ROLE_DRAINS_LOG},
    {"RingBufferLogEventHandler", "onEvent", HS_ROLE_DRAINS_LOG},
    {"$Log4jEventWrapperHandler", "onEvent", HS_ROLE_DRAINS_LOG},
};

// clang-format off
static const hs_wait_rule waits[] = {
    {"log4j.AsyncAppender", "append", HS_FULL_QUEUE, .object = "log4j.AsyncAppender",
     .used = "buffer", .limit = "bufferSize", .holder = "dispatcher"},
};
// clang-format on

HS_DEFINE_RULES_AND_WAITS(hs_log4j, rules, waits);
