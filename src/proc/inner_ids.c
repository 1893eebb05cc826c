#include "proc/inner_ids.h"

#include "base/text.h"
#include "proc/as_user.h"
#include "proc/root.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#define PROCESS_LIMIT 100000
#define LISTING_ATTEMPTS 4

/* 0 if it cannot be told. */
static ino_t pid_namespace(int directory, const char *name)
{
    struct stat status;
    return fstatat(directory, name, &status, 0) == 0 ? status.st_ino : 0;
}

static ino_t namespace_of(const hs_process *process)
{
    HS_AUTO_FD int handle = hs_process_open_entry(process, "ns/pid", O_RDONLY);
    struct stat status;
    return handle >= 0 && fstat(handle, &status) == 0 ? status.st_ino : 0;
}

static DIR *open_own_proc(const hs_process *process, const char *below)
{
    HS_AUTO_FD int root = hs_process_root(process);
    HS_AUTO_FD int proc = hs_resolve_in_root(root, "/proc");
    return hs_open_directory(proc, below);
}

/* The facts of a stat file that are the same in every namespace: the name and the start time.
 * Gives 0 if there is none, or the process has only one thread, as a child has after fork. */
static uint64_t fingerprint(int directory, const char *name)
{
    enum { THREADS = 20, START_TIME = 22 };
    HS_AUTO_BUFFER hs_buffer text = {0};
    HS_AUTO_FD int handle = openat(directory, name, O_PATH | O_CLOEXEC);
    HS_AUTO_FD int file = hs_reopen_regular(handle);
    if (file < 0 || hs_read_all(file, 4096, &text))
        return 0;
    const char *stat = hs_buffer_text(&text), *open = strchr(stat, '('),
               *close = strrchr(stat, ')');
    const char *start = hs_stat_field(stat, START_TIME);
    if (!open || close < open || hs_after(hs_stat_field(stat, THREADS), "1 "))
        return 0;
    return hs_hash(hs_hash(HS_HASH_START, open, (size_t)(close - open)), start,
                   strcspn(start, " "));
}

/* That /proc may be one of an outer namespace. Then it shows us, or its process 1 is elsewhere. */
static pid_t search(const hs_process *process, ino_t namespace)
{
    HS_AUTO_DIR DIR *proc = open_own_proc(process, ".");
    uint64_t wanted = fingerprint(process->directory, "stat");
    if (!proc || !wanted || pid_namespace(dirfd(proc), "self/ns/pid"))
        return 0;
    pid_t found = 0, id;
    for (int seen = 0; seen < PROCESS_LIMIT && (id = hs_next_id(proc)); seen++) {
        char path[32];
        snprintf(path, sizeof path, "%d/ns/pid", id);
        ino_t its_namespace = pid_namespace(dirfd(proc), path);
        if (its_namespace && its_namespace != namespace && id == 1)
            return 0;
        snprintf(path, sizeof path, "%d/stat", id);
        if (fingerprint(dirfd(proc), path) != wanted)
            continue;
        if (found)
            return 0;
        found = id;
    }
    return found;
}

void hs_find_inner_id(hs_process *process)
{
    ino_t theirs = namespace_of(process), ours = pid_namespace(AT_FDCWD, "/proc/self/ns/pid");
    process->status.is_nested = theirs && ours && theirs != ours;
    if (!process->status.is_nested)
        return;
    if (!process->found_inner_id && process->status.threads > 1)
        process->found_inner_id = search(process, theirs);
    process->status.inner_id = process->found_inner_id;
}

/* Both lists are in the order in which the threads were started. */
hs_map hs_map_inner_thread_ids(const hs_process *process, hs_arena *arena)
{
    char path[32];
    snprintf(path, sizeof path, "%d/task", process->status.inner_id);
    for (int attempt = 0; attempt < LISTING_ATTEMPTS; attempt++) {
        HS_AUTO_DIR DIR *outer = hs_open_directory(process->directory, "task");
        HS_AUTO_DIR DIR *inner = open_own_proc(process, path);
        hs_map ids = {0};
        pid_t id, inner_id;
        while ((id = hs_next_id(outer), inner_id = hs_next_id(inner), id && inner_id))
            hs_map_put(arena, &ids, (uint64_t)id,
                       hs_arena_copy(arena, &inner_id, 1, sizeof inner_id));
        if (id == inner_id)
            return ids;
    }
    return (hs_map){0};
}
