#include "proc/perf_data.h"

#include "base/clock.h"
#include "base/text.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#define MAGIC UINT64_C(0xc0c0feca)
#define FIRST_ENTRY_POSITION 24
#define ENTRY_HEADER_SIZE 20
#define DIRECTORY_LIMIT 200000
#define CLOCK_SLACK_MS 2000

static void take_counter(void *context, const char *name, hs_cursor value)
{
    hs_perf_data *counters = context;
    if (hs_equal(name, "java.property.java.version"))
        snprintf(counters->version, sizeof counters->version, "%s", hs_cursor_string(&value));
    else if (hs_equal(name, "sun.rt.javaCommand"))
        snprintf(counters->command, sizeof counters->command, "%s", hs_cursor_string(&value));
    else if (hs_equal(name, "sun.rt.jvmCapabilities"))
        snprintf(counters->capabilities, sizeof counters->capabilities, "%s",
                 hs_cursor_string(&value));
    else if (hs_equal(name, "sun.rt.createVmBeginTime"))
        counters->created_ms = hs_cursor_signed(&value, 8);
    else if (hs_equal(name, "sun.rt.createVmEndTime"))
        counters->initialized = hs_cursor_signed(&value, 8) != 0;
}

bool hs_visit_perf_counters(const void *data, size_t size, hs_perf_visitor *visit, void *context)
{
    hs_cursor header = hs_cursor_at(data, size, 0);
    if (hs_cursor_unsigned(&header, 4) != MAGIC)
        return false;
    header = hs_cursor_at(data, size, FIRST_ENTRY_POSITION);
    size_t position = hs_cursor_unsigned(&header, 4);
    for (uint64_t left = hs_cursor_unsigned(&header, 4); left > 0; left--) {
        hs_cursor entry = hs_cursor_at(data, size, position);
        size_t length = hs_cursor_unsigned(&entry, 4);
        size_t name_offset = hs_cursor_unsigned(&entry, 4);
        hs_cursor_bytes(&entry, 8); /* vector length, type, flags, unit, variability */
        size_t value_offset = hs_cursor_unsigned(&entry, 4);
        if (entry.failed || length < ENTRY_HEADER_SIZE || length > size - position)
            break;
        hs_cursor name = hs_cursor_at(data, position + length, position + name_offset);
        visit(context, hs_cursor_string(&name),
              hs_cursor_at(data, position + length, position + value_offset));
        position += length;
    }
    return !header.failed;
}

bool hs_parse_perf_data(const void *data, size_t size, hs_perf_data *counters)
{
    *counters = (hs_perf_data){0};
    return hs_visit_perf_counters(data, size, take_counter, counters);
}

static bool read_candidate(const hs_process *process, int tmp, const char *directory_name,
                           hs_perf_data *counters)
{
    char name[16];
    snprintf(name, sizeof name, "%d", process->status.inner_id);
    HS_AUTO_FD int directory =
        openat(tmp, directory_name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    HS_AUTO_FD int handle = openat(directory, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    HS_AUTO_FD int file = hs_reopen_regular(handle);
    HS_AUTO_BUFFER hs_buffer content = {0};
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0 || status.st_uid != process->status.uid ||
        hs_read_all(file, HS_PERF_DATA_LIMIT, &content) != 0 ||
        !hs_parse_perf_data(content.data, content.length, counters))
        return false;
    int64_t started_ms = (hs_clock(CLOCK_REALTIME) - hs_process_age(process)) / HS_MILLISECOND;
    return counters->created_ms >= started_ms - CLOCK_SLACK_MS;
}

bool hs_find_perf_data(const hs_process *process, int tmp, hs_perf_data *counters)
{
    /* The user's name comes from the target's own user database, so try every one. */
    HS_AUTO_DIR DIR *directory = hs_open_directory(tmp, ".");
    struct dirent *entry;
    for (int seen = 0; directory && seen < DIRECTORY_LIMIT && (entry = readdir(directory)); seen++)
        if (hs_after(entry->d_name, "hsperfdata_") &&
            read_candidate(process, tmp, entry->d_name, counters))
            return true;
    return false;
}
