#include "proc/root.h"

#include "base/text.h"
#include "proc/as_user.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define LINK_LIMIT 40
#define DEPTH_LIMIT 128

/* Describes, by device and source directory, the mounts that decide what / and /tmp are. */
static bool describe_mounts(int directory, const char *name, hs_buffer *description)
{
    HS_AUTO_BUFFER hs_buffer table = {0};
    if (hs_read_file(directory, name, (size_t)16 << 20, &table))
        return false;
    for (char *rest = table.data, *line; (line = hs_next_line(&rest));) {
        const char *fields[5] = {0};
        for (size_t i = 0; i < HS_COUNT(fields); i++)
            fields[i] = strsep(&line, " ");
        if (fields[4] && (hs_equal(fields[4], "/") || hs_equal(fields[4], "/tmp")))
            hs_buffer_format(description, "%s %s %s\n", fields[2], fields[3], fields[4]);
    }
    return description->length > 0;
}

int hs_process_root(const hs_process *process)
{
    int root = hs_process_open_entry(process, "root", O_PATH | O_DIRECTORY);
    if (root >= 0 || errno != EACCES)
        return root;
    /* A process with added capabilities hides its root even from its user, but not its mounts. */
    HS_AUTO_BUFFER hs_buffer theirs = {0}, ours = {0};
    if (describe_mounts(process->view, "mountinfo", &theirs) &&
        describe_mounts(AT_FDCWD, "/proc/self/mountinfo", &ours) &&
        hs_equal(hs_buffer_text(&theirs), hs_buffer_text(&ours)))
        return open("/", O_PATH | O_DIRECTORY | O_CLOEXEC);
    errno = EACCES;
    return -1;
}

/* The directories passed so far. ".." goes back along them, so it cannot leave the root. */
typedef struct {
    int handles[DEPTH_LIMIT];
    size_t depth;
} trail;

static void retreat(trail *passed, size_t depth)
{
    while (passed->depth > depth)
        hs_close(&passed->handles[passed->depth--]);
}

/* Replaces `path` by the content of `link`, followed by `rest`. Returns 0 or an errno value. */
static int splice_link(int link, const char *rest, char path[PATH_MAX])
{
    char spliced[PATH_MAX];
    ssize_t length = readlinkat(link, "", spliced, sizeof spliced);
    if (length < 0)
        return errno;
    size_t room = sizeof spliced - (size_t)length;
    if ((size_t)snprintf(spliced + length, room, "/%s", rest ? rest : "") >= room)
        return ENAMETOOLONG;
    memcpy(path, spliced, strlen(spliced) + 1);
    return 0;
}

/* openat2 does this in one call, but old kernels and seccomp profiles lack it. */
static int follow(trail *passed, char path[PATH_MAX])
{
    int links = 0;
    for (char *rest = path, *name; (name = strsep(&rest, "/"));) {
        if (hs_equal(name, "..") && passed->depth > 0)
            retreat(passed, passed->depth - 1);
        if (!*name || hs_equal(name, ".") || hs_equal(name, ".."))
            continue;
        HS_AUTO_FD int next =
            openat(passed->handles[passed->depth], name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
        struct stat status;
        if (next < 0 || fstat(next, &status) != 0)
            return errno;
        if (++passed->depth == DEPTH_LIMIT) {
            passed->depth--;
            return ENAMETOOLONG;
        }
        passed->handles[passed->depth] = hs_take_fd(&next);
        if (!S_ISLNK(status.st_mode))
            continue;
        int number =
            ++links > LINK_LIMIT ? ELOOP : splice_link(passed->handles[passed->depth], rest, path);
        if (number)
            return number;
        retreat(passed, path[0] == '/' ? 0 : passed->depth - 1);
        rest = path;
    }
    return 0;
}

int hs_resolve_in_root(int root, const char *path)
{
    char copy[PATH_MAX];
    trail passed = {.handles = {root}};
    bool fits = (size_t)snprintf(copy, sizeof copy, "%s", path) < sizeof copy;
    int number = fits ? follow(&passed, copy) : ENAMETOOLONG;
    int result = -1;
    if (number)
        errno = number;
    else
        result = fcntl(passed.handles[passed.depth], F_DUPFD_CLOEXEC, 0);
    retreat(&passed, 0);
    return result;
}

int hs_open_in_root(int root, const char *path)
{
    HS_AUTO_FD int handle = hs_resolve_in_root(root, path);
    return hs_reopen_regular(handle);
}

hs_error *hs_open_sysroot(const char *path, int *root)
{
    *root = path ? open(path, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
    if (path && *root < 0)
        return hs_fail_errno(errno, "Name the directory that holds the other machine's files.",
                             "cannot open the sysroot %s", path);
    return NULL;
}
