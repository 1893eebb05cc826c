/* Finding the JVMs of this host. */
#include "access/live/denial.h"
#include "access/live/live_target.h"
#include "attach/consent.h"
#include "base/text.h"
#include "jvm/finder.h"
#include "jvm/jvm.h"
#include "jvm/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ANCESTRY_LIMIT 4096
#define LONGEST_START (3 * HS_SECOND) /* one that takes longer may hang there */

struct hs_jvm_list {
    hs_arena arena;
    HS_LIST(hs_jvm_info) jvms;
    HS_LIST(hs_error *) errors;
    const char *note;
};

static bool descends_from(const hs_process *process, pid_t ancestor)
{
    hs_status status = process->status;
    for (int i = 0; i < ANCESTRY_LIMIT && status.parent > 0; i++) {
        if (status.parent == ancestor)
            return true;
        char path[48];
        snprintf(path, sizeof path, "/proc/%d/status", status.parent);
        if (hs_read_status(AT_FDCWD, path, &status))
            break;
    }
    return false;
}

/* Not getpwuid: it would load modules into a static binary, and may ask a server. */
static const char *user_name(hs_arena *arena, uid_t uid)
{
    HS_AUTO_BUFFER hs_buffer users = {0};
    hs_read_file(AT_FDCWD, "/etc/passwd", (size_t)16 << 20, &users);
    for (char *rest = users.data, *line; (line = hs_next_line(&rest));) {
        const char *name = strsep(&line, ":");
        strsep(&line, ":");
        if (line && hs_parse_count(strsep(&line, ":")) == (int)uid)
            return hs_arena_string(arena, name);
    }
    return hs_arena_format(arena, "%u", uid);
}

static hs_error *outside_obstacle(const hs_process *process, const hs_identity *identity)
{
    HS_AUTO_TARGET hs_target *target = NULL;
    if (identity->runtime == HS_RUNTIME_OPENJ9)
        return hs_require_hotspot(process, identity);
    HS_TRY(hs_live_open(process, &target));
    return (process->status.tracer > 0 && !hs_is_traced_by_hotstack(&process->status)) ||
                   hs_is_ptrace_filtered()
               ? hs_explain_denial(process, "stop", EPERM)
               : NULL;
}

static const hs_error *keep(hs_jvm_list *list, hs_error *error)
{
    if (!error || HS_PUSH(&list->arena, list->errors, error))
        return error;
    hs_error_free(error);
    return NULL;
}

static void add_jvm(hs_jvm_list *list, hs_peer *peer, const hs_identity *identity)
{
    const hs_process *process = &peer->process;
    hs_arena *arena = &list->arena;
    const char *command = identity->command[0] ? identity->command : process->status.name;
    hs_jvm_info info = {
        .pid = process->pid,
        .uid = process->status.uid,
        .user = user_name(arena, process->status.uid),
        .version = identity->runtime == HS_RUNTIME_OPENJ9
                       ? "OpenJ9"
                       : hs_arena_string(arena, identity->version),
        .main_class = hs_arena_text(arena, command, strcspn(command, " ")),
        .command = hs_arena_string(arena, command),
        .attach_obstacle = keep(list, hs_attach_obstacle(peer, identity)),
        .outside_obstacle = keep(list, outside_obstacle(process, identity)),
        .gid = process->status.gid,
    };
    HS_PUSH(arena, list->jvms, info);
}

/* A finder tells of each JVM once, so it waits until that has started. */
static bool add_if_jvm(hs_jvm_list *list, hs_peer *peer, const hs_jvm_finder *finder)
{
    hs_identity identity;
    hs_identify(&peer->process, peer->probe, &identity);
    bool is_starting =
        identity.runtime == HS_RUNTIME_STARTING && hs_process_age(&peer->process) < LONGEST_START;
    if (!hs_is_some_jvm(&identity) || (finder && is_starting))
        return false;
    add_jvm(list, peer, &identity);
    return true;
}

/* `finder` may be NULL. */
static hs_error *search(pid_t ancestor, hs_jvm_finder *finder, hs_jvm_list *list)
{
    hs_process root;
    hs_error *error = hs_process_open(ancestor ? ancestor : getpid(), &root);
    hs_process_close(&root);
    HS_TRY(error);
    HS_AUTO_DIR DIR *processes = hs_open_directory(AT_FDCWD, "/proc");
    if (!processes)
        return hs_fail_errno(errno, NULL, "cannot list /proc");
    list->note = hs_proc_hides_others() ? HS_HIDEPID_HINT : NULL;
    for (pid_t pid; (pid = hs_next_id(processes));) {
        if (finder && !hs_is_worth_a_look(finder, dirfd(processes), pid))
            continue;
        hs_peer peer;
        if (hs_succeeded(hs_peer_open(pid, hs_probe_vm, &peer)) &&
            peer.process.status.threads > 1 &&
            (!ancestor || descends_from(&peer.process, root.pid)) &&
            add_if_jvm(list, &peer, finder) && finder)
            hs_note_found(finder, pid);
        hs_peer_close(&peer);
    }
    return list->arena.failed ? hs_out_of_memory() : NULL;
}

static hs_error *make_list(pid_t ancestor, hs_jvm_finder *finder, hs_jvm_list **list)
{
    if (!(*list = calloc(1, sizeof **list)))
        return hs_out_of_memory();
    hs_error *error = search(ancestor, finder, *list);
    if (error) {
        hs_jvm_list_free(*list);
        *list = NULL;
    }
    return error;
}

hs_error *hs_list_jvms(pid_t ancestor, hs_jvm_list **list)
{
    return make_list(ancestor, NULL, list);
}

hs_error *hs_list_new_jvms(hs_jvm_finder *finder, pid_t ancestor, hs_jvm_list **list)
{
    hs_begin_search(finder);
    return make_list(ancestor, finder, list);
}

hs_error *hs_jvm_describe(hs_jvm *jvm, hs_jvm_list **list)
{
    hs_identity identity;
    *list = NULL;
    HS_TRY(hs_require_process(jvm, "listed"));
    HS_TRY(hs_await_identity(&jvm->peer, &identity));
    if ((*list = calloc(1, sizeof **list)))
        add_jvm(*list, &jvm->peer, &identity);
    if (*list && !(*list)->arena.failed)
        return NULL;
    hs_jvm_list_free(*list);
    *list = NULL;
    return hs_out_of_memory();
}

size_t hs_jvm_list_count(const hs_jvm_list *list)
{
    return list->jvms.count;
}

const hs_jvm_info *hs_jvm_list_at(const hs_jvm_list *list, size_t index)
{
    return index < list->jvms.count ? &list->jvms.items[index] : NULL;
}

const char *hs_jvm_list_note(const hs_jvm_list *list)
{
    return list->note;
}

void hs_jvm_list_free(hs_jvm_list *list)
{
    if (!list)
        return;
    HS_EACH (error, list->errors)
        hs_error_free(*error);
    hs_arena_free(&list->arena);
    free(list);
}
