#include "proc/open_files.h"

#include "base/clock.h"
#include "base/text.h"
#include "proc/thread_clocks.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEXT_LIMIT ((size_t)4 << 20)

static bool read_link(int directory, const char *name, char link[PATH_MAX])
{
    ssize_t length = readlinkat(directory, name, link, PATH_MAX - 1);
    link[length < 0 ? 0 : length] = '\0';
    return length > 0;
}

const char *hs_read_descriptor(const hs_process *process, int descriptor, hs_arena *arena)
{
    char name[32], link[PATH_MAX];
    snprintf(name, sizeof name, "fd/%d", descriptor);
    return read_link(process->view, name, link) ? hs_arena_string(arena, link) : NULL;
}

hs_open_files hs_list_open_files(const hs_process *process, int64_t deadline, hs_arena *arena)
{
    HS_AUTO_DIR DIR *directory = hs_open_directory(process->view, "fd");
    hs_open_files files = {0};
    char link[PATH_MAX];
    for (const struct dirent *entry;
         directory && hs_now() < deadline && (entry = readdir(directory));)
        if (read_link(dirfd(directory), entry->d_name, link))
            HS_PUSH(arena, files,
                    (hs_open_file){hs_parse_count(entry->d_name), hs_arena_string(arena, link)});
    return files;
}

uint64_t hs_inode_in_link(const char *link, const char *kind)
{
    const char *rest = link ? hs_after(link, kind) : NULL;
    return rest && hs_after(rest, ":[") ? strtoull(rest + 2, NULL, 10) : 0;
}

/* The link's own permissions are those with which it was opened. */
bool hs_has_pipe_end(pid_t pid, const char *link, bool is_for_writing, int64_t deadline)
{
    char path[32], other[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    HS_AUTO_DIR DIR *directory = hs_open_directory(AT_FDCWD, path);
    struct stat status;
    for (const struct dirent *entry;
         directory && hs_now() < deadline && (entry = readdir(directory));)
        if (read_link(dirfd(directory), entry->d_name, other) && hs_equal(link, other) &&
            fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            status.st_mode & (is_for_writing ? S_IWUSR : S_IRUSR))
            return true;
    return false;
}

pid_t hs_find_pipe_end(const hs_process *process, const hs_pids *likely, const char *link,
                       bool is_for_writing, int64_t deadline)
{
    HS_EACH (pid, *likely)
        if (hs_has_pipe_end(*pid, link, is_for_writing, deadline))
            return *pid;
    HS_AUTO_DIR DIR *all = hs_open_directory(AT_FDCWD, "/proc");
    pid_t parent = 0; /* a shell may merely have kept the end that it has handed on */
    for (pid_t pid; hs_now() < deadline && (pid = hs_next_id(all));) {
        if (pid == process->pid || !hs_has_pipe_end(pid, link, is_for_writing, deadline))
            continue;
        if (pid != process->status.parent)
            return pid;
        parent = pid;
    }
    return parent;
}

static void read_descriptor_info(const hs_process *process, int descriptor, hs_buffer *text)
{
    char name[32];
    snprintf(name, sizeof name, "fdinfo/%d", descriptor);
    hs_read_file(process->view, name, TEXT_LIMIT, text);
}

/* "1: POSIX  ADVISORY  WRITE 4242 fd:01:1835 0 EOF". Those who wait for it follow, with an arrow.
 */
pid_t hs_find_lock_holder(const hs_process *process, int descriptor)
{
    HS_AUTO_BUFFER hs_buffer info = {0}, locks = {0};
    read_descriptor_info(process, descriptor, &info);
    int64_t inode = hs_number_after(hs_buffer_text(&info), "\nino:"); /* from Linux 5.14 on */
    hs_read_file(AT_FDCWD, "/proc/locks", TEXT_LIMIT, &locks);
    long holder = 0, other = 0;
    for (char *rest = locks.data, *line; (line = hs_next_line(&rest));) {
        char *place = strstr(line, "WRITE ") ? strstr(line, "WRITE ") : strstr(line, "READ ");
        if (!place)
            continue;
        long pid = strtol(strchr(place, ' '), &place, 10);
        const char *colon = strrchr(place, ':');
        bool is_same_file = colon && strtoll(colon + 1, NULL, 10) == inode;
        if (!strstr(line, "->")) {
            holder = pid;
            other = is_same_file && pid != process->pid ? pid : other;
        } else if (pid == process->pid && (inode < 0 || is_same_file)) {
            return holder > 0 ? (pid_t)holder : 0;
        }
    }
    return other > 0 ? (pid_t)other : 0; /* it tries the lock, and so is in no queue */
}

hs_open_files hs_list_watched(const hs_process *process, int descriptor, hs_arena *arena)
{
    HS_AUTO_BUFFER hs_buffer info = {0};
    hs_open_files files = {0};
    read_descriptor_info(process, descriptor, &info);
    for (char *rest = info.data, *line; (line = hs_next_line(&rest));)
        if (hs_after(line, "tfd:"))
            HS_PUSH(arena, files, (hs_open_file){(int)hs_number_after(line, "tfd:"), NULL});
    return files;
}

/* The kernel lists each under the thread that started it. */
hs_pids hs_list_children(const hs_process *process, hs_arena *arena)
{
    HS_AUTO_DIR DIR *tasks = hs_open_directory(process->directory, "task");
    hs_pids children = {0};
    for (pid_t id; (id = hs_next_id(tasks));) {
        char text[4096], *rest = text;
        hs_read_task_file(process, id, "children", text, sizeof text);
        for (long pid; (pid = strtol(rest, &rest, 10)) > 0 && *rest;)
            HS_PUSH(arena, children, (pid_t)pid);
    }
    return children;
}
