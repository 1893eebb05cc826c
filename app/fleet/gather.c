#include "fleet/gather.h"

#include "base/clock.h"
#include "base/worker.h"
#include "cli/messages.h"
#include "cli/plain.h"
#include "fleet/kubectl.h"
#include "fleet/pod_visit.h"
#include "fleet/ssh.h"
#include "fleet/visit.h"

#include <stdio.h>

#define HOST_PATIENCE (60 * HS_SECOND)
#define POD_PATIENCE (120 * HS_SECOND) /* an image may have to be pulled */
#define PROGRESS_TICK (200 * HS_MILLISECOND)

typedef struct {
    fleet_job job;
    fleet_places places;
    pthread_cond_t has_news;
    size_t started, done; /* under the job's lock, as is `is_done` */
} gathering;

const char *fleet_noun(const cli_arguments *arguments)
{
    return arguments->pods ? "pod" : "host";
}

static int64_t patience_for(const cli_arguments *arguments)
{
    int64_t usual = arguments->pods ? POD_PATIENCE : HOST_PATIENCE;
    return (arguments->timeout > 0 ? hs_timeout(arguments->timeout) : usual) +
           hs_timeout((double)(cli_series_count(arguments) - 1) * cli_series_interval(arguments));
}

static void *work(void *context)
{
    gathering *self = context;
    pthread_mutex_lock(&self->job.lock);
    while (self->started < self->places.count) {
        fleet_place *place = &self->places.items[self->started++];
        pthread_mutex_unlock(&self->job.lock);
        (place->pod ? fleet_visit_pod : fleet_visit_host)(&self->job, place);
        pthread_mutex_lock(&self->job.lock);
        place->is_done = true;
        self->done++;
        pthread_cond_signal(&self->has_news);
    }
    pthread_mutex_unlock(&self->job.lock);
    return NULL;
}

/* A lone host may be asking for a password. */
static void await_place(gathering *self, const fleet_place *place)
{
    char job[64];
    self->job.progress.job = job;
    while (!place->is_done) {
        snprintf(job, sizeof job, "%zu of %zu %ss", self->done, self->places.count,
                 fleet_noun(self->job.arguments));
        if (self->places.count > 1 || place->pod)
            cli_show_progress(&self->job.progress, self->done, self->places.count);
        struct timespec tick = hs_timespec(hs_now() + PROGRESS_TICK);
        pthread_cond_clockwait(&self->has_news, &self->job.lock, CLOCK_MONOTONIC, &tick);
    }
    self->job.progress.job = NULL;
    cli_end_progress(&self->job.progress);
}

static void say(const fleet_text *said)
{
    char line[2048];
    snprintf(line, sizeof line, "%s: %s", said->host, said->text);
    cli_say("%s", cli_keep_on_one_line(line));
}

static int receive_in_order(gathering *self, fleet_receiver *receive, void *context)
{
    bool has_answer = false, lacks_some = false;
    HS_EACH (place, self->places) {
        fleet_answers *answers = &place->answers;
        pthread_mutex_lock(&self->job.lock);
        await_place(self, place);
        pthread_mutex_unlock(&self->job.lock);
        HS_EACH (note, answers->notes)
            say(note);
        HS_EACH (failure, answers->failures)
            say(failure);
        bool has_failed = answers->failures.count || answers->arena.failed;
        has_answer |=
            !has_failed || answers->dumps.count || answers->jvms.count || answers->reports.count;
        lacks_some |= has_failed || answers->is_partial;
        receive(context, answers);
        fleet_answers_free(answers);
    }
    if (!has_answer)
        return EXIT_FAILED;
    return lacks_some ? EXIT_PARTIAL : EXIT_COMPLETE;
}

static hs_error *list_places(hs_arena *arena, gathering *self)
{
    const cli_arguments *arguments = self->job.arguments;
    HS_TRY(arguments->pods ? fleet_list_pods(arena, &self->job, &self->places)
                           : fleet_list_hosts(arena, arguments->hosts, &self->places));
    self->job.place_count = self->places.count;
    if (self->places.count > FLEET_PLACE_LIMIT)
        return hs_fail(HS_ERROR_ARGUMENT, "Take them in parts.",
                       "%zu %ss are beyond the limit of %d", self->places.count,
                       fleet_noun(arguments), FLEET_PLACE_LIMIT);
    return arena->failed ? hs_out_of_memory() : NULL;
}

int fleet_gather(const cli_arguments *arguments, fleet_receiver *receive, void *context)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    gathering self = {{arguments, fleet_remote_words(&arena, arguments), patience_for(arguments),
                       .lock = PTHREAD_MUTEX_INITIALIZER},
                      .has_news = PTHREAD_COND_INITIALIZER};
    pthread_t *workers = hs_arena_array(&arena, arguments->parallel, sizeof *workers);
    if (cli_report(list_places(&arena, &self)))
        return EXIT_FAILED;
    size_t count = 0;
    while (count < arguments->parallel && count < self.places.count &&
           hs_start_thread(&workers[count], work, &self) == 0)
        count++;
    if (!count)
        work(&self);
    int status = receive_in_order(&self, receive, context);
    while (count)
        pthread_join(workers[--count], NULL);
    return status;
}
