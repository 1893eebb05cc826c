/* Ctrl-C, for the commands that end in good order on it. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <stdbool.h>

/* Notes SIGINT, SIGTERM and SIGHUP. The same signal again ends the program. */
void cli_catch_interrupt(void);
bool cli_is_interrupted(void);
/* For what must be done even if a second signal follows. It runs in the handler of the first. */
typedef void cli_interrupt_hook(void);
void cli_on_interrupt(cli_interrupt_hook *hook);

#endif
