#include "jvm/ask_or_read.h"

#include "attach/asked_dump.h"
#include "attach/protocol.h"
#include "proc/as_user.h"
#include "query/thread_query.h"

#include <fcntl.h>

/* With a way to fall back on, this is all that a JVM gets to start its answer in. */
#define FALLBACK_TIMEOUT (3 * HS_SECOND)

static void set_origin(hs_jvm *jvm, hs_dump *dump)
{
    if (jvm->source == HS_SOURCE_PROCESS) {
        hs_dump_set_local_origin(dump, hs_jvm_pid(jvm));
        return;
    }
    dump->pid = hs_jvm_pid(jvm);
    dump->origin = dump->pid > 0
                       ? hs_arena_format(&dump->arena, "%s: pid %d", jvm->name, (int)dump->pid)
                       : hs_arena_string(&dump->arena, jvm->name);
}

static hs_error *read_outside(hs_jvm *jvm, const hs_dump_request *request, hs_dump **dump)
{
    HS_AUTO_THREAD_QUERY hs_thread_query query = {0};
    HS_TRY(hs_thread_query_init(&query, jvm->source, request->flags));
    query.base.sleepers = request->sleepers;
    HS_TRY(hs_run_query(jvm, &query.base));
    *dump = hs_dump_take(&query.dump);
    set_origin(jvm, *dump);
    if (jvm->core.is_truncated)
        hs_dump_add_gap(*dump, "what the truncated core lacks may be missing here");
    if (jvm->source != HS_SOURCE_PROCESS || hs_dump_is_complete(*dump))
        return NULL;
    HS_AUTO_ERROR hs_error *death = hs_process_refresh(&jvm->peer.process);
    if (death)
        hs_dump_add_note(*dump, "%s", hs_error_message(death));
    return NULL;
}

typedef struct {
    hs_sink sink;
    int64_t began_at; /* 0 until then */
} watched_sink;

static int pass_on(void *context, const char *data, size_t size)
{
    watched_sink *watched = context;
    watched->began_at = watched->began_at ? watched->began_at : hs_now();
    return watched->sink.write(watched->sink.context, data, size);
}

/* Whether reading from outside could succeed where asking has failed so. */
static bool invites_fallback(const hs_error *refusal)
{
    hs_error_code code = hs_error_get_code(refusal);
    return code != HS_ERROR_NO_PROCESS && code != HS_ERROR_NOT_JVM &&
           code != HS_ERROR_INTERRUPTED && code != HS_ERROR_OUTPUT && code != HS_ERROR_NO_MEMORY;
}

/* On failure, `*may_fall_back` tells whether to read instead: not once the caller has seen a part
 * of the text. */
static hs_error *ask(hs_jvm *jvm, const hs_dump_request *request, int64_t timeout, hs_dump **dump,
                     bool *may_fall_back)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    watched_sink watched = {request->text ? *request->text : hs_buffer_sink(&text), 0};
    hs_peer *peer = hs_peer_start_clock(&jvm->peer, timeout);
    peer->sent_at = 0;
    hs_error *refusal = hs_attach_thread_dump(peer, request->flags, (hs_sink){pass_on, &watched});
    /* Its pause ends before its answer does. One that is late with that still makes the dump. */
    jvm->paused += peer->sent_at ? hs_now() - peer->sent_at : 0;
    jvm->answer_time = watched.began_at ? watched.began_at - peer->sent_at : 0;
    if (may_fall_back)
        *may_fall_back =
            refusal && invites_fallback(refusal) && !(request->text && watched.began_at);
    if (refusal || request->text)
        return refusal;
    return hs_parse_answer(peer, request->flags, &text, dump);
}

static bool is_readable(const hs_jvm *jvm)
{
    HS_AUTO_FD int memory = hs_process_open_entry(&jvm->peer.process, "mem", O_RDONLY);
    return memory >= 0;
}

static hs_error *read_only(hs_jvm *jvm, const hs_dump_request *request, hs_dump **dump)
{
    hs_error *error = read_outside(jvm, request, dump);
    if (!error || jvm->source != HS_SOURCE_PROCESS ||
        hs_error_get_code(error) == HS_ERROR_PERMISSION)
        return error;
    return hs_explain_unreadable(jvm, error);
}

static hs_error *read_within_limit(hs_jvm *jvm, const hs_dump_request *request, hs_dump **dump)
{
    hs_error *error = read_only(jvm, request, dump);
    if (!error || !hs_error_suggests(error, HS_REMEDY_ASK_THE_JVM))
        return error;
    return hs_add_hint(error, " A limit on the pause also keeps the JVM from being asked.");
}

/* The advice to read from outside is of no use now. */
static hs_error *explain_both(const hs_error *refusal, const hs_error *unreadable)
{
    bool has_advice =
        hs_error_hint(refusal) && !hs_error_suggests(refusal, HS_REMEDY_READ_FROM_OUTSIDE);
    hs_error *both =
        hs_advise(hs_fail(hs_error_get_code(refusal), NULL, "%s", hs_error_message(refusal)),
                  "Nor can it be read from outside: %s. ", hs_error_message(unreadable));
    return hs_add_hint_of(both, has_advice ? refusal : unreadable);
}

static hs_error *ask_then_read(hs_jvm *jvm, const hs_dump_request *request, hs_dump **dump)
{
    bool may_fall_back;
    int64_t timeout = is_readable(jvm) ? FALLBACK_TIMEOUT : HS_ANSWER_TIMEOUT;
    HS_AUTO_ERROR hs_error *refusal = ask(jvm, request, timeout, dump, &may_fall_back);
    if (!may_fall_back)
        return hs_error_take(&refusal);
    HS_AUTO_ERROR hs_error *error = read_outside(jvm, request, dump);
    if (!error) {
        hs_dump_add_note(*dump, "read from outside, because %s", hs_error_message(refusal));
        hs_dump_put_last_note_first(*dump);
        return NULL;
    }
    return explain_both(refusal, error);
}

static bool is_short_of_safepoint(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if ((*thread)->holds_up_safepoint)
            return true;
    return false;
}

/* Asking is of use if the JVM knows something that the dump from outside lacks, and may answer. */
static bool is_worth_asking(const hs_dump *outside)
{
    return outside->shortfall && (outside->has_gaps || !is_short_of_safepoint(outside));
}

/* The JVM's answer knows less of locks, and perhaps nothing of virtual threads. */
static bool tells_more(const hs_dump *outside, const hs_dump *answer)
{
    return outside->deadlocks.count > answer->deadlocks.count ||
           (answer->has_gaps && !outside->has_gaps);
}

static hs_error *read_then_ask(hs_jvm *jvm, const hs_dump_request *request, hs_dump **dump)
{
    HS_AUTO_DUMP hs_dump *outside = NULL;
    HS_AUTO_ERROR hs_error *unreadable = read_outside(jvm, request, &outside);
    if (unreadable) {
        bool is_refused;
        HS_AUTO_ERROR hs_error *refusal = ask(jvm, request, HS_ANSWER_TIMEOUT, dump, &is_refused);
        return is_refused ? explain_both(refusal, unreadable) : hs_error_take(&refusal);
    }
    HS_AUTO_DUMP hs_dump *answer = NULL;
    if (!is_worth_asking(outside) ||
        !hs_succeeded(ask(jvm, request, FALLBACK_TIMEOUT, &answer, NULL)) ||
        tells_more(outside, answer)) {
        *dump = hs_dump_take(&outside);
        return NULL;
    }
    hs_dump_add_note(answer, "the JVM was asked, because from outside %s", outside->shortfall);
    hs_dump_put_last_note_first(answer);
    answer->pause = outside->pause;
    *dump = hs_dump_take(&answer);
    return NULL;
}

hs_error *hs_ask_or_read(hs_jvm *jvm, const hs_dump_request *request, hs_dump **dump)
{
    *dump = NULL;
    jvm->answer_time = 0;
    if (jvm->source != HS_SOURCE_PROCESS ||
        request->flags & (HS_DUMP_FORCE | HS_DUMP_MIXED | HS_DUMP_LOCALS))
        return read_only(jvm, request, dump);
    if (request->flags & HS_DUMP_NO_FALLBACK)
        return ask(jvm, request, HS_ANSWER_TIMEOUT, dump, NULL);
    if (jvm->pause_limit.is_strict)
        return read_within_limit(jvm, request, dump);
    if (request->wants_owners)
        return read_then_ask(
            jvm, &(hs_dump_request){.flags = request->flags, .sleepers = request->sleepers}, dump);
    return ask_then_read(jvm, request, dump);
}
