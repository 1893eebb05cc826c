/* From the text of the options' values to the fields of cli_arguments. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "cli/arguments.h"
#include "cli/option_table.h"

/* In the order of cli_options: NULL if absent, and "" for an option that takes no value. */
typedef struct {
    const char *values[CLI_OPTION_LIMIT];
} cli_given_options;

/* Fills in the switches and the strings, unchecked, so that --help works on any command line. */
void cli_store_values(const cli_given_options *given, cli_arguments *arguments);
/* Checks that the command takes each option and its value, and fills in the remaining fields.
 * Returns false after reporting a usage error. */
bool cli_convert_values(const cli_given_options *given, cli_arguments *arguments);

/* The process id that `text` spells, or 0. */
pid_t cli_parse_pid(const char *text);
/* Returns false after reporting a usage error. */
bool cli_check_pid(const char *text);
bool cli_is_digits(const char *text);

#endif
