/* What the options' values mean. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "cli/arguments.h"

/* Fills in the numbers, the flags and the view. Returns false after reporting a usage error. */
bool cli_take_values(cli_arguments *arguments);

#endif
