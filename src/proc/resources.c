#include "proc/resources.h"

#include <stdio.h>

#define FILE_LIMIT 16384

static int64_t count_descriptors(const hs_process *process)
{
    HS_AUTO_DIR DIR *directory = hs_open_directory(process->view, "fd");
    int64_t count = 0;
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        count += *entry->d_name != '.';
    return directory ? count : -1;
}

void hs_read_resources(const hs_process *process, hs_vitals *vitals)
{
    HS_AUTO_BUFFER hs_buffer limits = {0}, status_text = {0};
    hs_read_file(process->view, "limits", FILE_LIMIT, &limits);
    hs_read_file(process->view, "status", FILE_LIMIT, &status_text);
    int64_t resident = hs_number_after(hs_buffer_text(&status_text), "\nVmRSS:");
    vitals->resident_memory = resident < 0 ? -1 : 1024 * resident;
    vitals->threads.used = hs_number_after(hs_buffer_text(&status_text), "\nThreads:");
    vitals->threads.max = hs_number_after(hs_buffer_text(&limits), "\nMax processes");
    vitals->descriptors.used = count_descriptors(process);
    vitals->descriptors.max = hs_number_after(hs_buffer_text(&limits), "\nMax open files");
    vitals->is_frozen = hs_process_is_frozen(process);
    hs_status status;
    if (hs_read_status(process->view, "status", &status) != 0)
        return;
    vitals->tracer = hs_is_traced_by_hotstack(&status) ? 0 : status.tracer;
    vitals->is_stopped = status.state == 'T' || (status.state == 't' && vitals->tracer);
}

bool hs_stands_still(const hs_process *process)
{
    if (hs_process_is_frozen(process))
        return true;
    HS_AUTO_DIR DIR *tasks = hs_open_directory(process->directory, "task");
    for (pid_t id; tasks && (id = hs_next_id(tasks));) {
        char name[48];
        hs_status status;
        snprintf(name, sizeof name, "task/%d/status", id);
        if (hs_read_status(process->directory, name, &status) != 0 || !strchr("TtZ", status.state))
            return false;
    }
    return tasks;
}
