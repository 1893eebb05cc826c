/* Single keys from the terminal at standard input. Its settings are put back when the keyboard is
 * closed, and on Ctrl-Z, on Ctrl-\ and on the signals of interrupt.h. */
#ifndef CLI_KEYBOARD_H
#define CLI_KEYBOARD_H

#include <stdbool.h>

/* Does nothing if standard input is no terminal. */
void cli_keyboard_open(void);
/* Turns off lines and echo, unless we are a background job. Returns whether keys can be read. Call
 * it again and again: nothing tells a job that runs that it has been brought to the foreground. */
bool cli_keyboard_claim(void);
/* The next key, or -1 if there is none. It never waits. */
int cli_keyboard_read(void);
void cli_keyboard_close(void);

#endif
