#include "sample/task_files.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

hs_task_files hs_task_files_of(const hs_process *process, pid_t id)
{
    return (hs_task_files){process, id, .descriptors = {-1, -1, -1, -1}};
}

/* Three quarters are left to whatever program we are part of. */
static bool can_spare(int descriptor)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)descriptor < limit.rlim_cur / 4;
}

bool hs_read_kept_file(hs_task_files *files, hs_task_file file, char *text, size_t size)
{
    static const char *const names[HS_TASK_FILE_COUNT] = {"schedstat", "stat", "status", "sched"};
    int *descriptor = &files->descriptors[file];
    bool is_kept = *descriptor >= 0;
    if (!is_kept) {
        char path[48];
        snprintf(path, sizeof path, "task/%d/%s", files->id, names[file]);
        *descriptor = openat(files->process->directory, path, O_RDONLY | O_CLOEXEC);
        is_kept = files->keeps_open && can_spare(*descriptor);
    }
    ssize_t got = *descriptor < 0 ? -1 : pread(*descriptor, text, size - 1, 0);
    text[got < 0 ? 0 : got] = '\0';
    if (!is_kept || got <= 0)
        hs_close(descriptor);
    return got > 0;
}

void hs_close_task_files(hs_task_files *files)
{
    for (size_t i = 0; i < HS_TASK_FILE_COUNT; i++)
        hs_close(&files->descriptors[i]);
}
