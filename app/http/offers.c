#include "http/offers.h"

#include "base/text.h"
#include "cli/jvm_name.h"
#include "cli/messages.h"

#include <stdio.h>
#include <stdlib.h>

static void drop_last(serve_offers *offers)
{
    serve_offer *offer = offers->items[--offers->count];
    serve_offer_close(offer, 0);
    free(offer);
}

/* `pid` is 0 for the core. */
static hs_error *add_offer(serve_offers *offers, pid_t pid)
{
    serve_offer *offer = offers->items[offers->count] = calloc(1, sizeof *offer);
    if (!offer)
        return hs_out_of_memory();
    offers->count++;
    hs_error *error = serve_offer_open(offer, offers->settings, pid, offers->loop);
    /* Two offers of one JVM would each have their own rate limit. */
    for (size_t i = 0; !error && i + 1 < offers->count; i++)
        if (offers->items[i]->pid == offer->pid && !offers->items[i]->has_exited)
            error = hs_fail(HS_ERROR_ARGUMENT, NULL, "process %d is named twice", offer->pid);
    if (error)
        drop_last(offers);
    return error;
}

static hs_error *add_new_jvms(serve_offers *offers)
{
    const serve_settings *settings = offers->settings;
    hs_jvm_list *list;
    HS_TRY(hs_list_new_jvms(offers->finder, settings->ancestor, &list));
    for (size_t i = 0; i < hs_jvm_list_count(list); i++) {
        const hs_jvm_info *info = hs_jvm_list_at(list, i);
        if (!cli_is_jvm_named(settings->pattern, info))
            continue;
        cli_report(offers->count < SERVE_FOLLOWED_LIMIT
                       ? add_offer(offers, info->pid)
                       : hs_fail(HS_ERROR_UNSUPPORTED, NULL,
                                 "process %d is beyond the limit of %d JVMs", info->pid,
                                 SERVE_FOLLOWED_LIMIT));
    }
    hs_jvm_list_free(list);
    return NULL;
}

hs_error *serve_open_offers(serve_offers *offers)
{
    const serve_settings *settings = offers->settings;
    if (!(offers->items =
              calloc(settings->pid_count + SERVE_FOLLOWED_LIMIT, sizeof(serve_offer *))))
        return hs_out_of_memory();
    if (settings->core)
        return add_offer(offers, 0);
    for (size_t i = 0; i < settings->pid_count; i++)
        HS_TRY(add_offer(offers, settings->pids[i]));
    if (settings->pid_count)
        return NULL;
    HS_TRY(hs_jvm_finder_create(&offers->finder));
    return add_new_jvms(offers);
}

/* One that was named by its pid stays, to answer that it has gone. */
static void note_exits(serve_offers *offers)
{
    size_t kept = 0;
    for (size_t i = 0; i < offers->count; i++) {
        serve_offer *offer = offers->items[i];
        if (offer->jvm && !offer->is_working && !offer->has_exited)
            offer->has_exited = hs_jvm_has_exited(offer->jvm);
        if (offers->finder && offer->has_exited && !offer->is_working && !offer->waiting_count) {
            serve_offer_close(offer, 0);
            free(offer);
        } else {
            offers->items[kept++] = offer;
        }
    }
    offers->count = kept;
}

bool serve_update_offers(serve_offers *offers, bool searches)
{
    note_exits(offers);
    if (!offers->finder || !searches)
        return offers->finder || serve_count_living(offers);
    HS_AUTO_ERROR hs_error *error = add_new_jvms(offers);
    return !error || hs_error_get_code(error) != HS_ERROR_NO_PROCESS || serve_count_living(offers);
}

size_t serve_count_living(const serve_offers *offers)
{
    size_t count = 0;
    for (size_t i = 0; i < offers->count; i++)
        count += !offers->items[i]->has_exited;
    return count;
}

static serve_id with_pid(const serve_offers *offers, const serve_offer *offer)
{
    serve_id id;
    const char *name = offers->settings->id;
    snprintf(id.text, sizeof id.text, "%s%s%d", name ? name : "", name ? "-" : "", offer->pid);
    return id;
}

/* A server that follows JVMs hands its name on from one to the next. */
static bool is_only_one(const serve_offers *offers, const serve_offer *offer)
{
    return offers->finder ? !offer->has_exited && serve_count_living(offers) == 1
                          : offers->count == 1;
}

serve_id serve_id_of(const serve_offers *offers, const serve_offer *offer)
{
    const char *name = offers->settings->id;
    serve_id id = offer->jvm ? with_pid(offers, offer) : (serve_id){"core"};
    if (name && is_only_one(offers, offer))
        snprintf(id.text, sizeof id.text, "%s", name);
    return id;
}

serve_offer *serve_find_offer(const serve_offers *offers, const char *id)
{
    bool is_unnamed = hs_equal(id, SERVE_ONLY_JVM);
    for (size_t i = offers->count; i-- > 0;) {
        serve_offer *offer = offers->items[i];
        if (hs_equal(id, serve_id_of(offers, offer).text) ||
            (is_unnamed && is_only_one(offers, offer)) ||
            (offer->jvm &&
             (hs_parse_count(id) == offer->pid || hs_equal(id, with_pid(offers, offer).text))))
            return offer;
    }
    return NULL;
}

void serve_close_offers(serve_offers *offers, int64_t deadline)
{
    for (size_t i = 0; i < offers->count; i++)
        if (serve_offer_close(offers->items[i], deadline))
            free(offers->items[i]);
    free(offers->items);
    hs_jvm_finder_free(offers->finder);
}
