/* Replacing a file in one step. */
#ifndef CLI_REPLACEMENT_H
#define CLI_REPLACEMENT_H

#include <limits.h>
#include <stdbool.h>

typedef struct {
    char path[PATH_MAX];
    char draft[PATH_MAX + 48];
    bool draft_exists;
} cli_replacement;

/* A descriptor to write the new content to, or -1 and errno. */
int cli_replacement_begin(cli_replacement *replacement, const char *path);
/* Returns 0 or an errno value. */
int cli_replacement_commit(cli_replacement *replacement, int fd);
/* Removes a draft that was not committed. */
void cli_replacement_end(cli_replacement *replacement);

#endif
