/* The public ways to a thread dump. */
#include "attach/asked_dump.h"
#include "jvm/ask_or_read.h"
#include "jvm/examination.h"
#include "jvm/options.h"
#include "query/dump_notes.h"
#include "sample/cpu_survey.h"

/* Drops HS_DUMP_VIRTUAL for a JVM that is known to have no such threads. */
static unsigned applicable_flags(hs_jvm *jvm, unsigned flags)
{
    if (!(flags & HS_DUMP_VIRTUAL) || jvm->source != HS_SOURCE_PROCESS)
        return flags;
    hs_identity identity;
    hs_identify(&jvm->peer.process, jvm->peer.probe, &identity);
    int release = hs_release_of(identity.version);
    return release && release < HS_FIRST_VIRTUAL_RELEASE ? flags & ~(unsigned)HS_DUMP_VIRTUAL
                                                         : flags;
}

/* For how long threads have slept is read first, since a stop would end that. */
static hs_error *take_examined_dump(hs_jvm *jvm, hs_dump_request request, int64_t window,
                                    hs_dump **dump)
{
    HS_AUTO_CPU_SURVEY hs_cpu_survey survey = {0};
    HS_AUTO_DUMP hs_dump *taken = NULL;
    *dump = NULL;
    if (jvm->source == HS_SOURCE_PROCESS) {
        HS_AUTO_ERROR hs_error *error = hs_survey_cpu(&jvm->peer.process, window, &survey);
        if (error)
            HS_TRY(hs_process_refresh(&jvm->peer.process)); /* its death explains that */
        HS_TRY(hs_error_take(&error));
    }
    request.sleepers = &survey.sleepers;
    jvm->longest_pause = 0;
    HS_TRY(hs_ask_or_read(jvm, &request, &taken));
    hs_forget_ended_sleeps(&jvm->peer.process, taken, &survey);
    hs_apply_cpu_survey(&survey, taken);
    HS_TRY(hs_examine(jvm, request.flags, &survey.sleepers, taken));
    if (taken->pause >= 0 && jvm->longest_pause > taken->pause)
        hs_note_pause(taken, jvm->longest_pause, jvm->pause_limit);
    *dump = hs_dump_take(&taken);
    return NULL;
}

/* The JVM's own dump of virtual threads is apart from its text, and lacks the owners of locks. */
static hs_error *take_dump(hs_jvm *jvm, unsigned flags, const hs_sink *text, hs_dump **dump)
{
    hs_dump_request request = {.flags = applicable_flags(jvm, flags)};
    request.wants_owners = request.flags & HS_DUMP_VIRTUAL;
    if (flags & (HS_DUMP_WAITS | HS_DUMP_VITALS) && !text)
        return take_examined_dump(jvm, request, 0, dump);
    request.text = request.wants_owners ? NULL : text;
    return hs_ask_or_read(jvm, &request, dump);
}

hs_error *hs_jvm_dump(hs_jvm *jvm, unsigned flags, hs_dump **dump)
{
    return take_dump(jvm, flags, NULL, dump);
}

hs_error *hs_jvm_print_dump(hs_jvm *jvm, unsigned flags, hs_format format, hs_sink sink,
                            hs_dump **dump)
{
    HS_TRY(take_dump(jvm, flags, format == HS_FORMAT_TEXT ? &sink : NULL, dump));
    return *dump ? hs_dump_render(*dump, format, sink) : NULL;
}

hs_error *hs_jvm_survey(hs_jvm *jvm, unsigned flags, double seconds, hs_dump **dump)
{
    hs_dump_request request = {.flags = flags | HS_DUMP_WAITS, .wants_owners = true};
    return take_examined_dump(jvm, request, hs_timeout(seconds), dump);
}

static hs_error *dump_and_close(hs_jvm *jvm, unsigned flags, hs_dump **dump)
{
    hs_error *error = hs_jvm_dump(jvm, flags, dump);
    hs_jvm_close(jvm);
    return error;
}

hs_error *hs_core_dump(const char *path, const hs_core_options *options, unsigned flags,
                       hs_dump **dump)
{
    hs_jvm *jvm;
    *dump = NULL;
    HS_TRY(hs_jvm_open_core(path, options ? &(hs_options){.core = *options} : NULL, &jvm));
    return dump_and_close(jvm, flags, dump);
}

hs_error *hs_remote_dump(const char *address, double timeout, unsigned flags, hs_dump **dump)
{
    hs_jvm *jvm;
    *dump = NULL;
    HS_TRY(hs_jvm_open_remote(address, &(hs_options){.timeout = hs_timeout(timeout)}, &jvm));
    return dump_and_close(jvm, flags, dump);
}
