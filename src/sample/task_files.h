/* The scheduler's files of one thread. Reading an open one again takes a fraction of the time. */
#ifndef HS_SAMPLE_TASK_FILES_H
#define HS_SAMPLE_TASK_FILES_H

#include "proc/process.h"

typedef enum {
    HS_TASK_SCHEDSTAT,
    HS_TASK_STAT,
    HS_TASK_STATUS,
    HS_TASK_SCHED,
    HS_TASK_FILE_COUNT
} hs_task_file;

typedef struct {
    const hs_process *process;
    pid_t id;
    bool keeps_open; /* as far as descriptors can be spared */
    int descriptors[HS_TASK_FILE_COUNT];
} hs_task_files;

hs_task_files hs_task_files_of(const hs_process *process, pid_t id);
/* False if the file is not there or is empty. It is cut to fit. */
bool hs_read_kept_file(hs_task_files *files, hs_task_file file, char *text, size_t size);
/* They can still be read afterwards. */
void hs_close_task_files(hs_task_files *files);

#endif
