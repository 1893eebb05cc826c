#include "proc/status.h"

#include "base/clock.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define STATUS_LIMIT ((size_t)1 << 20) /* the list of groups can be long */

static unsigned long second_number(const char *text)
{
    char *rest;
    strtoul(text, &rest, 10);
    return strtoul(rest, NULL, 10);
}

static void parse_status_line(const char *line, hs_status *status)
{
    const char *value;
    if ((value = hs_after(line, "NSpid:\t"))) {
        status->lists_inner_id = true;
        status->is_nested = strchr(value, '\t');
    }
    status->lists_signals |= hs_after(line, "SigCgt:") != NULL;
    if ((value = hs_after(line, "Name:\t")))
        snprintf(status->name, sizeof status->name, "%s", value);
    else if ((value = hs_after(line, "State:\t")))
        status->state = *value;
    else if ((value = hs_after(line, "Tgid:\t")))
        status->process = hs_parse_count(value);
    else if ((value = hs_after(line, "PPid:\t")))
        status->parent = hs_parse_count(value);
    else if ((value = hs_after(line, "TracerPid:\t")))
        status->tracer = hs_parse_count(value);
    else if (hs_after(line, "Pid:\t") || hs_after(line, "NSpid:\t"))
        status->inner_id = hs_parse_count(strrchr(line, '\t') + 1);
    else if ((value = hs_after(line, "Uid:")))
        status->uid = (uid_t)second_number(value);
    else if ((value = hs_after(line, "Gid:")))
        status->gid = (gid_t)second_number(value);
    else if ((value = hs_after(line, "Threads:\t")))
        status->threads = hs_parse_count(value);
    else if ((value = hs_after(line, "SigCgt:")))
        status->caught_signals = strtoull(value, NULL, 16);
    else if ((value = hs_after(line, "SigIgn:")))
        status->ignored_signals = strtoull(value, NULL, 16);
    else if ((value = hs_after(line, "ShdPnd:")))
        status->pending_signals = strtoull(value, NULL, 16);
    else if ((value = hs_after(line, "CapEff:")))
        status->capabilities = strtoull(value, NULL, 16);
    else if ((value = hs_after(line, "Seccomp:\t")))
        status->has_seccomp_filter = *value != '0';
}

int hs_read_status(int directory, const char *name, hs_status *status)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    int number = hs_read_file(directory, name, STATUS_LIMIT, &text);
    *status = (hs_status){0};
    if (number)
        return number;
    for (char *rest = text.data, *line; (line = hs_next_line(&rest));)
        parse_status_line(line, status);
    return status->process > 0 ? 0 : ESRCH;
}

const char *hs_stat_field(const char *stat, int number)
{
    /* The name, field 2, may hold spaces and parentheses. */
    const char *field = strrchr(stat, ')');
    for (int i = 2; field && i < number; i++)
        field = strchr(field + 1, ' ');
    return field ? field + 1 : "";
}

int64_t hs_stat_age(const char *stat)
{
    const char *start = hs_stat_field(stat, 22);
    if (!*start)
        return -1;
    int64_t tick = HS_SECOND / sysconf(_SC_CLK_TCK);
    int64_t age = hs_clock(CLOCK_BOOTTIME) - strtoll(start, NULL, 10) * tick;
    return age < 0 ? 0 : age;
}

pid_t hs_next_id(DIR *directory)
{
    for (struct dirent *entry; directory && (entry = readdir(directory));) {
        int id = hs_parse_count(entry->d_name);
        if (id > 0)
            return id;
    }
    return 0;
}

int64_t hs_number_after(const char *text, const char *lead)
{
    const char *found = strstr(text, lead);
    if (!found)
        return -1;
    found += strlen(lead);
    found += strspn(found, " \t");
    return *found >= '0' && *found <= '9' ? strtoll(found, NULL, 10) : -1;
}
