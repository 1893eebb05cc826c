#include "access/core/unpack.h"

#include "access/core/core_format.h"
#include "base/arena.h"
#include "base/file.h"
#include "io/inflate.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define BLOCK_SIZE ((size_t)256 << 10)
#define SIZE_LIMIT ((uint64_t)4 << 40)
/* Left free for whatever else uses that file system, such as the JVM's successor. */
#define SPARE_ROOM ((uint64_t)64 << 20)
#define ROOM_CHECK_INTERVAL ((uint64_t)16 << 20)

static bool is_zero(const uint8_t *bytes, size_t size)
{
    return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* Most of a JVM's core is zeros. Returns 0 or an errno value. */
static int write_sparsely(int fd, uint64_t offset, const uint8_t *block, size_t size)
{
    struct statvfs space;
    if (offset % ROOM_CHECK_INTERVAL == 0 && fstatvfs(fd, &space) == 0 && space.f_blocks &&
        space.f_bavail * space.f_frsize < SPARE_ROOM)
        return ENOSPC;
    for (size_t start = 0, end = 0; start < size; start = end += HS_PAGE_SIZE) {
        while (end < size &&
               !is_zero(block + end, size - end < HS_PAGE_SIZE ? size - end : HS_PAGE_SIZE))
            end += HS_PAGE_SIZE;
        if (end == start)
            continue;
        size_t length = (end < size ? end : size) - start;
        int number = lseek(fd, (off_t)(offset + start), SEEK_SET) < 0
                         ? errno
                         : hs_write_all(fd, block + start, length);
        if (number)
            return number;
    }
    return 0;
}

static hs_error *no_room(int number, const char *name, const char *directory)
{
    return hs_fail_errno(number, "Set TMPDIR to a directory with room for the unpacked core.",
                         "cannot unpack %s into %s", name, directory);
}

hs_error *hs_unpack_core(const char *name, const hs_core_options *options, int *fd)
{
    struct stat status = {0};
    HS_AUTO_INFLATER hs_inflater *inflater = NULL;
    HS_TRY(hs_inflater_open(*fd, name, &inflater));
    if (fstat(*fd, &status) == 0 && S_ISREG(status.st_mode) && hs_inflater_is_plain(inflater))
        return NULL;
    /* /tmp is often memory, which a core would crowd. */
    const char *directory = getenv("TMPDIR");
    if (!directory)
        directory = access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
    HS_AUTO_ARENA hs_arena arena = {0};
    uint8_t *block = hs_arena_array(&arena, BLOCK_SIZE, 1);
    HS_AUTO_FD int unpacked = hs_open_nameless(directory);
    if (!block || unpacked < 0)
        return no_room(errno, name, directory);
    uint64_t size = 0;
    for (size_t got = BLOCK_SIZE; got == BLOCK_SIZE; size += got) {
        HS_TRY(hs_inflate(inflater, block, BLOCK_SIZE, &got));
        if (size == 0)
            HS_TRY(hs_check_core_header(name, block, got));
        int number = size < SIZE_LIMIT ? write_sparsely(unpacked, size, block, got) : EFBIG;
        if (number)
            return no_room(number, name, directory);
        if (options->progress)
            options->progress(options->context, hs_inflater_position(inflater),
                              (uint64_t)status.st_size);
    }
    if (ftruncate(unpacked, (off_t)size) != 0)
        return no_room(errno, name, directory);
    hs_close(fd);
    *fd = hs_take_fd(&unpacked);
    return NULL;
}
