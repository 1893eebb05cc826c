/* A line on standard error that shows how far a long job is. Only a terminal gets it. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Zero-initialise, and set `job`. */
typedef struct {
    const char *job;
    int64_t due_ms;
    bool is_shown;
} cli_progress;

/* `progress` is a cli_progress. A `total` of 0 is not known; `done` then counts bytes. */
void cli_show_progress(void *progress, uint64_t done, uint64_t total);
void cli_end_progress(cli_progress *progress);

#endif
