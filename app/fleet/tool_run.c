#include "fleet/tool_run.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define MESSAGES_LIMIT ((size_t)64 << 10)
#define GREETING_LIMIT ((size_t)1 << 20) /* of the output that `take_line` gets */
#define CAUSE_LIMIT 600
#define BLOCK_SIZE 65536

enum { INPUT, OUTPUT, ERRORS, STREAM_COUNT };

typedef struct {
    fleet_run *run;
    int ours[STREAM_COUNT]; /* -1 once closed */
    hs_buffer line;
    size_t greeting_size;
} exchange;

fleet_run fleet_new_run(void)
{
    return (fleet_run){.reply = -1};
}

void fleet_run_free(fleet_run *run)
{
    hs_close(&run->reply);
    hs_buffer_free(&run->messages);
    *run = fleet_new_run();
}

cli_words fleet_tool_words(hs_arena *arena, const char *tool, const char *variable)
{
    cli_words words = {0};
    const char *command = getenv(variable);
    if (command && *command) {
        HS_PUSH(arena, words, "/bin/sh");
        HS_PUSH(arena, words, "-c");
        HS_PUSH(arena, words, hs_arena_format(arena, "%s \"$@\"", command));
    }
    HS_PUSH(arena, words, tool);
    return words;
}

static hs_error *take_output(exchange *state, const char *data, size_t size)
{
    fleet_run *run = state->run;
    for (; size && run->take_line; data++, size--) {
        if (++state->greeting_size > GREETING_LIMIT)
            return hs_fail(HS_ERROR_PROTOCOL, NULL,
                           "its shell has written 1 MiB of something else");
        if (*data != '\n') {
            hs_buffer_add_char(&state->line, *data);
            continue;
        }
        HS_TRY(run->take_line(run, hs_buffer_text(&state->line)));
        hs_buffer_truncate(&state->line, 0);
    }
    if ((run->reply_size += size) > FLEET_REPLY_LIMIT)
        return hs_fail(HS_ERROR_PROTOCOL, NULL, "its reply is beyond the limit of %zu MiB",
                       FLEET_REPLY_LIMIT >> 20);
    int number = hs_write_all(run->reply, data, size);
    return number ? hs_fail_errno(number, "Name a folder with room in TMPDIR.",
                                  "cannot keep its reply")
                  : NULL;
}

/* Sets `*has_more` unless the stream is empty for now, or for good. */
static hs_error *receive(exchange *state, int stream, bool *has_more)
{
    char block[BLOCK_SIZE];
    ssize_t got = state->ours[stream] < 0 ? 0 : read(state->ours[stream], block, sizeof block);
    if (got == 0)
        hs_close(&state->ours[stream]);
    if (got <= 0)
        return NULL;
    *has_more = true;
    if (stream == OUTPUT)
        return take_output(state, block, (size_t)got);
    if (state->run->messages.length < MESSAGES_LIMIT)
        hs_buffer_add(&state->run->messages, block, (size_t)got);
    return NULL;
}

static void send_input(exchange *state)
{
    fleet_run *run = state->run;
    ssize_t sent = run->input_size && state->ours[INPUT] >= 0
                       ? write(state->ours[INPUT], run->input, run->input_size)
                       : 0;
    if (sent > 0) {
        run->input += sent;
        run->input_size -= (size_t)sent;
    }
    if ((sent < 0 && errno != EAGAIN) || (!run->input_size && !run->take_line))
        hs_close(&state->ours[INPUT]);
}

/* The end of the tool is the end of its output: ssh's master for shared connections may stay, and
 * keep the streams open. */
static hs_error *converse(exchange *state, const cli_child *child, int64_t deadline)
{
    for (bool has_ended = false;;) {
        bool has_more = false;
        HS_TRY(receive(state, OUTPUT, &has_more));
        HS_TRY(receive(state, ERRORS, &has_more));
        if (has_ended && !has_more)
            return NULL;
        send_input(state);
        int64_t left = deadline - hs_now();
        if (left <= 0)
            return hs_fail(HS_ERROR_TIMEOUT, "Allow more time" HS_REMEDY_END_MORE_TIME ".",
                           "it timed out, with no whole answer by the deadline");
        struct pollfd events[] = {{child->control, POLLIN, 0},
                                  {state->run->input_size ? state->ours[INPUT] : -1, POLLOUT, 0},
                                  {state->ours[OUTPUT], POLLIN, 0},
                                  {state->ours[ERRORS], POLLIN, 0}};
        struct timespec wait = hs_timespec(left);
        ppoll(events, HS_COUNT(events), &wait, NULL);
        has_ended = events[0].revents;
    }
}

static hs_error *start(exchange *state, cli_words words, cli_child *child)
{
    cli_child_plan plan = {words, .streams = {-1, -1, -1}};
    int number = (state->run->reply = cli_open_spill()) < 0 ? errno : 0;
    for (int stream = 0; stream < STREAM_COUNT && !number; stream++) {
        int ends[2] = {-1, -1};
        number = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
        plan.streams[stream] = ends[stream != INPUT];
        state->ours[stream] = ends[stream == INPUT];
        fcntl(state->ours[stream], F_SETFL, O_NONBLOCK);
    }
    hs_error *error = number ? hs_fail_errno(number, "Take fewer at a time, with --parallel.",
                                             "cannot run %s", words.items[0])
                             : cli_start_child(&plan, child);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        hs_close(&plan.streams[stream]);
    return error;
}

hs_error *fleet_run_tool(cli_words words, int64_t deadline, fleet_run *run)
{
    exchange state = {run, .ours = {-1, -1, -1}};
    cli_child child;
    hs_error *error = words.count ? start(&state, words, &child) : hs_out_of_memory();
    bool has_started = !error;
    if (has_started)
        error = converse(&state, &child, deadline);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        hs_close(&state.ours[stream]);
    hs_buffer_free(&state.line);
    if (has_started && error)
        cli_end_child(&child);
    else if (has_started)
        run->status = cli_await_child(&child);
    lseek(run->reply, 0, SEEK_SET);
    return error;
}

/* Our own errors come with their hints. Those of ssh and kubectl follow banners and warnings. */
static const char *find_cause(const char *messages, size_t *length)
{
    const char *own = strstr(messages, "hotstack: "), *end = messages + strlen(messages);
    while (end > messages && strchr(" \r\n", end[-1]))
        end--;
    const char *start = own && own < end ? own + strlen("hotstack: ") : end;
    while (!own && start > messages && start[-1] != '\n')
        start--;
    *length = end > start ? (size_t)(end - start) : 0;
    return start;
}

hs_error *fleet_explain_run(const fleet_run *run)
{
    size_t length;
    const char *cause = find_cause(hs_buffer_text(&run->messages), &length);
    if (!length)
        return hs_fail(HS_ERROR_COMMAND_FAILED, NULL, "it ended with status %d, and gave no reason",
                       run->status);
    HS_AUTO_BUFFER hs_buffer line = {0};
    for (size_t i = 0; i < length && line.length < CAUSE_LIMIT; i++) {
        const char *next = cause[i] == '\n' ? hs_after(cause + i + 1, "hotstack: ") : NULL;
        if (cause[i] != '\n') {
            hs_buffer_add(&line, cause + i, cause[i] != '\r');
            continue;
        }
        if (!next && cause[i + 1] != ' ') /* kubectl's word that it has failed */
            break;
        hs_buffer_add_string(&line, hs_ends_with(hs_buffer_text(&line), ".") ? " " : ". ");
        i += next ? strlen("hotstack: ") : strspn(cause + i + 1, " ");
    }
    return hs_fail(HS_ERROR_COMMAND_FAILED, NULL, "%s", hs_buffer_text(&line));
}
