#include "cli/output.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define STALL_MILLISECONDS 100
#define PIECE_SIZE 4096

/* A JVM serves one client at a time, so `hotstack | less` must not keep it waiting. That takes a
 * descriptor of our own: making the inherited one non-blocking would change it for the shell. */
static int reopen_without_blocking(void)
{
    struct stat status;
    if (fstat(STDOUT_FILENO, &status) != 0 || !(S_ISFIFO(status.st_mode) || isatty(STDOUT_FILENO)))
        return STDOUT_FILENO;
    int fd = open("/proc/self/fd/1", O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    return fd < 0 ? STDOUT_FILENO : fd;
}

bool cli_output_open(cli_output *output, const char *path)
{
    *output = (cli_output){.spill = -1, .path = path};
    struct stat status;
    if (!path || strcmp(path, "-") == 0) {
        output->path = "the output";
        output->fd = reopen_without_blocking();
    } else if (strncmp(path, "/dev/std", 8) == 0 ||
               (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
        output->fd = open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    } else {
        output->is_replacing = true;
        output->fd = cli_replacement_begin(&output->replacement, path);
    }
    if (output->fd < 0) {
        cli_say("cannot write %s: %s", path, strerror(errno));
        return false;
    }
    output->is_terminal = isatty(output->fd);
    return true;
}

int cli_open_spill(void)
{
    const char *directory = getenv("TMPDIR");
    int fd = hs_open_nameless(directory ? directory : "/tmp");
    return fd >= 0 ? fd : memfd_create("hotstack-output", MFD_CLOEXEC);
}

/* Returns how much was written before an error, or a wait of `timeout`, ended it. */
static size_t write_with_timeout(int fd, const char *data, size_t size, int timeout, int *failure)
{
    size_t done = 0;
    while (done < size && !*failure) {
        ssize_t written = write(fd, data + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EAGAIN && errno != EINTR)
            *failure = errno;
        else if (poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, timeout) == 0)
            break;
    }
    return done;
}

static void drain_spill(cli_output *output)
{
    char block[32768];
    ssize_t got;
    for (off_t at = 0;
         !output->failure && (got = pread(output->spill, block, sizeof block, at)) > 0; at += got)
        write_with_timeout(output->fd, block, (size_t)got, -1, &output->failure);
    close(output->spill);
    output->spill = -1;
}

static void put(cli_output *output, const char *data, size_t size)
{
    size_t done = 0;
    if (output->spill < 0) {
        done = write_with_timeout(output->fd, data, size, STALL_MILLISECONDS, &output->failure);
        if (done == size || output->failure)
            return;
        output->spill = cli_open_spill();
    }
    int spill_failure = 0;
    done += write_with_timeout(output->spill, data + done, size - done, -1, &spill_failure);
    if (spill_failure) { /* no room: all that is left is to wait for the reader */
        drain_spill(output);
        write_with_timeout(output->fd, data + done, size - done, -1, &output->failure);
    }
}

static int write_output(void *context, const char *data, size_t size)
{
    cli_output *output = context;
    if (!output->is_terminal)
        put(output, data, size);
    for (size_t at = 0; output->is_terminal && at < size; at += PIECE_SIZE) {
        char plain[CLI_PLAIN_ROOM(PIECE_SIZE)];
        size_t piece = size - at < PIECE_SIZE ? size - at : PIECE_SIZE;
        put(output, plain, cli_make_plain(&output->plain, data + at, piece, plain));
    }
    return output->failure;
}

hs_sink cli_output_sink(cli_output *output)
{
    return (hs_sink){write_output, output};
}

void cli_print(cli_output *output, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text;
    int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0) {
        output->failure = ENOMEM;
        return;
    }
    write_output(output, text, (size_t)length);
    free(text);
}

void cli_clear_screen(cli_output *output)
{
    static const char home_and_erase[] = "\033[H\033[J";
    if (output->spill >= 0)
        drain_spill(output);
    put(output, home_and_erase, strlen(home_and_erase));
}

int cli_output_close(cli_output *output, int status)
{
    if (output->spill >= 0)
        drain_spill(output);
    if (output->is_replacing && !output->failure &&
        (status == EXIT_COMPLETE || status == EXIT_PARTIAL || status == EXIT_FINDINGS))
        output->failure = cli_replacement_commit(&output->replacement, output->fd);
    if (output->is_replacing)
        cli_replacement_end(&output->replacement);
    if (output->failure == EPIPE)
        return EXIT_COMPLETE; /* the reader has all that it wanted */
    if (!output->failure)
        return status;
    cli_say("cannot write %s: %s%s", output->path, strerror(output->failure),
            output->is_replacing ? "; it is left as it was" : "");
    return EXIT_FAILED;
}
