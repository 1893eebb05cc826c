/* The keeper is this program under another name. It stands between us and a command that we run,
 * for two reasons. It inherits the command's orphans, so that it can end all of them by their own
 * pids. And a JVM that was our own child could lose its exit status to the thread that traces it.
 *
 *     hotstack-keeper DESCRIPTOR stay|end COMMAND...
 *
 * Each byte on the descriptor is a signal to pass on, or CLI_END_ALL. The second word says what
 * becomes of the command if we die. The keeper exits as a shell would for the command. */
#ifndef CHILD_KEEPER_H
#define CHILD_KEEPER_H

#define CLI_KEEPER_NAME "hotstack-keeper"
#define CLI_END_ALL 0

int cli_keep(int argc, char **argv);
/* As a shell has it, from a status of waitpid. */
int cli_exit_status_of(int status);

#endif
