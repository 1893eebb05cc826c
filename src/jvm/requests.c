/* What only Dynamic Attach can do. */
#include "attach/agent.h"
#include "attach/protocol.h"
#include "jvm/jvm.h"

#define COMMAND_TIMEOUT (60 * HS_SECOND)

hs_error *hs_jvm_ask_dump(hs_jvm *jvm, unsigned flags, hs_sink sink)
{
    HS_TRY(hs_require_process(jvm, "asked"));
    return hs_attach_thread_dump(hs_peer_start_clock(&jvm->peer, HS_ANSWER_TIMEOUT), flags, sink);
}

static hs_error *warn_of_repeating(hs_error *error)
{
    if (!error || hs_error_get_code(error) != HS_ERROR_TIMEOUT)
        return error;
    return hs_add_hint(
        hs_advise(error, "The JVM may still carry it out, so look before you try again. "),
        "Allow more time" HS_REMEDY_END_MORE_TIME ".");
}

hs_error *hs_jvm_command(hs_jvm *jvm, const char *line, hs_sink sink)
{
    HS_TRY(hs_require_process(jvm, "asked"));
    hs_peer *peer = hs_peer_start_clock(&jvm->peer, COMMAND_TIMEOUT);
    return warn_of_repeating(hs_attach_request(peer, &(hs_request){"jcmd", {line}}, sink));
}

hs_error *hs_jvm_load_agent(hs_jvm *jvm, const char *agent, const char *options, char **copy)
{
    if (copy)
        *copy = NULL;
    HS_TRY(hs_require_process(jvm, "asked"));
    hs_peer *peer = hs_peer_start_clock(&jvm->peer, COMMAND_TIMEOUT);
    return warn_of_repeating(hs_attach_load_agent(peer, agent, options, copy));
}

hs_error *hs_jvm_properties(hs_jvm *jvm, hs_property_set set, hs_property_visitor *visit,
                            void *context)
{
    HS_TRY(hs_require_process(jvm, "asked"));
    return hs_attach_properties(&jvm->peer, set, visit, context);
}
