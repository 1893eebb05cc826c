#include "fleet/ephemeral.h"

#include "base/instant.h"
#include "base/text.h"
#include "cli/messages.h"
#include "io/json_writer.h"

#include <stdlib.h>

#define PREFIX "hotstack-"
#define PTRACE_PREFIX "hotstack-ptrace-"
#define DEFAULT_IMAGE "busybox:1.37"
#define LIFE_SECONDS 900     /* beyond the deadline; later runs use it again meanwhile */
#define USUAL_NON_ROOT 65532 /* the user of distroless images */
#define POLL_INTERVAL HS_SECOND

static bool is_for_ptrace(const fleet_ephemeral_need *need)
{
    return need->job->arguments->adds_ptrace;
}

static void add_words(hs_json *json, const char *key, const cli_words *words)
{
    hs_json_open(json, key, '[');
    HS_EACH (word, *words)
        hs_json_string(json, NULL, *word);
    hs_json_close(json, ']');
}

/* The kernel lets a process look into another of its user only if it has all of that one's
 * capabilities. Those count only for root. What the target has, the namespace's policy allows. */
static void write_security(const fleet_ephemeral_need *need, int64_t uid, int64_t gid,
                           hs_buffer *text)
{
    hs_json json = {.out = text};
    hs_json_open(&json, NULL, '{');
    hs_json_open(&json, "securityContext", '{');
    hs_json_count(&json, "runAsUser", uid);
    if (gid >= 0)
        hs_json_count(&json, "runAsGroup", gid);
    hs_json_bool(&json, "runAsNonRoot", uid != 0);
    if (uid == 0 && !is_for_ptrace(need)) {
        hs_json_open(&json, "capabilities", '{');
        add_words(&json, "add", &need->target->added_capabilities);
        add_words(&json, "drop", &need->target->dropped_capabilities);
        hs_json_close(&json, '}');
    }
    hs_json_close(&json, '}');
    hs_json_close(&json, '}');
}

static const char *choose_image(const cli_arguments *arguments)
{
    const char *image = arguments->image ? arguments->image : getenv("HOTSTACK_IMAGE");
    return image && *image ? image : DEFAULT_IMAGE;
}

static const char *choose_profile(const fleet_ephemeral_need *need, int64_t uid)
{
    if (is_for_ptrace(need))
        return "--profile=general";
    return uid == 0 ? "--profile=baseline" : "--profile=restricted";
}

static hs_error *create(const fleet_ephemeral_need *need, const char *name, int64_t uid,
                        int64_t gid)
{
    hs_arena *arena = need->arena;
    const cli_arguments *arguments = need->job->arguments;
    cli_words words = fleet_kubectl_on(arena, arguments, "debug", need->place->pod);
    const char *more[] = {
        hs_arena_format(arena, "--container=%s", name),
        hs_arena_format(arena, "--target=%s", need->target->name),
        hs_arena_format(arena, "--image=%s", choose_image(arguments)),
        choose_profile(need, uid),
        "--custom=/dev/stdin",
        "--quiet",
        "--",
        "sleep",
        hs_arena_format(arena, "%d", LIFE_SECONDS + (int)(need->job->patience / HS_SECOND)),
    };
    for (size_t i = 0; i < HS_COUNT(more); i++)
        HS_PUSH(arena, words, more[i]);
    HS_AUTO_BUFFER hs_buffer security = {0};
    write_security(need, uid, gid, &security);
    if (arena->failed || security.failed)
        return hs_out_of_memory();
    FLEET_AUTO_RUN fleet_run run = fleet_new_run();
    run.input = security.data;
    run.input_size = security.length;
    HS_TRY(fleet_run_tool(words, need->deadline, &run));
    if (!run.status)
        return NULL;
    HS_AUTO_ERROR hs_error *refusal = fleet_explain_run(&run);
    return hs_fail(HS_ERROR_PERMISSION,
                   "That takes the right to patch pods/ephemeralcontainers, and kubectl 1.31.",
                   "%s, and no ephemeral container can be added: %s", need->reason,
                   hs_error_message(refusal));
}

/* kubectl itself would wait for ever for one that cannot start. */
static hs_error *await_start(const fleet_ephemeral_need *need, const char *name,
                             const fleet_container **started)
{
    for (;;) {
        const fleet_pod *pod;
        HS_TRY(fleet_get_pod(need->arena, need->job->arguments, need->place->pod, need->deadline,
                             &pod));
        HS_EACH (container, pod->ephemeral)
            if (hs_equal(container->name, name))
                *started = container;
        if (*started && !(*started)->obstacle)
            return NULL;
        if (*started && (*started)->has_failed)
            return hs_fail(
                HS_ERROR_UNREACHABLE,
                "Name an image that the cluster can pull with --image: hotstack's own, or "
                "any that has sh and sleep.",
                "the ephemeral container does not start: %s", (*started)->obstacle);
        if (hs_now() + 2 * POLL_INTERVAL > need->deadline)
            return hs_fail(HS_ERROR_TIMEOUT, "Try again: it will be used once it runs.",
                           "the ephemeral container has not started in time");
        hs_sleep(POLL_INTERVAL);
    }
}

/* One that cannot pull its image keeps trying, and another of that image would do no better. */
static bool will_serve(const fleet_ephemeral_need *need, const fleet_container *container)
{
    int64_t wanted_until = hs_instant_now() + (need->deadline - hs_now()) / HS_MILLISECOND;
    if (!hs_after(container->name, is_for_ptrace(need) ? PTRACE_PREFIX : PREFIX) ||
        !hs_equal(container->target, need->target->name) || container->has_ended)
        return false;
    return container->obstacle
               ? hs_equal(container->image, choose_image(need->job->arguments))
               : container->started_at + INT64_C(1000) * container->sleeps_for > wanted_until;
}

hs_error *fleet_find_ephemeral(const fleet_ephemeral_need *need, const fleet_container **found)
{
    *found = NULL;
    HS_EACH (container, need->place->pod->ephemeral)
        if (will_serve(need, container))
            *found = container;
    return *found && (*found)->obstacle ? await_start(need, (*found)->name, found) : NULL;
}

hs_error *fleet_add_ephemeral(const fleet_ephemeral_need *need, int64_t uid, int64_t gid,
                              const fleet_container **added)
{
    *added = NULL;
    if (need->job->arguments->without_ephemeral)
        return hs_fail(HS_ERROR_UNSUPPORTED,
                       "Leave out --no-ephemeral, or run hotstack on the node.",
                       "%s, so it takes an ephemeral container", need->reason);
    if (is_for_ptrace(need))
        uid = gid = 0;
    else if (uid < 0)
        uid = need->target->must_not_be_root ? USUAL_NON_ROOT : 0;
    if (uid == USUAL_NON_ROOT && gid < 0)
        gid = uid;
    const char *name =
        hs_arena_format(need->arena, "%s%llx", is_for_ptrace(need) ? PTRACE_PREFIX : PREFIX,
                        (unsigned long long)hs_instant_now());
    pthread_mutex_lock(&need->job->lock);
    cli_end_progress(&need->job->progress);
    cli_say("%s: %s. Adding the ephemeral container %s (%s, user %lld), which cannot be removed "
            "from the pod. Its process ends by itself.",
            need->place->name, need->reason, name, choose_image(need->job->arguments),
            (long long)uid);
    pthread_mutex_unlock(&need->job->lock);
    HS_TRY(create(need, name, uid, gid));
    return await_start(need, name, added);
}
