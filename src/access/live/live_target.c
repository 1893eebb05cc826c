#include "access/live/live_target.h"

#include "access/elf/library_identity.h"
#include "access/live/denial.h"
#include "arch/arch_list.h"
#include "base/text.h"
#include "proc/as_user.h"
#include "proc/inner_ids.h"
#include "proc/root.h"
#include "proc/thread_clocks.h"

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

char hs_live_thread_state(const hs_process *process, pid_t id)
{
    char text[1024];
    const char *state =
        hs_read_task_file(process, id, "stat", text, sizeof text) ? hs_stat_field(text, 3) : "Z";
    return (char)(*state == 'X' ? 'Z' : *state);
}

void hs_live_peek_registers(const hs_process *process, const hs_arch *arch, hs_os_thread *thread)
{
    char text[256];
    char *pc = hs_read_task_file(process, thread->id, "syscall", text, sizeof text)
                   ? strrchr(text, ' ')
                   : NULL;
    if (pc)
        *pc++ = '\0';
    const char *sp = pc ? strrchr(text, ' ') : NULL;
    if ((thread->has_registers = sp))
        thread->registers =
            hs_frame_registers(arch, strtoull(pc, NULL, 16), strtoull(sp, NULL, 16), 0);
}

static int64_t time_in_stat(const char *stat)
{
    int64_t ticks =
        strtoll(hs_stat_field(stat, 14), NULL, 10) + strtoll(hs_stat_field(stat, 15), NULL, 10);
    return ticks * (1000000000 / sysconf(_SC_CLK_TCK));
}

int64_t hs_live_thread_time(const hs_process *process, pid_t id)
{
    char text[1024];
    int64_t exact = hs_read_schedule(process, id).cpu_time;
    return exact || !hs_read_task_file(process, id, "stat", text, sizeof text) ? exact
                                                                               : time_in_stat(text);
}

hs_os_thread *hs_live_add_thread(const hs_process *process, hs_target *target, pid_t id)
{
    char text[1024];
    if (!hs_read_task_file(process, id, "stat", text, sizeof text))
        return NULL;
    hs_os_thread thread = {.id = id, .inner_id = id, .state = *hs_stat_field(text, 3)};
    const char *open = strchr(text, '('), *close = strrchr(text, ')');
    if (!open || close < open || thread.state == 'Z' || thread.state == 'X')
        return NULL;
    snprintf(thread.name, sizeof thread.name, "%.*s", (int)(close - open - 1), open + 1);
    thread.nice = (int)strtol(hs_stat_field(text, 19), NULL, 10);
    thread.age = hs_stat_age(text);
    thread.has_times = true;
    thread.processor = (unsigned)strtoul(hs_stat_field(text, 39), NULL, 10);
    hs_schedule schedule = hs_read_schedule(process, id);
    thread.cpu_time = schedule.cpu_time ? schedule.cpu_time : time_in_stat(text);
    thread.delay = schedule.delay;
    thread.runs = schedule.runs;

    if (process->status.is_nested && process->status.lists_inner_id) {
        hs_status status;
        snprintf(text, sizeof text, "task/%d/status", id);
        if (hs_read_status(process->directory, text, &status))
            return NULL;
        thread.inner_id = status.inner_id;
    }
    return HS_PUSH(&target->arena, target->threads, thread)
               ? &target->threads.items[target->threads.count - 1]
               : NULL;
}

static void take_inner_ids(const hs_process *process, hs_target *target)
{
    HS_AUTO_ARENA hs_arena scratch = {0};
    hs_map inner_ids = hs_map_inner_thread_ids(process, &scratch);
    HS_EACH (thread, target->threads) {
        const pid_t *inner_id = hs_map_get(&inner_ids, (uint64_t)thread->id);
        thread->inner_id = inner_id ? *inner_id : thread->id;
    }
}

hs_error *hs_live_list_threads(const hs_process *process, hs_target *target)
{
    HS_AUTO_DIR DIR *tasks = hs_open_directory(process->directory, "task");
    if (!tasks)
        return hs_fail_errno(errno, NULL, "cannot list the threads of process %d", process->pid);
    target->threads.count = 0;
    for (pid_t id; (id = hs_next_id(tasks));)
        hs_live_add_thread(process, target, id);
    if (process->status.is_nested && !process->status.lists_inner_id)
        take_inner_ids(process, target);
    return target->arena.failed ? hs_out_of_memory() : NULL;
}
