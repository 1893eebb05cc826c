#include "sample/task_files.h"

#include "base/file.h"
#include "proc/thread_clocks.h"

hs_task_files hs_task_files_of(const hs_process *process, pid_t id)
{
    return (hs_task_files){process, id, .descriptors = {-1, -1, -1, -1}};
}

bool hs_read_kept_file(hs_task_files *files, hs_task_file file, char *text, size_t size)
{
    static const char *const names[HS_TASK_FILE_COUNT] = {"schedstat", "stat", "status", "sched"};
    int *descriptor = &files->descriptors[file];
    bool is_kept = *descriptor >= 0;
    if (!is_kept) {
        *descriptor = hs_open_task_file(files->process, files->id, names[file]);
        is_kept = files->keeps_open && *descriptor < hs_kept_descriptor_limit();
    }
    bool has_text = hs_read_start(*descriptor, text, size);
    if (!is_kept || !has_text)
        hs_close(descriptor);
    return has_text;
}

void hs_close_task_files(hs_task_files *files)
{
    for (size_t i = 0; i < HS_TASK_FILE_COUNT; i++)
        hs_close(&files->descriptors[i]);
}
