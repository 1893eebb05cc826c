#include "access/core/core_files.h"

#include "base/text.h"
#include "proc/root.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

/* The JDK is two levels above bin/java; that of JDK 8's jre/bin/java has all that is needed. */
static hs_error *open_jdk(const char *executable, int *jdk)
{
    HS_AUTO_FREE char *path = realpath(executable, NULL);
    if (!path)
        return hs_fail_errno(errno,
                             "Name the JVM's bin/java, or leave it out and name only the "
                             "core" HS_REMEDY_END_NAME_THE_CORE ".",
                             "cannot find the executable %s", executable);
    for (int level = 0; level < 2 && strrchr(path, '/') > path; level++)
        *strrchr(path, '/') = '\0';
    *jdk = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return NULL;
}

hs_error *hs_core_files_open(const hs_core_options *options, hs_core_files *files)
{
    *files = (hs_core_files){.sysroot = -1,
                             .jdk = -1,
                             .libjvm_root = -1,
                             .host = open("/", O_PATH | O_DIRECTORY | O_CLOEXEC)};
    HS_TRY(hs_open_sysroot(options->sysroot, &files->sysroot));
    hs_error *error = options->executable ? open_jdk(options->executable, &files->jdk) : NULL;
    /* With a sysroot, the executable may be named as the process knew it. */
    return options->sysroot && hs_succeeded(hs_error_take(&error)) ? NULL : error;
}

void hs_core_files_close(hs_core_files *files)
{
    HS_EACH (fd, files->descriptors)
        hs_close(fd);
    hs_close(&files->sysroot);
    hs_close(&files->jdk);
    hs_close(&files->host);
}

/* The JDK may lie elsewhere now, so any tail of the old path may be the one within it. */
static int open_under(const hs_core_files *files, int root, const char *path)
{
    if (root < 0)
        return -1;
    if (root != files->jdk)
        return hs_open_in_root(root, path);
    for (const char *tail = strchr(path, '/'); tail; tail = strchr(tail + 1, '/')) {
        HS_AUTO_FD int handle = openat(root, tail + strspn(tail, "/"), O_PATH | O_CLOEXEC);
        int fd = handle < 0 ? -1 : hs_reopen_regular(handle);
        if (fd >= 0)
            return fd;
    }
    return -1;
}

int hs_open_core_path(const hs_core_files *files, const char *path)
{
    int fd = open_under(files, files->sysroot, path);
    return fd >= 0 ? fd : open_under(files, files->jdk, path);
}

static bool is_jvm_file(const char *path)
{
    return hs_ends_with(path, "/libjvm.so") || hs_ends_with(path, ".jsa");
}

static int search(hs_core_files *files, const char *path, const hs_library_identity *loaded,
                  hs_library_identity *other)
{
    int roots[] = {files->sysroot, files->jdk, files->host};
    /* Nothing identifies the JDK's class archive, except that it belongs with its libjvm. */
    bool is_archive = strstr(path, "/server/classes") && files->libjvm_root >= 0;
    for (size_t i = 0; i < HS_COUNT(roots); i++) {
        HS_AUTO_FD int fd =
            is_archive && roots[i] != files->libjvm_root ? -1 : open_under(files, roots[i], path);
        if (fd < 0 ||
            (loaded && (!hs_identify_file(fd, other) || !hs_is_same_library(loaded, other))))
            continue;
        if (hs_ends_with(path, "/libjvm.so"))
            files->libjvm_root = roots[i];
        return hs_take_fd(&fd);
    }
    return -1;
}

static const char *describe_found(hs_arena *arena, const hs_library_identity *other)
{
    if (!other->segment_count)
        return "it is not here";
    if (!other->build_id[0])
        return "the one here differs (it has no build-id), and is not used";
    return hs_arena_format(arena, "the one here differs (build-id %s), and is not used",
                           other->build_id);
}

static void note_wanted(hs_core_files *files, hs_target *target, const char *path,
                        const hs_library_identity *loaded, const hs_library_identity *other)
{
    hs_arena *arena = &target->arena;
    const char *id = loaded && loaded->build_id[0]
                         ? hs_arena_format(arena, " with build-id %s", loaded->build_id)
                         : "";
    const char *found = describe_found(arena, other);
    const char *note = hs_arena_format(arena, "the file %s%s is wanted: %s", path, id, found);
    HS_PUSH(arena, target->notes, note);
    if (!files->wanted && is_jvm_file(path))
        files->wanted = note;
}

int hs_find_core_file(hs_core_files *files, hs_target *target, const char *path,
                      const hs_library_identity *loaded)
{
    /* A JVM goes on writing the file of its counters, and a later one may get the same name. */
    if (strstr(path, "/hsperfdata_"))
        return -1;
    hs_library_identity other = {0};
    int fd = search(files, path, loaded, &other);
    if (fd < 0 && (loaded || is_jvm_file(path) || strstr(path, ".so")))
        note_wanted(files, target, path, loaded, &other);
    if (fd >= 0 && !HS_PUSH(&target->arena, files->descriptors, fd))
        hs_close(&fd);
    return fd;
}
