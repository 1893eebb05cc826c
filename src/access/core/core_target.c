#include "access/core/core_target.h"

#include "access/core/core_files.h"
#include "access/core/core_format.h"
#include "access/core/unpack.h"
#include "access/elf/link_map.h"
#include "base/map.h"
#include "base/sort.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    hs_target base;
    int fd;
    hs_core_layout layout;
    hs_core_files files;
    hs_map descriptors;  /* by path */
    bool is_identifying; /* so only the core's own pages count */
    const char *truncation;
} core_target;

static int mapped_file(core_target *core, const hs_mapping *mapping)
{
    hs_target *target = &core->base;
    uint64_t key = hs_hash(HS_HASH_START, mapping->path, strlen(mapping->path));
    int *fd = hs_map_get(&core->descriptors, key);
    if (fd ||
        !(fd = hs_map_put(&target->arena, &core->descriptors, key, HS_NEW(&target->arena, int))))
        return fd ? *fd : -1;
    const hs_mapping *libjvm = hs_mapping_named(&target->mappings, "libjvm.so");
    if (libjvm && hs_ends_with(mapping->path, ".jsa"))
        mapped_file(core, libjvm);
    hs_library_identity loaded;
    core->is_identifying = true;
    bool is_library = hs_identify_loaded(target, hs_first_mapping(target, mapping)->start, &loaded);
    core->is_identifying = false;
    *fd = hs_find_core_file(&core->files, target, mapping->path, is_library ? &loaded : NULL);
    if (*fd >= 0 && !is_library && (mapping->deleted || hs_identify_file(*fd, &loaded)))
        HS_PUSH(
            &target->arena, target->notes,
            hs_arena_format(&target->arena,
                            "the core cannot confirm that %s is the file that was loaded: %s",
                            mapping->path,
                            mapping->deleted ? "it had been replaced" : "its header is missing"));
    return *fd;
}

/* Reads from the start of the range, for as long as one source has it. */
static size_t read_some(core_target *core, hs_address address, void *data, size_t size)
{
    const hs_core_segment *segment = hs_core_segment_at(&core->layout, address);
    uint64_t offset = segment ? address - segment->start : 0;
    if (segment && offset < segment->stored) {
        ssize_t got =
            pread(core->fd, data, size < segment->stored - offset ? size : segment->stored - offset,
                  (off_t)(segment->offset + offset));
        return got < 0 ? 0 : (size_t)got;
    }
    /* What the kernel left out of a mapped file is as the file has it. */
    const hs_mapping *mapping =
        core->is_identifying ? NULL : hs_mapping_at(&core->base.mappings, address);
    int fd = mapping && *mapping->path == '/' ? mapped_file(core, mapping) : -1;
    if (fd < 0)
        return 0;
    size =
        size < HS_PAGE_SIZE - address % HS_PAGE_SIZE ? size : HS_PAGE_SIZE - address % HS_PAGE_SIZE;
    ssize_t got = pread(fd, data, size,
                        (off_t)((mapping->file_offset + address - mapping->start) & INT64_MAX));
    if (got <= 0)
        return 0;
    memset((char *)data + got, 0, size - (size_t)got);
    return size;
}

static void read_core(hs_target *target, hs_transfer *transfers, size_t count)
{
    for (hs_transfer *one = transfers; one < transfers + count; one++) {
        size_t done = 0;
        for (size_t step = 1; done < one->size && step; done += step)
            step = read_some((core_target *)target, one->address + done, (char *)one->data + done,
                             one->size - done);
        one->done = done == one->size;
    }
}

static int open_mapped(hs_target *target, const hs_mapping *mapping)
{
    int fd = mapped_file((core_target *)target, mapping);
    return fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

static int open_path(hs_target *target, const char *path)
{
    return hs_open_core_path(&((core_target *)target)->files, path);
}

static void close_core(hs_target *target)
{
    core_target *core = (core_target *)target;
    hs_core_files_close(&core->files);
    hs_close(&core->fd);
    free(core);
}

/* gcore has no segment at all for some of the files. */
static void list_mappings(core_target *core)
{
    hs_target *target = &core->base;
    hs_mappings *files = &core->layout.files;
    /* The kernel drops a list that is too long, and gcore writes it last, where it may be cut. */
    hs_address list = 0;
    for (size_t i = 0; !files->count && !list && i < core->layout.segments.count; i++)
        list = hs_find_link_map(target, core->layout.segments.items[i].start);
    hs_list_linked_files(target, list, core->layout.page_size, files);
    HS_EACH (file, *files)
        HS_PUSH(&target->arena, target->mappings, *file);
    HS_EACH (segment, core->layout.segments)
        if (!hs_mapping_at(files, segment->start))
            HS_PUSH(&target->arena, target->mappings,
                    (hs_mapping){.start = segment->start,
                                 .end = segment->end,
                                 .readable = segment->permissions & PF_R,
                                 .path = segment->start == core->layout.vdso ? "[vdso]" : ""});
    HS_SORT(target->mappings, start);
}

hs_error *hs_core_open(const char *path, const hs_core_options *options, hs_target **target,
                       hs_core_facts *facts)
{
    static const hs_target_operations operations = {
        .read = read_core, .open_mapped = open_mapped, .open_path = open_path, .close = close_core};
    core_target *core = calloc(1, sizeof *core);
    if (!core)
        return hs_out_of_memory();
    hs_arena *arena = &(*target = &core->base)->arena;
    core->fd = -1;
    core->base.operations = &operations;
    core->base.description = hs_arena_format(arena, "the process in the core %s", path);
    HS_TRY(hs_core_files_open(options, &core->files));
    struct stat status;
    if ((core->fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC)) < 0 ||
        fstat(core->fd, &status) != 0)
        return hs_fail_errno(errno, NULL, "cannot open %s", path);
    if (S_ISDIR(status.st_mode))
        return hs_fail(HS_ERROR_BAD_INPUT, NULL, "%s is not a core file: it is a directory", path);
    *facts = (hs_core_facts){.time = status.st_mtime};
    HS_TRY(hs_unpack_core(path, options, &core->fd));
    uint64_t size = (uint64_t)lseek(core->fd, 0, SEEK_END), *full_size = &core->layout.full_size;
    HS_TRY(hs_read_core_layout(core->fd, size, path, *target, &core->layout));
    facts->pid = core->layout.pid;
    HS_EACH (thread, core->base.threads)
        if (thread->id == facts->pid)
            memcpy(thread->name, core->layout.name, sizeof thread->name);
    if ((facts->is_truncated = size < *full_size)) {
        core->truncation = hs_arena_format(arena,
                                           "the core %s is truncated: %" PRIu64 " of its %" PRIu64
                                           " bytes (%.1f%%) are missing",
                                           path, *full_size - size, *full_size,
                                           100 * (double)(*full_size - size) / (double)*full_size);
        HS_PUSH(arena, core->base.notes, core->truncation);
    }
    if (!facts->is_truncated && !core->base.threads.count)
        HS_PUSH(arena, core->base.notes,
                hs_arena_format(
                    arena, "the core %s is damaged: its notes hold no thread's registers", path));
    list_mappings(core);
    return arena->failed ? hs_out_of_memory() : NULL;
}

hs_error *hs_core_explain(hs_target *target, hs_error *error)
{
    const core_target *core = (const core_target *)target;
    if ((!core->truncation && !core->files.wanted) ||
        hs_error_get_code(error) == HS_ERROR_NO_MEMORY)
        return error;
    hs_error_free(error);
    if (!core->files.wanted)
        return hs_fail(HS_ERROR_BAD_INPUT,
                       "Look at `ulimit -c`, the free space, and systemd's ProcessSizeMax and "
                       "ExternalSizeMax.",
                       "%s, and no thread can be read from the rest", core->truncation);
    return hs_fail(
        HS_ERROR_BAD_INPUT,
        "Name that JDK's bin/java before the core, or its machine's files" HS_REMEDY_END_SYSROOT
        ".",
        "cannot read %s: %s%s%s", target->description, core->files.wanted,
        core->truncation ? "; and " : "", core->truncation ? core->truncation : "");
}
