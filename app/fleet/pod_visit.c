#include "fleet/pod_visit.h"

#include "base/clock.h"
#include "base/text.h"
#include "cli/messages.h"
#include "fleet/ephemeral.h"
#include "fleet/visit.h"

#define PTRACE_HINT                                                                                \
    "--ptrace adds a container of root's with SYS_PTRACE, where Pod Security allows that."
enum { CANNOT_RUN = 126, NOT_FOUND = 127 };

typedef struct {
    fleet_job *job;
    fleet_place *place;
    hs_arena arena;
    int64_t deadline;
    bool has_met_jvm;
    bool has_seen_all; /* from one container, since they share their processes */
} pod_visit;

/* Each runtime has words of its own for it. */
static bool lacks_program(const fleet_run *run)
{
    const char *messages = hs_buffer_text(&run->messages);
    return run->status && !strstr(messages, "hotstack: ") &&
           (run->status == CANNOT_RUN || run->status == NOT_FOUND ||
            strstr(messages, "executable file") ||
            (strstr(messages, "exec") && strcasestr(messages, "no such file")));
}

static cli_words exec_in(pod_visit *self, const fleet_container *container, const char *program)
{
    cli_words words =
        fleet_kubectl_on(&self->arena, self->job->arguments, "exec", self->place->pod);
    HS_PUSH(&self->arena, words, hs_arena_format(&self->arena, "--container=%s", container->name));
    if (hs_equal(program, "sh"))
        HS_PUSH(&self->arena, words, "--stdin");
    HS_PUSH(&self->arena, words, "--");
    HS_PUSH(&self->arena, words, program);
    return self->arena.failed ? (cli_words){0} : words;
}

/* Our own program, through the shell; or else one that the image has. If there is no way, `*closed`
 * says why, and there is no error. */
static hs_error *run_in(pod_visit *self, const fleet_container *container, cli_words arguments,
                        fleet_run *run, const char **closed)
{
    fleet_visit visit = {exec_in(self, container, "sh"), arguments, .is_in_pod = true,
                         .deadline = self->deadline};
    *closed = NULL;
    HS_AUTO_ERROR hs_error *error = fleet_pay_visit(&visit, run);
    if (!error || !(visit.has_reached_shell ? visit.is_closed : lacks_program(run)))
        return hs_error_take(&error);
    cli_words words = exec_in(self, container, "hotstack");
    HS_EACH (word, arguments)
        HS_PUSH(&self->arena, words, *word);
    fleet_run_free(run);
    HS_TRY(fleet_run_tool(self->arena.failed ? (cli_words){0} : words, self->deadline, run));
    if (lacks_program(run))
        *closed = hs_arena_format(&self->arena, "the container %s cannot be entered, as %s",
                                  container->name,
                                  visit.is_closed ? hs_error_message(error) : "it has no shell");
    return NULL;
}

static const char *name_of(pod_visit *self, const fleet_container *container)
{
    fleet_place *place = self->place;
    bool is_named = self->job->arguments->container || !self->has_met_jvm;
    return is_named ? place->name
                    : hs_arena_format(&place->answers.arena, "%s/%s", place->name, container->name);
}

/* The first container that has a JVM goes by the name of the pod. */
static void take_outcome(pod_visit *self, const fleet_container *container, const fleet_run *run,
                         hs_error *error)
{
    const cli_arguments *arguments = self->job->arguments;
    fleet_answers *answers = &self->place->answers;
    if (!error && fleet_has_found_no_jvm(arguments, run)) {
        self->has_seen_all = self->place->pod->shares_processes;
        return;
    }
    const char *name = name_of(self, container);
    if (!error)
        error = fleet_take_reply(answers, arguments, name, run);
    self->has_met_jvm = true;
    self->has_seen_all = !error && self->place->pod->shares_processes;
    if (error && strcasestr(hs_error_message(error), "ptrace") && !arguments->adds_ptrace)
        error = hs_advise(error, PTRACE_HINT);
    fleet_add_failure(answers, name, error);
}

/* Where only the image knows the JVM's user, the first container may have another. */
static bool find_other_user(pod_visit *self, const fleet_container *helper, cli_listed_jvm *jvm)
{
    const char *words[] = {"list", "--format=json"}, *closed;
    FLEET_AUTO_RUN fleet_run run = fleet_new_run();
    cli_listed_jvms jvms = {0};
    if (!hs_succeeded(
            run_in(self, helper, (cli_words){words, .count = HS_COUNT(words)}, &run, &closed)) ||
        !hs_succeeded(fleet_read_listing(&self->arena, "", &run, &jvms)) || !jvms.count)
        return false;
    *jvm = jvms.items[0];
    return jvm->uid >= 0 && !jvm->can_read && (jvm->uid != helper->uid || jvm->gid != helper->gid);
}

static hs_error *run_beside(pod_visit *self, const fleet_container *target, const char *reason,
                            fleet_run *run)
{
    fleet_ephemeral_need need = {self->job, &self->arena, self->place,
                                 target,    reason,       self->deadline};
    const fleet_container *helper = fleet_find_ephemeral(&need);
    const char *closed;
    if (!helper)
        HS_TRY(fleet_add_ephemeral(&need, target->uid, target->gid, &helper));
    HS_TRY(run_in(self, helper, self->job->words, run, &closed));
    cli_listed_jvm jvm;
    if (!closed && run->status == EXIT_FAILED && !self->job->arguments->adds_ptrace &&
        find_other_user(self, helper, &jvm)) {
        need.reason = hs_arena_format(&self->arena, "its JVM runs as %lld:%lld, unlike %s",
                                      (long long)jvm.uid, (long long)jvm.gid, helper->name);
        HS_TRY(fleet_add_ephemeral(&need, jvm.uid, jvm.gid, &helper));
        fleet_run_free(run);
        HS_TRY(run_in(self, helper, self->job->words, run, &closed));
    }
    return closed ? hs_fail(HS_ERROR_UNSUPPORTED,
                            "Name hotstack's own image with --image, or any that has sh and sleep.",
                            "%s", closed)
                  : NULL;
}

static bool is_chosen(const pod_visit *self, const fleet_container *container)
{
    const char *chosen = self->job->arguments->container;
    return !chosen || hs_equal(container->name, chosen);
}

/* Gives the reason if it is closed. */
static const char *try_exec(pod_visit *self, const fleet_container *container)
{
    if (self->job->arguments->adds_ptrace)
        return "--ptrace was given";
    const char *closed;
    FLEET_AUTO_RUN fleet_run run = fleet_new_run();
    hs_error *error = run_in(self, container, self->job->words, &run, &closed);
    if (!closed)
        take_outcome(self, container, &run, error);
    return closed;
}

/* An ephemeral container stays for good. Once a JVM has been found, a proxy or a log shipper beside
 * it does not get one. */
static void try_harder(pod_visit *self, const fleet_container *container, const char *closed)
{
    fleet_answers *answers = &self->place->answers;
    FLEET_AUTO_RUN fleet_run run = fleet_new_run();
    if (self->has_met_jvm && !container->suggests_java)
        HS_PUSH(&answers->arena, answers->notes,
                (fleet_text){self->place->name,
                             hs_arena_format(&answers->arena,
                                             "the container %s was not looked into; if it has a "
                                             "JVM too, name it with -c",
                                             container->name)});
    else if (container->obstacle)
        take_outcome(self, container, &run,
                     hs_fail(HS_ERROR_NO_PROCESS, NULL, "the container %s is not running: %s",
                             container->name, container->obstacle));
    else
        take_outcome(self, container, &run, run_beside(self, container, closed, &run));
}

static hs_error *visit_containers(pod_visit *self)
{
    const fleet_containers *containers = &self->place->pod->containers;
    const cli_arguments *arguments = self->job->arguments;
    const char **closed = hs_arena_array(&self->arena, containers->count + 1, sizeof *closed);
    if (!closed)
        return hs_out_of_memory();
    size_t chosen = 0;
    for (size_t i = 0; i < containers->count && !self->has_seen_all; i++) {
        const fleet_container *container = &containers->items[i];
        if (is_chosen(self, container)) {
            chosen++;
            closed[i] = container->obstacle ? container->obstacle : try_exec(self, container);
        }
    }
    for (size_t i = 0; i < containers->count && !self->has_seen_all; i++)
        if (closed[i])
            try_harder(self, &containers->items[i], closed[i]);
    if (!chosen && arguments->container)
        return hs_fail(HS_ERROR_ARGUMENT, NULL, "it has no container %s", arguments->container);
    return self->has_met_jvm || arguments->command == COMMAND_LIST ? NULL
                                                                   : fleet_no_jvm_error(arguments);
}

void fleet_visit_pod(fleet_job *job, fleet_place *place)
{
    pod_visit self = {job, place, .deadline = hs_now() + job->patience};
    fleet_add_failure(&place->answers, place->name, visit_containers(&self));
    hs_arena_free(&self.arena);
}
