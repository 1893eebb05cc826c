/* Declares the function of each row of cli/command_rows.h. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include "cli/arguments.h"
#include "cli/output.h"

/* Returns the exit status. */
typedef int cli_command_function(const cli_arguments *arguments, cli_output *output);

#define COMMAND(id, function, ...) cli_command_function function;
#include "cli/command_rows.h"
#undef COMMAND

#endif
