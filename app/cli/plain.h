/* Keeps text from a JVM from driving a terminal. */
#ifndef CLI_PLAIN_H
#define CLI_PLAIN_H

#include <stdbool.h>
#include <stddef.h>

#define CLI_PLAIN_ROOM(size) (4 * (size_t)(size) + 4)

/* Zero-initialise. It carries a character that is split between two pieces. */
typedef struct {
    bool after_c2;
} cli_plain_state;

/* Copies `text` with control characters other than newline and tab written as \xNN. `plain` needs
 * CLI_PLAIN_ROOM(size) bytes. Returns the length. */
size_t cli_make_plain(cli_plain_state *state, const char *text, size_t size, char *plain);

/* Turns line breaks and tabs into spaces, in place. Returns `text`, which may be NULL. */
char *cli_keep_on_one_line(char *text);

#endif
