/* In version 1 each controller has a hierarchy of its own. Version 2 has one for all that are left.
 */
#include "proc/cgroup.h"

#include "base/text.h"
#include "proc/root.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LIST_LIMIT ((size_t)8 << 20)
#define FILE_LIMIT 16384
#define NO_LIMIT (INT64_C(1) << 62) /* version 1 has a number near 2^63 in place of "max" */

typedef struct {
    int root, version;
    char path[PATH_MAX];
    size_t mount_length; /* of the part of `path` that is the mount point */
} group;

static bool is_among(const char *word, const char *list)
{
    for (size_t length; *list; list += length + (list[length] == ','))
        if ((length = strcspn(list, ",")) == strlen(word) && hs_after(list, word))
            return true;
    return false;
}

/* A line is ID:CONTROLLERS:PATH. Returns the version, or 0. */
static int find_path(const char *groups, const char *controller, char path[PATH_MAX])
{
    HS_AUTO_FREE char *copy = strdup(groups);
    int version = 0;
    for (char *rest = copy, *line; version != 1 && (line = hs_next_line(&rest));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (!line || (*controllers && !is_among(controller, controllers)))
            continue;
        version = *controllers ? 1 : 2;
        snprintf(path, PATH_MAX, "%s", line);
    }
    return version;
}

/* A mount may show only a part of its hierarchy, as in a container. */
static bool find_group(int root, const char *groups, const char *mounts, const char *controller,
                       group *found)
{
    char path[PATH_MAX] = "", top[1024], point[1024], type[16], options[256];
    *found = (group){.root = root, .version = find_path(groups, controller, path)};
    HS_AUTO_FREE char *copy = found->version ? strdup(mounts) : NULL;
    for (char *rest = copy, *line; (line = hs_next_line(&rest));) {
        const char *tail = strstr(line, " - cgroup");
        if (!tail || sscanf(line, "%*s %*s %*s %1023s %1023s", top, point) != 2 ||
            sscanf(tail, " - %15s %*s %255s", type, options) != 2 ||
            !(found->version == 2 ? hs_equal(type, "cgroup2") : is_among(controller, options)))
            continue;
        const char *below = hs_after(path, hs_equal(top, "/") ? "" : top);
        if (!below || (*below && *below != '/') || hs_after(below, "/.."))
            continue;
        snprintf(found->path, sizeof found->path, "%s%s", point, hs_equal(below, "/") ? "" : below);
        found->mount_length = strlen(point);
        return true;
    }
    return false;
}

static bool go_up(group *at)
{
    char *slash = strrchr(at->path + at->mount_length, '/');
    if (slash)
        *slash = '\0';
    return slash;
}

/* The number that follows `lead`, which is a space or starts a line; -1 if there is none, or it
 * stands for no limit. */
static int64_t read_number(const group *at, const char *name, const char *lead)
{
    HS_AUTO_BUFFER hs_buffer path = {0}, content = {0};
    hs_buffer_format(&path, "%s/%s", at->path, name);
    HS_AUTO_FD int fd = hs_open_in_root(at->root, hs_buffer_text(&path));
    if (fd < 0 || hs_read_all(fd, FILE_LIMIT, &content) != 0)
        return -1;
    const char *text = hs_buffer_text(&content), *found = strstr(text, lead);
    while (found && found > text && *lead != ' ' && found[-1] != '\n')
        found = strstr(found + 1, lead);
    if (!found)
        return -1;
    char *end;
    int64_t number = strtoll(found + strlen(lead), &end, 10);
    return end == found + strlen(lead) || number < 0 || number >= NO_LIMIT ? -1 : number;
}

static double ratio(int64_t number, int64_t unit)
{
    return number < 0 || unit <= 0 ? -1 : (double)number / (double)unit;
}

static double read_cpu_quota(const group *at)
{
    if (at->version == 2)
        return ratio(read_number(at, "cpu.max", ""), read_number(at, "cpu.max", " "));
    return ratio(read_number(at, "cpu.cfs_quota_us", ""), read_number(at, "cpu.cfs_period_us", ""));
}

static void read_cpu(group at, hs_vitals *vitals)
{
    do {
        double quota = read_cpu_quota(&at);
        if (quota < 0 || (vitals->cpu_quota >= 0 && quota >= vitals->cpu_quota))
            continue;
        vitals->cpu_quota = quota;
        vitals->cpu_periods = read_number(&at, "cpu.stat", "nr_periods ");
        vitals->throttled_periods = read_number(&at, "cpu.stat", "nr_throttled ");
        vitals->throttled_time =
            at.version == 2 ? ratio(read_number(&at, "cpu.stat", "throttled_usec "), 1000000)
                            : ratio(read_number(&at, "cpu.stat", "throttled_time "), 1000000000);
    } while (go_up(&at));
}

/* Gives the group in which it was counted. */
static group read_usage(group at, const char *used_name, const char *max_name, hs_usage *usage)
{
    group counted = at;
    do {
        int64_t max = read_number(&at, max_name, "");
        if (usage->used >= 0 && (max < 0 || (usage->max >= 0 && max >= usage->max)))
            continue;
        usage->max = max;
        usage->used = read_number(&at, used_name, "");
        counted = at;
    } while (go_up(&at));
    return counted;
}

static void read_memory(group at, hs_vitals *vitals)
{
    bool is_new = at.version == 2;
    at = read_usage(at, is_new ? "memory.current" : "memory.usage_in_bytes",
                    is_new ? "memory.max" : "memory.limit_in_bytes", &vitals->cgroup_memory);
    vitals->cgroup_inactive_files =
        read_number(&at, "memory.stat", is_new ? "inactive_file " : "total_inactive_file ");
    /* Version 1 also tells of the groups above a container's, which its mount hides. */
    int64_t inherited = read_number(&at, "memory.stat", "hierarchical_memory_limit ");
    if (inherited >= 0 && (vitals->cgroup_memory.max < 0 || inherited < vitals->cgroup_memory.max))
        vitals->cgroup_memory.max = inherited;
}

void hs_read_cgroup_below(int root, const char *groups, const char *mounts, hs_vitals *vitals)
{
    group at;
    if (find_group(root, groups, mounts, "pids", &at))
        read_usage(at, "pids.current", "pids.max", &vitals->cgroup_tasks);
    if (find_group(root, groups, mounts, "cpu", &at)) {
        vitals->cgroup_version = at.version;
        read_cpu(at, vitals);
    }
    if (find_group(root, groups, mounts, "memory", &at)) {
        vitals->cgroup_version = at.version;
        read_memory(at, vitals);
    }
}

/* Our own mounts show the groups above it too. From another container, only its own lead there. */
void hs_read_cgroup(const hs_process *process, hs_vitals *vitals)
{
    HS_AUTO_BUFFER hs_buffer groups = {0}, our_mounts = {0}, its_mounts = {0};
    HS_AUTO_FD int our_root = open("/", O_PATH | O_CLOEXEC), its_root = hs_process_root(process);
    hs_read_file(process->view, "cgroup", LIST_LIMIT, &groups);
    hs_read_file(AT_FDCWD, "/proc/self/mountinfo", LIST_LIMIT, &our_mounts);
    hs_read_cgroup_below(our_root, hs_buffer_text(&groups), hs_buffer_text(&our_mounts), vitals);
    if (vitals->cgroup_memory.used < 0 && its_root >= 0 &&
        hs_read_file(process->view, "mountinfo", LIST_LIMIT, &its_mounts) == 0)
        hs_read_cgroup_below(its_root, hs_buffer_text(&groups), hs_buffer_text(&its_mounts),
                             vitals);
}

size_t hs_count_usable_processors(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    int count = CPU_COUNT(&allowed);
    hs_vitals vitals = {.cpu_quota = -1};
    hs_process self;
    hs_error *error = hs_process_open(getpid(), &self);
    if (!error)
        hs_read_cgroup(&self, &vitals);
    hs_error_free(error);
    hs_process_close(&self);
    if (vitals.cpu_quota >= 0 && vitals.cpu_quota < count)
        count = (int)vitals.cpu_quota;
    return count > 1 ? (size_t)count : 1;
}
