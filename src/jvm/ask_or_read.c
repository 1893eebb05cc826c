/* A dump of a live JVM: by asking it, or else from outside. */
#include "attach/consent.h"
#include "attach/protocol.h"
#include "jvm/asked.h"
#include "jvm/jvm.h"
#include "proc/as_user.h"
#include "snapshot/outside.h"

#include <fcntl.h>
#include <string.h>

/* With a way to fall back on, this is all that a JVM gets to start its answer in. */
#define FALLBACK_TIMEOUT (3 * HS_SECOND)

typedef struct {
    hs_sink sink;
    bool has_begun;
} watched_sink;

static int pass_on(void *context, const char *data, size_t size)
{
    watched_sink *watched = context;
    watched->has_begun = true;
    return watched->sink.write(watched->sink.context, data, size);
}

static bool is_readable(const hs_process *process)
{
    HS_AUTO_FD int memory = hs_process_open_entry(process, "mem", O_RDONLY);
    return memory >= 0;
}

static bool invites_fallback(const hs_error *error)
{
    hs_error_code code = hs_error_get_code(error);
    return code != HS_ERROR_NO_PROCESS && code != HS_ERROR_NOT_JVM &&
           code != HS_ERROR_INTERRUPTED && code != HS_ERROR_OUTPUT && code != HS_ERROR_NO_MEMORY;
}

static hs_error *fall_back(hs_jvm *jvm, unsigned flags, hs_error *refusal, hs_dump **dump)
{
    HS_AUTO_ERROR hs_error *error = hs_dump_from_outside(&jvm->peer.process, flags, dump);
    if (error) {
        const char *hint = hs_error_hint(
            strstr(hs_error_hint(refusal) ? hs_error_hint(refusal) : "-F", "-F") ? error : refusal);
        return hs_advise(refusal, "Nor can it be read from outside: %s. %s",
                         hs_error_message(error), hint ? hint : "");
    }
    hs_dump_add_note(*dump, "read from outside, because %s", hs_error_message(refusal));
    hs_error_free(refusal);
    hs_dump_put_last_note_first(*dump);
    return NULL;
}

static hs_error *force(hs_peer *peer, unsigned flags, hs_dump **dump)
{
    HS_AUTO_ERROR hs_error *error = hs_dump_from_outside(&peer->process, flags, dump);
    if (!error || hs_error_get_code(error) == HS_ERROR_PERMISSION)
        return hs_error_take(&error);
    /* This knows better what the process is, if it is no HotSpot. */
    hs_identity identity;
    HS_TRY(hs_await_identity(peer, &identity));
    return hs_error_take(&error);
}

/* Either sends the JVM's own text to `sink`, or gives a dump. `can_retract` tells that the sink
 * has not shown anyone what it got so far. */
static hs_error *obtain(hs_jvm *jvm, unsigned flags, hs_sink sink, bool can_retract, hs_dump **dump)
{
    *dump = NULL;
    hs_peer *peer = hs_jvm_begin(jvm, HS_DUMP_TIMEOUT);
    if (flags & (HS_DUMP_FORCE | HS_DUMP_MIXED))
        return force(peer, flags, dump);
    bool may_fall_back = !(flags & HS_DUMP_NO_FALLBACK);
    if (may_fall_back && is_readable(&peer->process))
        hs_jvm_begin(jvm, FALLBACK_TIMEOUT);
    watched_sink watched = {.sink = sink};
    hs_error *refusal = hs_attach_thread_dump(peer, flags, (hs_sink){pass_on, &watched});
    if (!refusal || !may_fall_back || !invites_fallback(refusal) ||
        (watched.has_begun && !can_retract))
        return refusal;
    return fall_back(jvm, flags, refusal, dump);
}

static hs_error *ask_first(hs_jvm *jvm, unsigned flags, hs_dump **dump)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    HS_TRY(obtain(jvm, flags, hs_buffer_sink(&text), true, dump));
    return *dump ? NULL : hs_take_answer(jvm, flags, &text, dump);
}

static bool is_short_of_safepoint(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if ((*thread)->holds_up_safepoint)
            return true;
    return false;
}

/* The JVM's answer knows less of locks, and perhaps nothing of virtual threads. */
static bool tells_more(const hs_dump *partial, const hs_dump *answer)
{
    return partial->deadlocks.count > answer->deadlocks.count ||
           (answer->has_gaps && !partial->has_gaps);
}

hs_error *hs_dump_with_owners(hs_jvm *jvm, unsigned flags, hs_dump **dump)
{
    if (flags & (HS_DUMP_FORCE | HS_DUMP_MIXED))
        return ask_first(jvm, flags, dump);
    HS_AUTO_DUMP hs_dump *partial = NULL;
    if (!(flags & HS_DUMP_NO_FALLBACK) && is_readable(&jvm->peer.process))
        hs_succeeded(hs_dump_from_outside(&jvm->peer.process, flags, &partial));
    if (partial &&
        (!partial->shortfall || (!partial->has_gaps && is_short_of_safepoint(partial)))) {
        *dump = hs_dump_take(&partial);
        return NULL;
    }
    HS_AUTO_BUFFER hs_buffer text = {0};
    HS_AUTO_ERROR hs_error *refusal =
        hs_attach_thread_dump(hs_jvm_begin(jvm, partial ? FALLBACK_TIMEOUT : HS_DUMP_TIMEOUT),
                              flags, hs_buffer_sink(&text));
    if (!refusal)
        refusal = hs_take_answer(jvm, flags, &text, dump);
    if (!refusal && partial && !tells_more(partial, *dump)) {
        hs_dump_add_note(*dump, "the JVM was asked, because from outside %s", partial->shortfall);
        hs_dump_put_last_note_first(*dump);
        (*dump)->pause = partial->pause;
    } else if (refusal || partial) {
        hs_dump_free(refusal ? NULL : *dump);
        *dump = hs_dump_take(&partial);
    }
    return *dump ? NULL : hs_error_take(&refusal);
}

/* Drops HS_DUMP_VIRTUAL for a JVM that is known to have no such threads. */
static unsigned applicable(hs_jvm *jvm, unsigned flags)
{
    if (!(flags & HS_DUMP_VIRTUAL))
        return flags;
    hs_identity identity;
    hs_identify(&jvm->peer.process, jvm->peer.probe, &identity);
    int release = hs_release_of(identity.version);
    return release && release < HS_FIRST_VIRTUAL_RELEASE ? flags & ~(unsigned)HS_DUMP_VIRTUAL
                                                         : flags;
}

static hs_error *take_dump(hs_jvm *jvm, unsigned flags, hs_dump **dump)
{
    return flags & HS_DUMP_VIRTUAL ? hs_dump_with_owners(jvm, flags, dump)
                                   : ask_first(jvm, flags, dump);
}

hs_error *hs_jvm_dump(hs_jvm *jvm, unsigned flags, hs_dump **dump)
{
    return take_dump(jvm, applicable(jvm, flags), dump);
}

hs_error *hs_jvm_print_dump(hs_jvm *jvm, unsigned flags, hs_format format, hs_sink sink,
                            hs_dump **dump)
{
    flags = applicable(jvm, flags);
    HS_TRY(format == HS_FORMAT_TEXT && !(flags & HS_DUMP_VIRTUAL)
               ? obtain(jvm, flags, sink, false, dump)
               : take_dump(jvm, flags, dump));
    return *dump ? hs_dump_render(*dump, format, sink) : NULL;
}
