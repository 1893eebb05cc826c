/* The help, laid out from the tables of commands and options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command_table.h"
#include "cli/output.h"

/* A line for each command, and the options of a dump. */
void cli_print_overall_help(cli_output *output);
/* For a command that has a name, a description and an example. */
void cli_print_command_help(cli_output *output, cli_command command);

#endif
