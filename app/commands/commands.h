/* The subcommands. Each returns its exit status. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include "cli/arguments.h"
#include "cli/output.h"

#define USUAL_INTERVAL 2 /* seconds between the dumps of a series */

int cli_dump(const cli_arguments *arguments, cli_output *output);
int cli_list(const cli_arguments *arguments, cli_output *output);
int cli_jcmd(const cli_arguments *arguments, cli_output *output);
int cli_load(const cli_arguments *arguments, cli_output *output);
int cli_properties(const cli_arguments *arguments, cli_output *output);
int cli_serve(const cli_arguments *arguments, cli_output *output);
int cli_analyze(const cli_arguments *arguments, cli_output *output);
int cli_top(const cli_arguments *arguments, cli_output *output);
int cli_record(const cli_arguments *arguments, cli_output *output);
int cli_help(const cli_arguments *arguments, cli_output *output);
int cli_version(const cli_arguments *arguments, cli_output *output);

#endif
