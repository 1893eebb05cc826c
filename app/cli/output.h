/* Where the result goes: standard output, or a file that is replaced only once complete. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/messages.h"
#include "cli/plain.h"
#include "cli/replacement.h"

typedef struct {
    int fd;
    int spill; /* holds what a stalled reader has yet to take, or -1 */
    int failure;
    bool is_terminal;
    cli_plain_state plain;
    const char *path;
    bool is_replacing;
    cli_replacement replacement;
} cli_output;

/* `path` may be NULL. Returns false after reporting why not. */
bool cli_output_open(cli_output *output, const char *path);
hs_sink cli_output_sink(cli_output *output);
void cli_print(cli_output *output, const char *format, ...) CLI_PRINTF(2);
void cli_clear_screen(cli_output *output);
/* Takes the command's exit status and returns the program's. */
int cli_output_close(cli_output *output, int status);
/* A nameless file for text that must wait, or -1. */
int cli_open_spill(void);

#endif
