#include "fleet/pod.h"

#include "base/instant.h"
#include "base/text.h"
#include "fleet/json_reply.h"

#define NAME_LIMIT 253
#define CONTAINER_LIMIT 1000
#define DEFAULT_CONTAINER "kubectl.kubernetes.io/default-container"

static bool is_name(const char *name)
{
    return name && *name && *name != '-' && strlen(name) <= NAME_LIMIT &&
           !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-.")];
}

static const hs_json_value *member_at(const hs_json_value *object, const char *key,
                                      const char *inner_key)
{
    return hs_json_member(hs_json_member(object, key), inner_key);
}

static bool mentions_java(const hs_json_value *value)
{
    static const char *const words[] = {"java", "jdk", "jre", "jvm", ".jar"};
    for (size_t i = 0; value->text && i < HS_COUNT(words); i++)
        if (strcasestr(value->text, words[i]))
            return true;
    for (const hs_json_value *inner = value->first; inner; inner = inner->next)
        if (mentions_java(inner))
            return true;
    return false;
}

static bool suggests_java(const hs_json_value *container)
{
    static const char *const keys[] = {"image", "command", "args"};
    for (size_t i = 0; i < HS_COUNT(keys); i++)
        if (hs_json_member(container, keys[i]) && mentions_java(hs_json_member(container, keys[i])))
            return true;
    HS_JSON_EACH (variable, container, "env")
        if (hs_json_member(variable, "name") && mentions_java(hs_json_member(variable, "name")))
            return true;
    return false;
}

static cli_words read_words(hs_arena *arena, const hs_json_value *object, const char *key)
{
    cli_words words = {0};
    HS_JSON_EACH (word, object, key)
        if (word->text)
            HS_PUSH(arena, words, hs_arena_string(arena, word->text));
    return words;
}

static int read_sleep(hs_arena *arena, const hs_json_value *container)
{
    cli_words command = read_words(arena, container, "command");
    if (arena->failed || command.count != 2 || !hs_equal(command.items[0], "sleep"))
        return -1;
    return hs_parse_count(command.items[1]);
}

static void read_security(hs_arena *arena, const hs_json_value *holder, fleet_container *container)
{
    const hs_json_value *context = hs_json_member(holder, "securityContext");
    container->uid = hs_json_integer(context, "runAsUser", container->uid);
    container->gid = hs_json_integer(context, "runAsGroup", container->gid);
    if (hs_json_member(context, "runAsNonRoot"))
        container->must_not_be_root = hs_json_flag(context, "runAsNonRoot");
    const hs_json_value *capabilities = hs_json_member(context, "capabilities");
    container->added_capabilities = read_words(arena, capabilities, "add");
    container->dropped_capabilities = read_words(arena, capabilities, "drop");
}

static void read_state(hs_arena *arena, const hs_json_value *status, fleet_container *container)
{
    /* Newer runtimes tell the user that the image has chosen. */
    const hs_json_value *user = member_at(status, "user", "linux");
    container->uid = hs_json_integer(user, "uid", container->uid);
    container->gid = hs_json_integer(user, "gid", container->gid);
    const hs_json_value *running = member_at(status, "state", "running"),
                        *ended = member_at(status, "state", "terminated"),
                        *state = ended ? ended : member_at(status, "state", "waiting");
    const char *reason = hs_json_text(state, "reason"), *message = hs_json_text(state, "message");
    if (running) {
        container->obstacle = NULL;
        container->started_at = hs_parse_instant(fleet_keep_member(arena, running, "startedAt"));
    } else if (reason) {
        container->obstacle = hs_arena_format(arena, "%.60s%s%.300s", reason, message ? ": " : "",
                                              message ? message : "");
    }
    container->has_ended = ended;
    container->has_failed = ended || (reason && !hs_equal(reason, "ContainerCreating") &&
                                      !hs_equal(reason, "PodInitializing"));
}

static void read_containers(hs_arena *arena, const hs_json_value *pod, const char *key,
                            const char *status_key, fleet_containers *containers)
{
    const hs_json_value *spec = hs_json_member(pod, "spec");
    HS_JSON_EACH (item, spec, key) {
        if (!is_name(hs_json_text(item, "name")) || containers->count == CONTAINER_LIMIT)
            continue;
        fleet_container container = {fleet_keep_member(arena, item, "name"),
                                     fleet_keep_member(arena, item, "image"),
                                     "it has not started",
                                     .started_at = -1,
                                     .sleeps_for = read_sleep(arena, item),
                                     .suggests_java = suggests_java(item),
                                     .uid = -1,
                                     .gid = -1,
                                     .target =
                                         fleet_keep_member(arena, item, "targetContainerName")};
        read_security(arena, spec, &container);
        read_security(arena, item, &container);
        HS_JSON_EACH (status, hs_json_member(pod, "status"), status_key)
            if (hs_json_text(status, "name") &&
                hs_equal(hs_json_text(status, "name"), container.name))
                read_state(arena, status, &container);
        /* One that runs is a sidecar; or the reason why the pod does not start. */
        if (!container.obstacle || !hs_equal(key, "initContainers"))
            HS_PUSH(arena, *containers, container);
    }
}

static fleet_containers put_likeliest_first(hs_arena *arena, fleet_containers all,
                                            const char *usual)
{
    fleet_containers sorted = {0};
    HS_EACH (container, all)
        container->is_default = usual ? hs_equal(container->name, usual) : container == all.items;
    for (int rank = 3; rank >= 0; rank--)
        HS_EACH (container, all)
            if (2 * container->suggests_java + container->is_default == rank)
                HS_PUSH(arena, sorted, *container);
    return sorted;
}

fleet_pod *fleet_read_pod(hs_arena *arena, const hs_json_value *json)
{
    const hs_json_value *metadata = hs_json_member(json, "metadata");
    fleet_pod *pod = HS_NEW(arena, fleet_pod);
    if (!pod || !is_name(hs_json_text(metadata, "name")) ||
        !is_name(hs_json_text(metadata, "namespace")))
        return NULL;
    pod->name = fleet_keep_member(arena, metadata, "name");
    pod->namespace = fleet_keep_member(arena, metadata, "namespace");
    pod->phase = fleet_keep_member(arena, hs_json_member(json, "status"), "phase");
    pod->sees_node = hs_json_flag(hs_json_member(json, "spec"), "hostPID");
    pod->shares_processes =
        pod->sees_node || hs_json_flag(hs_json_member(json, "spec"), "shareProcessNamespace");
    read_containers(arena, json, "containers", "containerStatuses", &pod->containers);
    read_containers(arena, json, "initContainers", "initContainerStatuses", &pod->containers);
    read_containers(arena, json, "ephemeralContainers", "ephemeralContainerStatuses",
                    &pod->ephemeral);
    pod->containers = put_likeliest_first(
        arena, pod->containers,
        hs_json_text(hs_json_member(metadata, "annotations"), DEFAULT_CONTAINER));
    return pod;
}

static void add_expression(hs_buffer *text, const hs_json_value *expression)
{
    const char *key = hs_json_text(expression, "key"), *test = hs_json_text(expression, "operator");
    if (!key || !test)
        return;
    hs_buffer_format(text, ",%s%s", hs_equal(test, "DoesNotExist") ? "!" : "", key);
    if (!hs_ends_with(test, "In"))
        return;
    hs_buffer_format(text, " %s (", hs_equal(test, "In") ? "in" : "notin");
    HS_JSON_EACH (value, expression, "values")
        hs_buffer_format(text, "%s%s", value->text ? value->text : "", value->next ? "," : "");
    hs_buffer_add_char(text, ')');
}

/* A service has its labels right in the selector. */
const char *fleet_read_selector(hs_arena *arena, const hs_json_value *json)
{
    const hs_json_value *spec = hs_json_member(json, "spec"),
                        *selector = hs_json_member(spec, "selector");
    HS_AUTO_BUFFER hs_buffer text = {0};
    HS_JSON_EACH (label, spec, "selector")
        if (label->text && label->key)
            hs_buffer_format(&text, ",%s=%s", label->key, label->text);
    HS_JSON_EACH (label, selector, "matchLabels")
        if (label->text && label->key)
            hs_buffer_format(&text, ",%s=%s", label->key, label->text);
    HS_JSON_EACH (expression, selector, "matchExpressions")
        add_expression(&text, expression);
    return text.length ? hs_arena_string(arena, text.data + 1) : "";
}
