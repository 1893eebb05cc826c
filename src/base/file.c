#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

void hs_close(int *fd)
{
    int number = errno;
    if (*fd >= 0)
        close(hs_take_fd(fd));
    errno = number;
}

void hs_close_directory(DIR **directory)
{
    int number = errno;
    if (*directory)
        closedir(*directory);
    errno = number;
}

void hs_free_pointer(void *pointer_address)
{
    void *pointer;
    memcpy(&pointer, pointer_address, sizeof pointer);
    free(pointer);
}

hs_fd_path hs_path_of(int fd)
{
    hs_fd_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", fd);
    return path;
}

int hs_reopen_regular(int handle)
{
    struct stat status;
    if (handle < 0 || fstat(handle, &status) != 0)
        return -1;
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return -1;
    }
    hs_fd_path path = hs_path_of(handle);
    return open(path.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

DIR *hs_open_directory(int parent, const char *name)
{
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *directory = fd >= 0 ? fdopendir(fd) : NULL;
    if (!directory)
        hs_close(&fd);
    return directory;
}

int hs_read_all(int fd, size_t limit, hs_buffer *content)
{
    hs_buffer_truncate(content, 0);
    while (content->length < limit) {
        size_t step = content->length < 4096 ? 4096 : content->length;
        size_t wanted = limit - content->length < step ? limit - content->length : step;
        char *room = hs_buffer_reserve(content, wanted);
        if (!room)
            return ENOMEM;
        ssize_t got = read(fd, room, wanted);
        if (got == 0)
            break;
        if (got > 0)
            hs_buffer_commit(content, (size_t)got);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int hs_read_file(int directory, const char *name, size_t limit, hs_buffer *content)
{
    HS_AUTO_FD int fd = openat(directory, name, O_RDONLY | O_CLOEXEC);
    return fd < 0 ? errno : hs_read_all(fd, limit, content);
}

int hs_write_all(int fd, const void *data, size_t size)
{
    for (const char *next = data; size > 0;) {
        ssize_t written = write(fd, next, size);
        if (written >= 0) {
            next += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

int hs_copy_file(int from, int to)
{
    char block[32768];
    for (off_t offset = 0;;) {
        ssize_t got = pread(from, block, sizeof block, offset);
        if (got <= 0)
            return got < 0 ? errno : 0;
        int number = hs_write_all(to, block, (size_t)got);
        if (number)
            return number;
        offset += got;
    }
}

int hs_open_regular(const char *path)
{
    HS_AUTO_FD int handle = open(path, O_PATH | O_CLOEXEC);
    return handle < 0 ? -1 : hs_reopen_regular(handle);
}

int hs_open_nameless(const char *directory)
{
    int fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/hotstack-XXXXXX", directory);
    if (fd < 0 && (fd = mkostemp(path, O_CLOEXEC)) >= 0)
        unlink(path);
    return fd;
}

int hs_kept_descriptor_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur / 2 < INT32_MAX ? (int)(limit.rlim_cur / 2) : INT32_MAX;
}
