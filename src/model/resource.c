#include "model/resource.h"

#include "base/text.h"

#include <stddef.h>

#define MEMBER(key, member)                                                                        \
    {                                                                                              \
        key, offsetof(hs_resource, member), \
     _Generic(((hs_resource *)0)->member, const char *: HS_MEMBER_TEXT, int64_t: HS_MEMBER_COUNT, double: HS_MEMBER_DECIMAL, bool: HS_MEMBER_FLAG)                                                      \
    }

const hs_resource_member hs_resource_members[] = {
    MEMBER("name", name),
    MEMBER("state", state),
    MEMBER("value", value),
    MEMBER("descriptor", descriptor),
    MEMBER("pid", pid),
    MEMBER("program", program),
    MEMBER("used", used),
    MEMBER("limit", limit),
    MEMBER("queued", queued),
    MEMBER("live", live),
    MEMBER("failures", failures),
    MEMBER("timeout_s", timeout),
    MEMBER("silent_s", silence),
    MEMBER("age_s", age),
    MEMBER("share", share),
    MEMBER("writing", is_writing),
    MEMBER("inbound", is_inbound),
    MEMBER("carriers", has_carriers),
    MEMBER("abandoned", is_abandoned),
    MEMBER("awaits_input", awaits_input),
    MEMBER("guessed", is_guess),
    {NULL, 0, HS_MEMBER_FLAG},
};

bool hs_is_timeout(const hs_resource *failure)
{
    return failure->name && hs_ends_with(failure->name, "TimeoutException");
}
