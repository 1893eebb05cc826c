/* The least that a reader from outside must do: stop every thread, copy its stack, and let go. */
#include <dirent.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <time.h>

#define THREAD_LIMIT 8192
#define STACK_LIMIT ((size_t)64 << 10)
#define BATCH_SIZE ((size_t)64)

static pid_t ids[THREAD_LIMIT];
static struct iovec stacks[THREAD_LIMIT];
static char copy[BATCH_SIZE * STACK_LIMIT];

static size_t seize_all(const char *pid)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%s/task", pid);
    DIR *tasks = opendir(path);
    size_t count = 0;
    for (const struct dirent *entry; tasks && count < THREAD_LIMIT && (entry = readdir(tasks));) {
        ids[count] = (pid_t)strtol(entry->d_name, NULL, 10);
        count += ids[count] > 1 && ptrace(PTRACE_SEIZE, ids[count], 0, 0) == 0;
    }
    if (tasks)
        closedir(tasks);
    return count;
}

/* The C library keeps a thread's record just above its stack. */
static struct iovec await_stack(pid_t id)
{
    struct user_regs_struct registers = {0};
    if (waitpid(id, NULL, __WALL) != id ||
        ptrace(PTRACE_GETREGSET, id, NT_PRSTATUS, &(struct iovec){&registers, sizeof registers}))
        return (struct iovec){0};
#ifdef __aarch64__
    size_t sp = registers.sp, record = 0;
    ptrace(PTRACE_GETREGSET, id, NT_ARM_TLS, &(struct iovec){&record, sizeof record});
#else
    size_t sp = registers.rsp, record = registers.fs_base;
#endif
    size_t size = record - sp;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in the other process
    return (struct iovec){(void *)sp, size < STACK_LIMIT ? size : 256};
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int argc, char **argv)
{
    size_t count = argc == 2 ? seize_all(argv[1]) : 0;
    ssize_t copied = 0;
    double start = milliseconds();
    for (size_t i = 0; i < count; i++)
        ptrace(PTRACE_INTERRUPT, ids[i], 0, 0);
    for (size_t i = 0; i < count; i++)
        stacks[i] = await_stack(ids[i]);
    for (size_t i = 0; i < count; i += BATCH_SIZE)
        copied += process_vm_readv(ids[0], &(struct iovec){copy, sizeof copy}, 1, stacks + i,
                                   count - i < BATCH_SIZE ? count - i : BATCH_SIZE, 0);
    for (size_t i = count; i-- > 0;)
        ptrace(PTRACE_DETACH, ids[i], 0, 0);
    printf("copied %zd bytes of %zu stacks; the JVM was paused for %.2f ms\n", copied, count,
           milliseconds() - start);
    return copied <= 0;
}
