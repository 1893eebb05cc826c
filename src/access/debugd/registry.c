#include "access/debugd/registry.h"

#include "arch/arch_list.h"
#include "base/cursor.h"
#include "base/text.h"

#include <stdio.h>

#define REGISTRY_HASH UINT64_C(4905912898345647071)
#define DEFAULT_NAME "SARemoteDebugger"

enum { LIST = 1, LOOKUP = 2 };

/* With no id given, the only debugger there is will do. */
static hs_error *choose_name(hs_rmi *rmi, const hs_endpoint *endpoint, char *name, size_t size)
{
    snprintf(name, size, "%s%s%s", *endpoint->name ? endpoint->name : DEFAULT_NAME,
             *endpoint->id ? "_" : "", endpoint->id);
    hs_rmi_call(rmi, LIST, REGISTRY_HASH, NULL, 0);
    HS_TRY(hs_rmi_answer(rmi, true));
    const hs_buffer *names = &rmi->reply.strings;
    HS_AUTO_BUFFER hs_buffer offered = {0};
    size_t count = 0;
    for (size_t at = 0; !rmi->has_thrown && at < names->length;
         at += strlen(names->data + at) + 1, count++) {
        const char *found = names->data + at, *id = hs_after(found, DEFAULT_NAME "_");
        if (hs_equal(found, name))
            return NULL;
        hs_buffer_format(&offered, "%s%s%s%s%s%s", count ? ", " : "", id ? id : "", id ? "@" : "",
                         endpoint->text, id || hs_equal(found, DEFAULT_NAME) ? "" : "/",
                         id || hs_equal(found, DEFAULT_NAME) ? "" : found);
    }
    if (count == 1 && !*endpoint->id && !*endpoint->name && hs_after(names->data, DEFAULT_NAME)) {
        snprintf(name, size, "%s", names->data);
        return NULL;
    }
    return hs_advise(hs_fail(HS_ERROR_ARGUMENT, NULL,
                             "the registry at %s has no debug server of that id or name (%s)",
                             endpoint->text, name),
                     "It has: %s", count ? hs_buffer_text(&offered) : "nothing yet");
}

static void take_text(hs_cursor *cursor, char *text, size_t size)
{
    size_t length = __builtin_bswap16((uint16_t)hs_cursor_unsigned(cursor, 2));
    const char *bytes = (const char *)hs_cursor_bytes(cursor, length);
    snprintf(text, size, "%.*s", bytes ? (int)length : 0, bytes ? bytes : "");
}

/* A stub writes the kind of its reference, its host and port, and its object's id. */
static hs_error *look_up(hs_rmi *rmi, const char *name, hs_endpoint *advertised)
{
    hs_rmi_call(rmi, LOOKUP, REGISTRY_HASH, NULL, 0);
    hs_rmi_add_string(rmi, name);
    HS_TRY(hs_rmi_answer(rmi, true));
    hs_cursor stub =
        hs_cursor_at(rmi->reply.blocks.data, rmi->reply.blocks.length, HS_RMI_REPLY_HEADER);
    char kind[16];
    take_text(&stub, kind, sizeof kind);
    bool has_own_sockets = hs_equal(kind, "UnicastRef2") && hs_cursor_unsigned(&stub, 1);
    take_text(&stub, advertised->host, sizeof advertised->host);
    hs_set_endpoint(advertised, advertised->host,
                    (uint16_t)__builtin_bswap32((uint32_t)hs_cursor_unsigned(&stub, 4)));
    const uint8_t *object = hs_cursor_bytes(&stub, HS_RMI_OBJECT_SIZE);
    if (rmi->has_thrown || !object || has_own_sockets || !hs_after(kind, "UnicastRef"))
        return hs_rmi_malformed(rmi);
    memcpy(rmi->object, object, sizeof rmi->object);
    return NULL;
}

static hs_error *greet_debugger(hs_rmi *rmi, const hs_arch **arch)
{
    hs_rmi_call(rmi, HS_BY_HASH, HS_GET_CPU, NULL, 0);
    HS_TRY(hs_rmi_answer(rmi, true));
    const char *answer = hs_buffer_text(&rmi->reply.strings);
    if (rmi->has_thrown)
        return hs_fail(HS_ERROR_PROTOCOL,
                       "Its server may have ended, and left its name in the registry.",
                       "no debugger answers at %s: %s", rmi->endpoint.text, rmi->reply.class_name);
    *arch = hs_arch_named(answer);
    if (!*arch)
        return hs_advise(hs_fail(HS_ERROR_UNSUPPORTED, NULL,
                                 "the JVM behind %s is of another architecture (%s)",
                                 rmi->endpoint.text, answer),
                         "Only %s can be read.", hs_arch_names);
    return NULL;
}

static hs_error *try_endpoint(hs_rmi *rmi, const hs_endpoint *endpoint, const hs_arch **arch)
{
    HS_TRY(hs_rmi_connect(rmi, endpoint));
    return greet_debugger(rmi, arch);
}

/* The stub names the address that the server believes it has. Behind NAT or a tunnel that leads
 * nowhere, so the user's own address is tried first: with its port, then with the stub's. */
hs_error *hs_find_debugger(hs_rmi *rmi, const hs_endpoint *endpoint, const hs_arch **arch)
{
    char name[sizeof endpoint->name + sizeof endpoint->id + 1];
    hs_endpoint advertised = {0}, beside = *endpoint;
    HS_TRY(hs_rmi_connect(rmi, endpoint));
    HS_TRY(choose_name(rmi, endpoint, name, sizeof name));
    HS_TRY(look_up(rmi, name, &advertised));
    hs_error *error = greet_debugger(rmi, arch);
    if (!error || !rmi->has_thrown || rmi->failure)
        return error;
    hs_error_free(error);
    hs_set_endpoint(&beside, endpoint->host, advertised.port);
    error = try_endpoint(rmi, &beside, arch);
    if (!error || hs_error_get_code(error) != HS_ERROR_UNREACHABLE)
        return error;
    if (!hs_equal(advertised.host, endpoint->host) &&
        hs_succeeded(try_endpoint(rmi, &advertised, arch))) {
        hs_error_free(error);
        return NULL;
    }
    return hs_advise(error,
                     "The debugger has a second port, %d: forward that too, or give debugd the "
                     "same --rmiport and --registryport.",
                     advertised.port);
}
