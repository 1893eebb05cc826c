/* Reads a command line by the tables of commands and options. */
#ifndef CLI_PARSER_H
#define CLI_PARSER_H

#include "cli/arguments.h"

/* Reorders argv. Returns false after reporting a usage error. */
bool cli_parse_arguments(int argc, char **argv, cli_arguments *arguments);

#endif
