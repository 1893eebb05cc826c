#include "jvm/jvm.h"

#include "attach/consent.h"
#include "jvm/options.h"
#include "jvm/probe.h"
#include "proc/thread_clocks.h"
#include "snapshot/core_snapshot.h"
#include "snapshot/debugd_snapshot.h"
#include "snapshot/live_snapshot.h"

#include <signal.h>
#include <stdlib.h>

/* NULL when memory runs out. */
static hs_jvm *create(hs_source source, const char *name)
{
    size_t name_size = strlen(name) + 1;
    hs_jvm *jvm = calloc(1, sizeof *jvm + name_size);
    if (jvm) {
        jvm->source = source;
        hs_jvm_set_max_pause(jvm, 0);
        memcpy(jvm->name, name, name_size);
    }
    return jvm;
}

static hs_error *close_on_error(hs_jvm **jvm, hs_error *error)
{
    if (error) {
        hs_jvm_close(*jvm);
        *jvm = NULL;
    }
    return error;
}

hs_error *hs_jvm_open(pid_t pid, hs_jvm **jvm)
{
    if (!(*jvm = create(HS_SOURCE_PROCESS, "")))
        return hs_out_of_memory();
    return close_on_error(jvm, hs_peer_open(pid, hs_probe_vm, &(*jvm)->peer));
}

hs_error *hs_jvm_open_core(const char *path, const hs_options *options, hs_jvm **jvm)
{
    if (!(*jvm = create(HS_SOURCE_CORE, path)))
        return hs_out_of_memory();
    hs_core_options core = options ? options->core : (hs_core_options){0};
    return close_on_error(
        jvm, hs_open_core_snapshot((*jvm)->name, &core, &(*jvm)->snapshot, &(*jvm)->core));
}

hs_error *hs_jvm_open_remote(const char *address, const hs_options *options, hs_jvm **jvm)
{
    int64_t timeout = options && options->timeout ? options->timeout : HS_ANSWER_TIMEOUT;
    if (!(*jvm = create(HS_SOURCE_REMOTE, address)))
        return hs_out_of_memory();
    return close_on_error(jvm, hs_open_debugd_snapshot((*jvm)->name, timeout,
                                                       options ? options->core.sysroot : NULL,
                                                       &(*jvm)->snapshot));
}

void hs_jvm_close(hs_jvm *jvm)
{
    if (!jvm)
        return;
    if (jvm->source == HS_SOURCE_PROCESS)
        hs_peer_close(&jvm->peer);
    hs_snapshot_close(&jvm->snapshot);
    free(jvm);
}

pid_t hs_jvm_pid(const hs_jvm *jvm)
{
    if (jvm->source == HS_SOURCE_PROCESS)
        return jvm->peer.process.pid;
    return jvm->source == HS_SOURCE_CORE ? (pid_t)jvm->core.pid : HS_UNKNOWN;
}

bool hs_jvm_has_exited(hs_jvm *jvm)
{
    if (jvm->source != HS_SOURCE_PROCESS)
        return false;
    HS_AUTO_ERROR hs_error *error = hs_process_refresh(&jvm->peer.process);
    return error && hs_error_get_code(error) == HS_ERROR_NO_PROCESS;
}

void hs_jvm_set_timeout(hs_jvm *jvm, double seconds)
{
    jvm->peer.chosen_timeout = hs_timeout(seconds);
}

void hs_jvm_set_max_pause(hs_jvm *jvm, double seconds)
{
    int64_t chosen = hs_timeout(seconds);
    jvm->pause_limit =
        (hs_pause_limit){chosen ? chosen : hs_timeout(HS_USUAL_MAX_PAUSE), chosen > 0};
}

double hs_jvm_answer_time(const hs_jvm *jvm)
{
    return hs_seconds(jvm->answer_time);
}

hs_error *hs_require_process(const hs_jvm *jvm, const char *verb)
{
    if (jvm->source == HS_SOURCE_PROCESS)
        return NULL;
    return hs_fail(HS_ERROR_ARGUMENT, "That takes a running JVM, opened by its pid.",
                   "the JVM of %s cannot be %s", jvm->snapshot.target->description, verb);
}

/* A process that exits gives up its memory a while before it becomes a zombie. */
static bool has_memory(const hs_process *process)
{
    char sizes[8];
    return hs_read_task_file(process, process->view_id, "statm", sizes, sizeof sizes) &&
           *sizes != '0';
}

void hs_add_up_pauses(hs_jvm *jvm, const hs_snapshot *snapshot)
{
    jvm->paused += snapshot->total_pause;
    if (snapshot->pause > jvm->longest_pause)
        jvm->longest_pause = snapshot->pause;
}

static hs_error *query_process(hs_jvm *jvm, hs_query *query)
{
    hs_process *process = &jvm->peer.process;
    HS_AUTO_SNAPSHOT hs_snapshot snapshot = {.limit = jvm->pause_limit};
    bool had_memory = has_memory(process);
    HS_AUTO_ERROR hs_error *error = hs_open_live_snapshot(process, &snapshot);
    if (!error)
        error = hs_query_live(&snapshot, query);
    hs_add_up_pauses(jvm, &snapshot);
    if (!error)
        return NULL;
    HS_TRY(hs_process_refresh(process)); /* its death explains any other failure */
    bool is_killed = process->status.pending_signals >> (SIGKILL - 1) & 1;
    if (is_killed || (had_memory && !has_memory(process)))
        return hs_explain_exit(process);
    return hs_error_take(&error);
}

hs_error *hs_run_query(hs_jvm *jvm, hs_query *query)
{
    switch (jvm->source) {
    case HS_SOURCE_CORE:
        return hs_query_core(&jvm->snapshot, query);
    case HS_SOURCE_REMOTE:
        return hs_query_debugd(&jvm->snapshot, query);
    default:
        return jvm->probed ? hs_query_live(jvm->probed, query) : query_process(jvm, query);
    }
}

hs_error *hs_explain_unreadable(hs_jvm *jvm, hs_error *error)
{
    hs_identity identity;
    hs_error *better = hs_await_identity(&jvm->peer, &identity);
    if (!better)
        return error;
    hs_error_free(error);
    return better;
}
