/* Spring Boot. */
#include "analysis/libraries.h"

static const hs_rule rules[] = {
    {"SpringApplication$KeepAlive", "", HS_ROLE_AWAITS_WORK},
    {"NettyWebServer$1", "run", HS_ROLE_KEEPS_ALIVE},
};

HS_DEFINE_RULES(hs_spring_boot, rules);
