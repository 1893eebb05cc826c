/* Options that can grow, since only the library knows their size. */
#ifndef HS_JVM_OPTIONS_H
#define HS_JVM_OPTIONS_H

#include "base/arena.h"

struct hs_options {
    hs_arena arena; /* for the copies of strings */
    hs_core_options core;
    int64_t timeout; /* 0 for the default */
    double stuck_after;
    bool is_unmasked;
    bool has_depth;
    unsigned depth;
};

#endif
