#include "http/offer.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/worker.h"
#include "cli/hints.h"
#include "http/replies.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#define SHORTEST_COOLDOWN (250 * HS_MILLISECOND)
#define COOLDOWN_PER_PAUSE 10
#define ATTACH_BACKOFF_PER_WAIT 100
#define LONGEST_WAIT (5 * HS_SECOND)
#define NOTE_LIMIT 32
#define CPU_WINDOW 0.25

static hs_error *analyze(serve_offer *offer, serve_dump_kind kind, hs_sink sink)
{
    const serve_settings *settings = offer->settings;
    unsigned flags = kind.flags | HS_DUMP_VIRTUAL | HS_DUMP_VITALS;
    HS_TRY(offer->jvm ? hs_jvm_survey(offer->jvm, flags, CPU_WINDOW, &offer->dump)
                      : hs_core_dump(settings->core, &settings->core_options, flags, &offer->dump));
    hs_options *options;
    hs_analysis *analysis = NULL;
    HS_TRY(hs_options_create(&options));
    hs_options_set_stuck_after(options, kind.stuck_after);
    hs_error *error = hs_analyze_with((const hs_dump *[]){offer->dump}, 1, options, &analysis);
    if (!error)
        error = hs_analysis_render(analysis, &(hs_view){.format = kind.format}, sink);
    hs_analysis_free(analysis);
    hs_options_free(options);
    return error;
}

static void *work(void *context)
{
    serve_offer *offer = context;
    const serve_settings *settings = offer->settings;
    serve_dump_kind kind = offer->kind;
    hs_sink sink = hs_buffer_sink(&offer->text);
    int64_t start = hs_now();
    if (start < offer->attach_backoff_ends_at && !(kind.flags & HS_DUMP_NO_FALLBACK))
        kind.flags |= HS_DUMP_FORCE;
    /* A client may only tighten the server's limit. */
    double max_pause = settings->max_pause;
    if (kind.max_pause > 0 && (max_pause <= 0 || kind.max_pause < max_pause))
        max_pause = kind.max_pause;
    if (offer->jvm)
        hs_jvm_set_max_pause(offer->jvm, max_pause);
    offer->has_asked =
        !kind.is_analysis && max_pause <= 0 &&
        !(kind.flags & (HS_DUMP_FORCE | HS_DUMP_MIXED | HS_DUMP_VIRTUAL | HS_DUMP_LOCALS));
    if (kind.is_analysis)
        offer->error = analyze(offer, kind, sink);
    else if (offer->jvm)
        offer->error = hs_jvm_print_dump(offer->jvm, kind.flags, kind.format, sink, &offer->dump);
    else if (!(offer->error =
                   hs_core_dump(settings->core, &settings->core_options, kind.flags, &offer->dump)))
        offer->error = hs_dump_render(offer->dump, kind.format, sink);
    offer->took = hs_now() - start;
    eventfd_write(offer->signal, 1);
    return NULL;
}

/* Refuses the waiting requests that came before that time. */
static void refuse(serve_offer *offer, int64_t before, int status, const char *why)
{
    char seconds[24];
    int64_t left = offer->cooldown_ends_at - hs_now();
    snprintf(seconds, sizeof seconds, "%" PRId64, (left > 0 ? left : 0) / HS_SECOND + 1);
    size_t count = 0;
    for (; count < offer->waiting_count && offer->waiting[count].since < before; count++) {
        serve_add_header(offer->waiting[count].request, "Retry-After", seconds);
        serve_refuse(offer->waiting[count].request, status, "%s\nTry again in %s s.", why, seconds);
    }
    offer->waiting_count -= count;
    memmove(offer->waiting, offer->waiting + count, offer->waiting_count * sizeof *offer->waiting);
}

static void schedule_next_dump(serve_offer *offer)
{
    if (offer->is_working)
        return;
    int64_t now = hs_now(),
            left = offer->cooldown_ends_at > now ? offer->cooldown_ends_at - now : 0;
    refuse(offer, now + left - LONGEST_WAIT, HTTP_TOO_MANY, "the JVM rests after its last dump");
    if (!offer->waiting_count)
        return;
    if (left > 0) {
        evtimer_add(offer->timer,
                    (&(struct timeval){left / HS_SECOND, left % HS_SECOND / HS_MICROSECOND}));
    } else {
        offer->kind = offer->waiting[0].kind;
        offer->is_working = hs_start_thread(&offer->worker, work, offer) == 0;
        if (!offer->is_working)
            refuse(offer, INT64_MAX, HTTP_SERVUNAVAIL, "the server cannot start a thread");
    }
}

static void on_cooldown_ended(evutil_socket_t fd, short events, void *offer)
{
    (void)fd, (void)events;
    schedule_next_dump(offer);
}

static void add_note(struct evhttp_request *request, const char *note)
{
    HS_AUTO_FREE char *encoded = evhttp_uriencode(note, -1, false);
    if (encoded)
        serve_add_header(request, SERVE_NOTE_HEADER, encoded);
}

static void answer(const serve_offer *offer, struct evhttp_request *request, struct evbuffer *body)
{
    const hs_dump *dump = offer->dump;
    if (offer->error) {
        HS_AUTO_BUFFER hs_buffer hint = {0};
        cli_add_hint(&hint, offer->error);
        serve_refuse(request,
                     hs_error_get_code(offer->error) == HS_ERROR_NO_PROCESS ? HTTP_GONE
                                                                            : HTTP_BAD_GATEWAY,
                     "%s%s%s", hs_error_message(offer->error), hint.length ? "\n" : "",
                     hs_buffer_text(&hint));
        return;
    }
    serve_add_header(request, SERVE_COMPLETE_HEADER,
                     !dump || hs_dump_is_complete(dump) ? "true" : "false");
    for (size_t i = 0; dump && i < NOTE_LIMIT && hs_dump_note(dump, i); i++)
        add_note(request, hs_dump_note(dump, i));
    if (dump && hs_dump_pause(dump) >= 0) {
        char note[64];
        snprintf(note, sizeof note, "the JVM was paused for %.1f ms", hs_dump_pause(dump) * 1000);
        add_note(request, note);
    }
    evbuffer_add_buffer_reference(evhttp_request_get_output_buffer(request), body);
    serve_reply(request, HTTP_OK, offer->kind.format == HS_FORMAT_JSON);
}

static void free_result(serve_offer *offer)
{
    hs_buffer_free(&offer->text);
    hs_dump_free(offer->dump);
    hs_error_release(&offer->error);
    offer->text = (hs_buffer){0};
    offer->dump = NULL;
}

/* By attach the pause is not known, and negative; all of the dump's time counts then. */
static int64_t cooldown_after(const serve_offer *offer, double pause)
{
    int64_t paused = pause >= 0 ? (int64_t)(pause * (double)HS_SECOND) : offer->took;
    int64_t cooldown = offer->jvm ? COOLDOWN_PER_PAUSE * paused : 0;
    return cooldown > SHORTEST_COOLDOWN ? cooldown : SHORTEST_COOLDOWN;
}

static bool is_same_kind(const serve_dump_kind *one, const serve_dump_kind *other)
{
    return one->flags == other->flags && one->format == other->format &&
           one->is_analysis == other->is_analysis && one->stuck_after == other->stuck_after &&
           one->max_pause == other->max_pause;
}

static void on_finished(evutil_socket_t fd, short events, void *context)
{
    (void)events;
    serve_offer *offer = context;
    eventfd_read(fd, &(eventfd_t){0});
    pthread_join(offer->worker, NULL);
    offer->is_working = false;
    double pause = offer->dump ? hs_dump_pause(offer->dump) : -1;
    offer->cooldown_ends_at = hs_now() + cooldown_after(offer, pause);

    /* A JVM that did not answer in time still makes that dump, in a pause of unknown length. */
    if (offer->has_asked && pause >= 0)
        offer->attach_backoff_ends_at = hs_now() + ATTACH_BACKOFF_PER_WAIT * offer->took;

    struct evbuffer *body = evbuffer_new();
    if (!offer->error &&
        (!body || evbuffer_add(body, hs_buffer_text(&offer->text), offer->text.length) != 0))
        offer->error = hs_out_of_memory();
    size_t kept = 0;
    for (size_t i = 0; i < offer->waiting_count; i++)
        if (is_same_kind(&offer->waiting[i].kind, &offer->kind))
            answer(offer, offer->waiting[i].request, body);
        else
            offer->waiting[kept++] = offer->waiting[i];
    offer->waiting_count = kept;
    if (body)
        evbuffer_free(body);
    free_result(offer);
    schedule_next_dump(offer);
}

void serve_offer_enqueue(serve_offer *offer, struct evhttp_request *request, serve_dump_kind kind)
{
    if (offer->waiting_count == SERVE_WAITING_LIMIT) {
        serve_add_header(request, "Retry-After", "1");
        serve_refuse(request, HTTP_TOO_MANY,
                     "too many requests wait for this JVM\nTry again in 1 s.");
        return;
    }
    offer->waiting[offer->waiting_count++] = (struct serve_waiter){request, kind, hs_now()};
    schedule_next_dump(offer);
}

static hs_error *describe_process(serve_offer *offer, pid_t pid)
{
    HS_TRY(hs_jvm_open(pid, &offer->jvm));
    hs_jvm_set_timeout(offer->jvm, offer->settings->timeout);
    offer->pid = hs_jvm_pid(offer->jvm);
    hs_jvm_list *list;
    HS_TRY(hs_jvm_describe(offer->jvm, &list));
    const hs_jvm_info *info = hs_jvm_list_at(list, 0);
    snprintf(offer->version, sizeof offer->version, "%s", info->version);
    snprintf(offer->main_class, sizeof offer->main_class, "%s", info->main_class);
    hs_jvm_list_free(list);
    return NULL;
}

hs_error *serve_offer_open(serve_offer *offer, const serve_settings *settings, pid_t pid,
                           struct event_base *loop)
{
    offer->settings = settings;
    if ((offer->signal = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) < 0)
        return hs_fail_errno(errno, NULL, "cannot serve another JVM");
    offer->timer = evtimer_new(loop, on_cooldown_ended, offer);
    offer->finished = event_new(loop, offer->signal, EV_READ | EV_PERSIST, on_finished, offer);
    if (!offer->timer || !offer->finished || event_add(offer->finished, NULL) != 0)
        return hs_out_of_memory();
    if (pid)
        return describe_process(offer, pid);
    hs_error *error = hs_core_dump(settings->core, &settings->core_options, 0, &offer->dump);
    free_result(offer);
    return error;
}

void serve_offer_refuse_waiting(serve_offer *offer)
{
    refuse(offer, INT64_MAX, HTTP_SERVUNAVAIL, "the server is stopping");
}

bool serve_offer_close(serve_offer *offer, int64_t deadline)
{
    if (offer->timer)
        event_free(offer->timer);
    if (offer->finished)
        event_free(offer->finished);
    if (offer->is_working && !hs_join_thread(offer->worker, deadline))
        return false;
    free_result(offer);
    hs_close(&offer->signal);
    hs_jvm_close(offer->jvm);
    return true;
}
