#include "jvm/jvm.h"

#include "attach/agent.h"
#include "attach/properties_text.h"
#include "attach/protocol.h"
#include "jvm/probe.h"

#include <stdlib.h>

#define COMMAND_TIMEOUT (60 * HS_SECOND)

hs_error *hs_jvm_open(pid_t pid, hs_jvm **jvm)
{
    if (!(*jvm = calloc(1, sizeof **jvm)))
        return hs_out_of_memory();
    hs_error *error = hs_peer_open(pid, hs_probe_vm, &(*jvm)->peer);
    if (error) {
        hs_jvm_close(*jvm);
        *jvm = NULL;
    }
    return error;
}

void hs_jvm_close(hs_jvm *jvm)
{
    if (jvm)
        hs_peer_close(&jvm->peer);
    free(jvm);
}

pid_t hs_jvm_pid(const hs_jvm *jvm)
{
    return jvm->peer.process.pid;
}

void hs_jvm_set_timeout(hs_jvm *jvm, double seconds)
{
    jvm->timeout = hs_timeout(seconds);
}

hs_peer *hs_jvm_begin(hs_jvm *jvm, int64_t usual)
{
    hs_peer_allow(&jvm->peer, jvm->timeout ? jvm->timeout : usual);
    return &jvm->peer;
}

hs_error *hs_jvm_ask_dump(hs_jvm *jvm, unsigned flags, hs_sink sink)
{
    return hs_attach_thread_dump(hs_jvm_begin(jvm, HS_DUMP_TIMEOUT), flags, sink);
}

static hs_error *warn_of_repeating(hs_error *error)
{
    return error && hs_error_get_code(error) == HS_ERROR_TIMEOUT
               ? hs_advise(error, "The JVM may still carry it out, so look before you try again. "
                                  "--timeout allows more time.")
               : error;
}

hs_error *hs_jvm_command(hs_jvm *jvm, const char *line, hs_sink sink)
{
    return warn_of_repeating(
        hs_attach_request(hs_jvm_begin(jvm, COMMAND_TIMEOUT), &(hs_request){"jcmd", {line}}, sink));
}

hs_error *hs_jvm_load_agent(hs_jvm *jvm, const char *agent, const char *options, char **copy)
{
    return warn_of_repeating(
        hs_attach_load_agent(hs_jvm_begin(jvm, COMMAND_TIMEOUT), agent, options, copy));
}

hs_error *hs_jvm_properties(hs_jvm *jvm, hs_property_set set, hs_property_visitor *visit,
                            void *context)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_request request = {.name = set == HS_AGENT_PROPERTIES ? "agentProperties" : "properties"};
    HS_TRY(hs_attach_request(hs_jvm_begin(jvm, HS_DUMP_TIMEOUT), &request, hs_buffer_sink(&text)));
    return hs_visit_properties(text.data, visit, context);
}
