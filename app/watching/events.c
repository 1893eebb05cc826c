#include "watching/events.h"

#include "base/file.h"
#include "base/instant.h"
#include "cli/hints.h"
#include "cli/plain.h"
#include "io/json_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MESSAGE_LIMIT 2048
#define STALL_MILLISECONDS 1000

static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;

bool watch_open_log(watch_log *log, const cli_arguments *arguments)
{
    const char *path = arguments->log_path;
    log->is_json = arguments->view.format == HS_FORMAT_JSON;
    log->fd = log->is_json || path ? STDOUT_FILENO : STDERR_FILENO;
    if (path && strcmp(path, "-") != 0)
        log->fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOCTTY | O_CLOEXEC, 0600);
    if (log->fd < 0)
        cli_say("cannot write %s: %s", path, strerror(errno));
    return log->fd >= 0;
}

/* A reader that has stalled loses lines, since the watch must go on. Returns 0 or an errno value.
 */
static int write_unless_stalled(int fd, const char *text, size_t length)
{
    int failure = 0;
    pthread_mutex_lock(&writing);
    for (size_t at = 0; at < length && !failure; at += PIPE_BUF)
        failure =
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, STALL_MILLISECONDS) == 0
                ? EAGAIN
                : hs_write_all(fd, text + at, length - at < PIPE_BUF ? length - at : PIPE_BUF);
    pthread_mutex_unlock(&writing);
    return failure;
}

static void write_plain(int fd, const char *text, size_t length)
{
    HS_AUTO_FREE char *plain = malloc(CLI_PLAIN_ROOM(length));
    if (plain)
        write_unless_stalled(fd, plain, cli_make_plain(&(cli_plain_state){0}, text, length, plain));
}

void watch_print(const char *text, size_t length)
{
    write_plain(STDERR_FILENO, text, length);
}

static const char *severity_name(hs_severity severity)
{
    return severity == HS_SEVERITY_CRITICAL ? "critical" : "warning";
}

static void add_json(const watch_event *event, const char *message, hs_buffer *line)
{
    hs_json json = {.out = line};
    hs_json_open(&json, NULL, '{');
    hs_json_count(&json, "schema", 1);
    hs_json_string(&json, "event", event->name);
    hs_json_string(&json, "instant", hs_format_instant(hs_instant_now()).text);
    hs_json_count(&json, "pid", event->pid ? event->pid : -1);
    if (event->folder)
        hs_json_string(&json, "folder", event->folder);
    if (event->key) {
        hs_json_string(&json, "key", event->key);
        hs_json_string(&json, "kind", event->kind);
        hs_json_string(&json, "severity", severity_name(event->severity));
    }
    if (event->summary)
        hs_json_string(&json, "summary", event->summary);
    hs_json_string(&json, "message", message);
    hs_json_close(&json, '}');
}

static void add_text(const watch_event *event, const char *message, hs_buffer *line)
{
    hs_buffer_format(line, "hotstack: %s ", hs_format_instant(hs_instant_now()).text);
    if (event->pid)
        hs_buffer_format(line, "pid %d: ", event->pid);
    hs_buffer_add_string(line, message);
    if (event->summary)
        hs_buffer_format(line, ": %s [%s] %s", severity_name(event->severity), event->kind,
                         event->summary);
    cli_keep_on_one_line(line->data);
}

void watch_log_event(watch_log *log, watch_event event, const char *format, ...)
{
    char message[MESSAGE_LIMIT];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    HS_AUTO_BUFFER hs_buffer line = {0};
    (log->is_json ? add_json : add_text)(&event, message, &line);
    hs_buffer_add_char(&line, '\n');
    if (!log->is_json)
        write_plain(log->fd, line.data, line.length);
    else if (write_unless_stalled(log->fd, line.data, line.length) == EPIPE)
        log->has_lost_reader = true;
}

void watch_log_error(watch_log *log, pid_t pid, hs_error *error)
{
    HS_AUTO_BUFFER hs_buffer hint = {0};
    cli_add_hint(&hint, error);
    watch_log_event(log, (watch_event){"error", .pid = pid}, "%s%s%s", hs_error_message(error),
                    hint.length ? ". " : "", hs_buffer_text(&hint));
    hs_error_free(error);
}
