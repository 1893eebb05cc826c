#include "query/time_zone.h"

#include "access/elf/exports.h"
#include "base/text.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define VARIABLE_LIMIT 65536
#define ZONE_FILE_LIMIT ((off_t)1 << 20)
#define CHILD_TIME_MS 2000
#define LOCAL_ZONE "/etc/localtime"

typedef struct {
    bool is_set;
    char name[256], directory[256]; /* TZ and TZDIR */
} zone_setting;

/* A program that uses `environ` itself has its own copy, and the library's stays null. */
static hs_address find_environment(hs_memory *memory)
{
    hs_target *target = memory->target;
    if (target->operations->find_symbol)
        return hs_memory_unsigned(memory, target->operations->find_symbol(target, "environ"), 8);
    hs_address found = 0;
    bool is_program = true;
    HS_EACH (mapping, target->mappings) {
        if (found || mapping->file_offset != 0 || *mapping->path != '/')
            continue;
        const char *name = hs_base_name(mapping->path);
        hs_exports exports;
        if ((is_program || hs_after(name, "libc.") || hs_after(name, "libc-") ||
             hs_after(name, "ld-musl")) &&
            hs_exports_open(memory, mapping->start, &exports)) {
            found = hs_memory_unsigned(memory, hs_exports_find(memory, &exports, "__environ"), 8);
            is_program = false;
        }
    }
    return found;
}

static zone_setting read_setting(hs_memory *memory)
{
    zone_setting zone = {.directory = "/usr/share/zoneinfo"};
    hs_address list = find_environment(memory), entry;
    for (uint64_t i = 0;
         list && i < VARIABLE_LIMIT && (entry = hs_memory_unsigned(memory, list + 8 * i, 8)); i++) {
        char start[sizeof "TZDIR="];
        hs_memory_string(memory, entry, start, sizeof start);
        if (hs_equal(start, "TZDIR="))
            hs_memory_string(memory, entry + strlen(start), zone.directory, sizeof zone.directory);
        if (!zone.is_set && (zone.is_set = hs_after(start, "TZ=")))
            hs_memory_string(memory, entry + strlen("TZ="), zone.name, sizeof zone.name);
    }
    return zone;
}

static bool is_our_own(const zone_setting *zone, const char *path, const struct stat *file)
{
    const char *ours = getenv("TZ");
    struct stat status;
    return (ours ? zone->is_set && hs_equal(ours, zone->name) : !zone->is_set) &&
           !getenv("TZDIR") && stat(path, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

/* The C library has one zone for the whole process, which is our caller's to set. A child has its
 * own, and also keeps the target's file away from us. */
static bool convert_in_child(const char *zone, time_t time, struct tm *local)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    HS_AUTO_FD int input = ends[0];
    HS_AUTO_FD int output = ends[1];
    pid_t child = fork();
    if (child == 0) {
        /* A name that the target cannot find must not be found here either. */
        setenv("TZDIR", "/dev/null", true);
        setenv("TZ", zone, true);
        tzset();
        _exit(!localtime_r(&time, local) || hs_write_all(output, local, sizeof *local));
    }
    if (child < 0)
        return false;
    hs_close(&output);
    bool is_ready = poll(&(struct pollfd){.fd = input, .events = POLLIN}, 1, CHILD_TIME_MS) == 1;
    if (!is_ready)
        kill(child, SIGKILL);
    bool has_answer = is_ready && read(input, local, sizeof *local) == sizeof *local;
    waitpid(child, NULL, 0);
    local->tm_zone = NULL;
    return has_answer;
}

bool hs_target_local_time(hs_memory *memory, bool has_own_files, time_t time, struct tm *local)
{
    hs_target *target = memory->target;
    zone_setting zone = read_setting(memory);
    const char *name = zone.is_set ? zone.name + (zone.name[0] == ':') : LOCAL_ZONE;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s%s", *name == '/' ? "" : zone.directory,
             *name == '/' ? "" : "/", name);
    HS_AUTO_FD int file = target->operations->open_path(target, path);
    if (file < 0 && !has_own_files)
        file = hs_open_regular(path);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0 || status.st_size > ZONE_FILE_LIMIT)
        /* Then it is a rule, such as JST-9, or it means UTC. It must not lead to a file of ours. */
        return *name && !strchr("/:", *name) ? convert_in_child(name, time, local)
                                             : gmtime_r(&time, local) != NULL;
    return is_our_own(&zone, path, &status) ? localtime_r(&time, local) != NULL
                                            : convert_in_child(hs_path_of(file).text, time, local);
}
