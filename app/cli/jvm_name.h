/* What --name means. */
#ifndef CLI_JVM_NAME_H
#define CLI_JVM_NAME_H

#include "base/text.h"

/* `pattern` is NULL for any JVM. */
static inline bool cli_is_jvm_named(const char *pattern, const hs_jvm_info *jvm)
{
    return !pattern || hs_matches(pattern, jvm->main_class) || hs_matches(pattern, jvm->command);
}

#endif
