#include "fleet/kubectl.h"

#include "base/clock.h"
#include "base/text.h"
#include "cli/messages.h"
#include "fleet/json_reply.h"

typedef struct {
    hs_arena *arena;
    HS_LIST(const fleet_pod *) pods;
    const char *selector; /* of something that is no pod */
} found_objects;

/* Each value is joined to its flag, so that none can pass for a flag itself. */
static void add_flag(hs_arena *arena, cli_words *words, const char *flag, const char *value)
{
    if (value)
        HS_PUSH(arena, *words, hs_arena_format(arena, "--%s=%s", flag, value));
}

static cli_words kubectl(hs_arena *arena, const cli_arguments *arguments, const char *verb,
                         const char *namespace)
{
    cli_words words = fleet_tool_words(arena, "kubectl", "HOTSTACK_KUBECTL");
    HS_PUSH(arena, words, verb);
    add_flag(arena, &words, "kubeconfig", arguments->kubeconfig);
    add_flag(arena, &words, "context", arguments->context);
    add_flag(arena, &words, "namespace", namespace);
    return words;
}

cli_words fleet_kubectl_on(hs_arena *arena, const cli_arguments *arguments, const char *verb,
                           const fleet_pod *pod)
{
    cli_words words = kubectl(arena, arguments, verb, pod->namespace);
    HS_PUSH(arena, words,
            hs_equal(verb, "get") ? hs_arena_format(arena, "pod/%s", pod->name) : pod->name);
    return words;
}

static bool take_pod(void *context, const hs_json_value *json)
{
    found_objects *found = context;
    const fleet_pod *pod = fleet_read_pod(found->arena, json);
    return pod && HS_PUSH(found->arena, found->pods, pod);
}

static bool take_object(void *context, const hs_json_value *json)
{
    found_objects *found = context;
    if (hs_json_member(hs_json_member(json, "spec"), "containers"))
        return take_pod(found, json);
    if (!hs_json_member(json, "items"))
        found->selector = fleet_read_selector(found->arena, json);
    return true;
}

static hs_error *get(cli_words words, int64_t deadline, found_objects *found)
{
    FLEET_AUTO_RUN fleet_run run = fleet_new_run();
    if (!HS_PUSH(found->arena, words, "--output=json") || found->arena->failed)
        return hs_out_of_memory();
    HS_TRY(fleet_run_tool(words, deadline, &run));
    return run.status ? fleet_explain_run(&run)
                      : fleet_read_json(run.reply, "items", take_pod, take_object, found);
}

hs_error *fleet_get_pod(hs_arena *arena, const cli_arguments *arguments, const fleet_pod *pod,
                        int64_t deadline, const fleet_pod **fresh)
{
    found_objects found = {.arena = arena};
    HS_TRY(get(fleet_kubectl_on(arena, arguments, "get", pod), deadline, &found));
    *fresh = found.pods.count ? found.pods.items[0] : NULL;
    return *fresh ? NULL : fleet_bad_reply();
}

static hs_error *get_pods(const cli_arguments *arguments, const char *flag, const char *selector,
                          int64_t deadline, found_objects *found)
{
    cli_words words = kubectl(found->arena, arguments, "get", arguments->namespace);
    HS_PUSH(found->arena, words, "pods");
    if (arguments->all_namespaces)
        HS_PUSH(found->arena, words, "--all-namespaces");
    add_flag(found->arena, &words, flag, selector);
    return get(words, deadline, found);
}

static hs_error *find_pods_of(const cli_arguments *arguments, int64_t deadline,
                              found_objects *found)
{
    cli_words words = kubectl(found->arena, arguments, "get", arguments->namespace);
    HS_PUSH(found->arena, words, arguments->pods);
    if (arguments->all_namespaces) /* which kubectl refuses, and says why */
        HS_PUSH(found->arena, words, "--all-namespaces");
    HS_TRY(get(words, deadline, found));
    if (found->pods.count)
        return NULL;
    if (!found->selector || !*found->selector)
        return hs_fail(HS_ERROR_ARGUMENT, "Name the labels of its pods, as in app=shop.",
                       "it has no selector");
    return get_pods(arguments, "selector", found->selector, deadline, found);
}

/* A lone word may be a pod or the key of a label; and a.b/c such a key or TYPE.GROUP/NAME. */
static hs_error *find_pods(const cli_arguments *arguments, int64_t deadline, found_objects *found)
{
    const char *wanted = arguments->pods, *slash = strchr(wanted, '/');
    bool is_word = *wanted != '-' && !strpbrk(wanted, "=!(), \\");
    if (is_word && !slash)
        HS_TRY(get_pods(arguments, "field-selector",
                        hs_arena_format(found->arena, "metadata.name=%s", wanted), deadline,
                        found));
    bool is_object = is_word && slash;
    if (!found->pods.count && (!is_object || memchr(wanted, '.', (size_t)(slash - wanted))))
        HS_TRY(get_pods(arguments, "selector", wanted, deadline, found));
    return is_object && !found->pods.count ? find_pods_of(arguments, deadline, found) : NULL;
}

hs_error *fleet_list_pods(hs_arena *arena, const fleet_job *job, fleet_places *places)
{
    const cli_arguments *arguments = job->arguments;
    found_objects found = {.arena = arena};
    HS_AUTO_ERROR hs_error *error = find_pods(arguments, hs_now() + job->patience, &found);
    if (error)
        return hs_add_hint_of(hs_fail(hs_error_get_code(error), NULL,
                                      "cannot find the pods of %s: %s", arguments->pods,
                                      hs_error_message(error)),
                              error);
    HS_EACH (item, found.pods) {
        const fleet_pod *pod = *item;
        const char *name = arguments->all_namespaces
                               ? hs_arena_format(arena, "%s.%s", pod->name, pod->namespace)
                               : pod->name;
        if (hs_equal(pod->phase, "Succeeded") || hs_equal(pod->phase, "Failed"))
            cli_say("%s is left out: it has ended (%s)", name, pod->phase);
        else
            HS_PUSH(arena, *places, (fleet_place){name, .pod = pod});
    }
    return places->count ? NULL
                         : hs_fail(HS_ERROR_NO_PROCESS, "Name its namespace with -n, or try -A.",
                                   "no running pod matches %s", arguments->pods);
}
