#include "cli/replacement.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

int cli_replacement_begin(cli_replacement *replacement, const char *path)
{
    *replacement = (cli_replacement){0};
    if (!realpath(path, replacement->path) && /* write through a link, as a shell would */
        (size_t)snprintf(replacement->path, PATH_MAX, "%s", path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    char copy[PATH_MAX];
    const char *directory = dirname(memcpy(copy, replacement->path, sizeof copy));
    snprintf(replacement->draft, sizeof replacement->draft, "%s/.hotstack-%d-%lld", directory,
             getpid(), (long long)time(NULL));

    /* A file without a name leaves nothing behind, however we end. */
    int fd = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0) {
        fd = open(replacement->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        replacement->draft_exists = fd >= 0;
    }
    struct stat old;
    if (fd >= 0 && stat(replacement->path, &old) == 0)
        fchmod(fd, old.st_mode & 0777);
    return fd;
}

int cli_replacement_commit(cli_replacement *replacement, int fd)
{
    hs_fd_path self = hs_path_of(fd);
    if (fdatasync(fd) != 0 && errno != EINVAL) /* some file systems report a full disk only now */
        return errno;
    if (!replacement->draft_exists &&
        linkat(AT_FDCWD, self.text, AT_FDCWD, replacement->draft, AT_SYMLINK_FOLLOW) != 0)
        return errno;
    replacement->draft_exists = rename(replacement->draft, replacement->path) != 0;
    return replacement->draft_exists ? errno : 0;
}

void cli_replacement_end(cli_replacement *replacement)
{
    if (replacement->draft_exists)
        unlink(replacement->draft);
}
