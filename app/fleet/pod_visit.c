#include "fleet/pod_visit.h"

#include "base/clock.h"
#include "base/text.h"
#include "cli/messages.h"
#include "fleet/ephemeral.h"
#include "fleet/visit.h"

#define PTRACE_HINT                                                                                \
    "--ptrace adds a container of root's with SYS_PTRACE, where Pod Security allows that."
enum { CANNOT_RUN = 126, NOT_FOUND = 127 };

/* One run of hotstack in one container. Unless one of the first three is set, `run` has its reply.
 */
typedef struct {
    hs_error *error;
    const char *closed; /* why there is no way in */
    bool is_empty;
    bool may_have_jvm; /* although it is closed, its shell has seen what may be one */
    fleet_run run;
} attempt;

typedef struct {
    fleet_job *job;
    fleet_place *place;
    hs_arena arena;
    int64_t deadline;
    bool has_met_jvm;
    bool has_seen_all; /* from one container, since they share their processes */
    /* Where they do, the container of another user may get further. This is the best so far. */
    attempt best;
    const fleet_container *best_container;
} pod_visit;

/* A container that exec has left undone. */
typedef struct {
    const char *reason; /* NULL for any other */
    bool may_have_jvm;
} closure;

static void clear_attempt(attempt *tried)
{
    hs_error_free(tried->error);
    fleet_run_free(&tried->run);
    *tried = (attempt){.run = tried->run};
}
#define AUTO_ATTEMPT __attribute__((cleanup(clear_attempt)))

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

/* Our own program, through the shell; or else one that the image has. */
static void run_in(pod_visit *self, const fleet_container *container, cli_words arguments,
                   attempt *tried)
{
    fleet_run *run = &tried->run;
    fleet_visit visit = {exec_in(self, container, "sh"), arguments, .is_in_pod = true,
                         .deadline = self->deadline};
    clear_attempt(tried);
    HS_AUTO_ERROR hs_error *error = fleet_pay_visit(&visit, run);
    tried->is_empty = visit.reach == FLEET_EMPTY;
    if (tried->is_empty)
        return;
    if (visit.reach == FLEET_ENTERED || (visit.reach == FLEET_NO_SHELL && !lacks_program(run))) {
        tried->error = hs_error_take(&error);
        return;
    }
    cli_words words = exec_in(self, container, "hotstack");
    HS_EACH (word, arguments)
        HS_PUSH(&self->arena, words, *word);
    fleet_run_free(run);
    tried->error = fleet_run_tool(self->arena.failed ? (cli_words){0} : words, self->deadline, run);
    if (tried->error || !lacks_program(run))
        return;
    tried->may_have_jvm = visit.reach == FLEET_CLOSED;
    tried->closed = hs_arena_format(
        &self->arena, "the container %s cannot be entered, as %s", container->name,
        visit.reach == FLEET_NO_SHELL ? "it has no shell" : hs_error_message(error));
}

/* The first container that has a JVM goes by the name of the pod. */
static const char *name_of(pod_visit *self, const fleet_container *container)
{
    fleet_place *place = self->place;
    return !self->has_met_jvm
               ? place->name
               : hs_arena_format(&place->answers.arena, "%s/%s", place->name, container->name);
}

static void take_outcome(pod_visit *self, const fleet_container *container, attempt *tried)
{
    const cli_arguments *arguments = self->job->arguments;
    fleet_answers *answers = &self->place->answers;
    hs_error *error = hs_error_take(&tried->error);
    if (!error && (tried->is_empty || fleet_has_found_no_jvm(arguments, &tried->run))) {
        self->has_seen_all = self->place->pod->shares_processes;
        return;
    }
    const char *name = name_of(self, container);
    if (!error)
        error = fleet_take_reply(answers, arguments, name, &tried->run);
    else
        fleet_salvage_reply(answers, arguments, name, &tried->run);
    self->has_met_jvm = true;
    self->has_seen_all = !error && self->place->pod->shares_processes;
    if (error && strcasestr(hs_error_message(error), "ptrace") && !arguments->adds_ptrace)
        error = hs_advise(error, PTRACE_HINT);
    fleet_add_failure(answers, name, error);
}

/* Where only the image knows the JVM's user, the first container may have another. */
static bool find_other_user(pod_visit *self, const fleet_container *helper, cli_listed_jvm *jvm)
{
    const char *words[] = {"list", "--format=json"};
    AUTO_ATTEMPT attempt tried = {.run = fleet_new_run()};
    cli_listed_jvms jvms = {0};
    run_in(self, helper, (cli_words){words, .count = HS_COUNT(words)}, &tried);
    if (tried.error || !hs_succeeded(fleet_read_listing(&self->arena, "", &tried.run, &jvms)) ||
        !jvms.count)
        return false;
    *jvm = jvms.items[0];
    return jvm->uid >= 0 && !jvm->can_read && !jvm->can_attach &&
           (jvm->uid != helper->uid || jvm->gid != helper->gid);
}

static hs_error *run_beside(pod_visit *self, const fleet_container *target, const char *reason,
                            attempt *tried)
{
    fleet_ephemeral_need need = {self->job, &self->arena, self->place,
                                 target,    reason,       self->deadline};
    const fleet_container *helper;
    HS_TRY(fleet_find_ephemeral(&need, &helper));
    if (!helper)
        HS_TRY(fleet_add_ephemeral(&need, target->uid, target->gid, &helper));
    run_in(self, helper, self->job->words, tried);
    cli_listed_jvm jvm;
    bool may_be_other_user =
        !tried->error && !tried->closed && !tried->is_empty &&
        (tried->run.status != EXIT_COMPLETE || self->job->arguments->command == COMMAND_LIST);
    if (may_be_other_user && !self->job->arguments->adds_ptrace &&
        find_other_user(self, helper, &jvm)) {
        need.reason = hs_arena_format(&self->arena, "its JVM runs as %lld:%lld, unlike %s",
                                      (long long)jvm.uid, (long long)jvm.gid, helper->name);
        HS_TRY(fleet_add_ephemeral(&need, jvm.uid, jvm.gid, &helper));
        run_in(self, helper, self->job->words, tried);
    }
    if (!tried->closed)
        return hs_error_take(&tried->error);
    return hs_fail(HS_ERROR_UNSUPPORTED,
                   "Name hotstack's own image with --image, or any that has sh and sleep.", "%s",
                   tried->closed);
}

static bool is_chosen(const pod_visit *self, const fleet_container *container)
{
    const char *chosen = self->job->arguments->container;
    return !chosen || hs_equal(container->name, chosen);
}

static bool is_partial(const attempt *tried)
{
    return !tried->error && tried->run.status == EXIT_PARTIAL;
}

static void try_exec(pod_visit *self, const fleet_container *container, closure *left)
{
    left->reason = self->job->arguments->adds_ptrace ? "--ptrace was given" : container->obstacle;
    left->may_have_jvm = container->suggests_java || container->is_default;
    if (left->reason)
        return;
    AUTO_ATTEMPT attempt tried = {.run = fleet_new_run()};
    run_in(self, container, self->job->words, &tried);
    left->reason = tried.closed;
    left->may_have_jvm |= tried.may_have_jvm;
    if (tried.closed)
        return;
    bool falls_short = tried.error || (!tried.is_empty && tried.run.status != EXIT_COMPLETE &&
                                       !fleet_has_found_no_jvm(self->job->arguments, &tried.run));
    if (!self->place->pod->shares_processes || !falls_short) {
        take_outcome(self, container, &tried);
    } else if (!self->best_container || (is_partial(&tried) && !is_partial(&self->best))) {
        attempt worse = self->best;
        self->best = tried;
        self->best_container = container;
        tried = worse;
    }
}

/* An ephemeral container stays for good. Once a JVM has been found, a proxy or a log shipper beside
 * it does not get one. */
static void try_harder(pod_visit *self, const fleet_container *container, const closure *left)
{
    fleet_answers *answers = &self->place->answers;
    if (self->has_met_jvm && !left->may_have_jvm) {
        const char *note = hs_arena_format(
            &answers->arena,
            "the container %s was not looked into; if it has a JVM too, name it with -c",
            container->name);
        HS_PUSH(&answers->arena, answers->notes, (fleet_text){self->place->name, note});
        return;
    }
    AUTO_ATTEMPT attempt tried = {.run = fleet_new_run()};
    hs_error *error = container->obstacle ? hs_fail(HS_ERROR_NO_PROCESS, NULL,
                                                    "the container %s is not running: %s",
                                                    container->name, container->obstacle)
                                          : run_beside(self, container, left->reason, &tried);
    hs_error_free(tried.error);
    tried.error = error;
    take_outcome(self, container, &tried);
}

static hs_error *visit_containers(pod_visit *self)
{
    const fleet_containers *containers = &self->place->pod->containers;
    const cli_arguments *arguments = self->job->arguments;
    if (self->place->pod->sees_node && !arguments->jvm_pattern && !arguments->pid &&
        !arguments->operand_count)
        return hs_fail(HS_ERROR_ARGUMENT, "Say which are its own, with --name.",
                       "it has hostPID, and so sees the JVMs of all pods of its node");
    closure *closed = hs_arena_array(&self->arena, containers->count + 1, sizeof *closed);
    if (!closed)
        return hs_out_of_memory();
    size_t chosen = 0;
    for (size_t i = 0; i < containers->count && !self->has_seen_all; i++) {
        const fleet_container *container = &containers->items[i];
        if (is_chosen(self, container)) {
            chosen++;
            try_exec(self, container, &closed[i]);
        }
    }
    if (self->best_container && !self->has_seen_all)
        take_outcome(self, self->best_container, &self->best);
    for (size_t i = 0; i < containers->count && !self->has_seen_all; i++)
        if (closed[i].reason)
            try_harder(self, &containers->items[i], &closed[i]);
    if (!chosen && arguments->container)
        return hs_fail(HS_ERROR_ARGUMENT, NULL, "it has no container %s", arguments->container);
    return self->has_met_jvm || arguments->command == COMMAND_LIST ? NULL
                                                                   : fleet_no_jvm_error(arguments);
}

void fleet_visit_pod(fleet_job *job, fleet_place *place)
{
    pod_visit self = {job, place, .deadline = hs_now() + job->patience,
                      .best.run = fleet_new_run()};
    fleet_add_failure(&place->answers, place->name, visit_containers(&self));
    clear_attempt(&self.best);
    hs_arena_free(&self.arena);
}
