/* The words of a command line that are no options. */
#ifndef CLI_OPERANDS_H
#define CLI_OPERANDS_H

#include "cli/arguments.h"

/* Checks them against the command's row. Those of a dump that name a core or a server are also
 * stored as --exe, --core or --connect would be. Returns false after reporting a usage error. */
bool cli_resolve_operands(cli_arguments *arguments);

#endif
