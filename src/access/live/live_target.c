#include "access/live/live_target.h"

#include "access/elf/library_identity.h"
#include "access/live/denial.h"
#include "arch/arch_list.h"
#include "base/text.h"
#include "proc/as_user.h"
#include "proc/root.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <unistd.h>

#define BATCH_LIMIT 1024 /* the kernel's, for one process_vm_readv */

typedef struct {
    hs_target base;
    const hs_process *process;
    pid_t id;
    int memory;
    bool can_batch;
} live_target;

/* Returns how many transfers were dealt with; the call stops at the first fault. */
static size_t read_batch(const live_target *live, hs_transfer *transfers, size_t count)
{
    struct iovec local[BATCH_LIMIT], remote[BATCH_LIMIT];
    size_t ranges = 0;
    if (!count) /* or gcc 14 takes the ranges for unset */
        return 0;
    count = count < BATCH_LIMIT ? count : BATCH_LIMIT;
    for (size_t i = 0; i < count; i++) {
        local[i] = (struct iovec){transfers[i].data, transfers[i].size};
        if (i > 0 && transfers[i - 1].address + transfers[i - 1].size == transfers[i].address)
            remote[ranges - 1].iov_len += transfers[i].size;
        else // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in the other process
            remote[ranges++] = (struct iovec){(void *)transfers[i].address, transfers[i].size};
    }
    ssize_t got = process_vm_readv(live->id, local, count, remote, ranges, 0);
    size_t left = got < 0 ? 0 : (size_t)got;
    for (size_t i = 0; i < count; i++) {
        transfers[i].done = left >= transfers[i].size;
        if (!transfers[i].done)
            return i + 1;
        left -= transfers[i].size;
    }
    return count;
}

static void read_live(hs_target *target, hs_transfer *transfers, size_t count)
{
    const live_target *live = (const live_target *)target;
    for (size_t i = 0; i < count;) {
        if (live->can_batch) {
            i += read_batch(live, transfers + i, count - i);
            continue;
        }
        hs_transfer *one = &transfers[i++];
        one->done =
            pread(live->memory, one->data, one->size, (off_t)one->address) == (ssize_t)one->size;
    }
}

static int open_path(hs_target *target, const char *path)
{
    HS_AUTO_FD int root = hs_process_root(((const live_target *)target)->process);
    return root < 0 ? -1 : hs_open_in_root(root, path);
}

/* map_files has even a deleted file, but only for the privileged. */
static int open_mapped(hs_target *target, const hs_mapping *mapping)
{
    char name[64];
    snprintf(name, sizeof name, "map_files/%" PRIx64 "-%" PRIx64, mapping->start, mapping->end);
    HS_AUTO_FD int handle =
        openat(((const live_target *)target)->process->directory, name, O_PATH | O_CLOEXEC);
    return hs_keep_if_loaded(
        target, mapping, handle < 0 ? open_path(target, mapping->path) : hs_reopen_regular(handle));
}

static void close_live(hs_target *target)
{
    hs_close_schedules(target);
    hs_close(&((live_target *)target)->memory);
    free(target);
}

/* It is read from memory, because we may have no right to read the program's file. */
static bool read_program_header(live_target *live, uint8_t header[HS_ELF_MACHINE_END])
{
    char path[PATH_MAX] = "";
    if (readlinkat(live->process->view, "exe", path, sizeof path - 1) <= 0)
        return false;
    if (hs_ends_with(path, HS_DELETED_MARK))
        path[strlen(path) - strlen(HS_DELETED_MARK)] = '\0';
    HS_EACH (mapping, live->base.mappings)
        if (mapping->file_offset == 0 && hs_equal(mapping->path, path))
            return hs_target_read(&live->base, mapping->start, header, HS_ELF_MACHINE_END) &&
                   memcmp(header, ELFMAG, SELFMAG) == 0;
    return false;
}

/* A process that shows no header, as when it is exiting, is taken to be of its kernel's kind. */
static hs_error *find_arch(live_target *live)
{
    hs_target *target = &live->base;
    uint8_t header[HS_ELF_MACHINE_END];
    struct utsname kernel = {0};
    bool has_header = read_program_header(live, header);
    if (!has_header)
        uname(&kernel);
    target->arch = has_header ? hs_arch_of_elf(header) : hs_arch_named(kernel.machine);
    if (target->arch)
        return NULL;
    return hs_advise(hs_fail(HS_ERROR_UNSUPPORTED, NULL, "%s is of another architecture (%s)",
                             target->description,
                             has_header ? hs_foreign_arch_name(header) : kernel.machine),
                     "Only %s can be read from outside.", hs_arch_names);
}

hs_error *hs_live_open(const hs_process *process, hs_target **target)
{
    static const hs_target_operations operations = {
        .read = read_live, .open_mapped = open_mapped, .open_path = open_path, .close = close_live};
    live_target *live = calloc(1, sizeof *live);
    if (!live)
        return hs_out_of_memory();
    *target = &live->base;
    live->base.operations = &operations;
    live->base.description = hs_arena_format(&live->base.arena, "process %d", process->pid);
    live->base.is_live = true;
    live->process = process;
    live->id = process->view_id;
    live->memory = hs_process_open_entry(process, "mem", O_RDONLY);
    int number = live->memory < 0
                     ? errno
                     : hs_read_mappings(process, &live->base.arena, &live->base.mappings);
    if (number) {
        hs_target_close(target);
        return hs_explain_denial(process, "read", number);
    }
    /* Where the call is allowed, address 0 faults. Seccomp may forbid it but not the file. */
    char byte;
    struct iovec local = {&byte, 1}, remote = {NULL, 1};
    live->can_batch = process_vm_readv(live->id, &local, 1, &remote, 1, 0) < 0 && errno == EFAULT;
    hs_error *error = find_arch(live);
    if (error)
        hs_target_close(target);
    return error;
}
