#include "cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define INTERVAL_MS 200

void cli_show_progress(void *context, uint64_t done, uint64_t total)
{
    cli_progress *progress = context;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    int64_t now = time.tv_sec * 1000 + time.tv_nsec / 1000000;
    if (now < progress->due_ms)
        return;
    if (progress->due_ms && isatty(STDERR_FILENO)) {
        fprintf(stderr, "\rhotstack: %s: %" PRIu64 "%s", progress->job,
                total ? 100 * done / total : done >> 20, total ? "%" : " MiB");
        progress->is_shown = true;
    }
    progress->due_ms = now + INTERVAL_MS;
}

void cli_end_progress(cli_progress *progress)
{
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
    progress->is_shown = false;
}
