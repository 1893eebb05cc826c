/* What the commands that use the network share. */
#ifndef SOURCES_NETWORK_H
#define SOURCES_NETWORK_H

#include "cli/arguments.h"

#define CLI_TOKEN_SIZE 1024

/* Call it before any host name is resolved. */
void cli_configure_name_lookup(void);
/* Reads the token of --token-file or HOTSTACK_TOKEN; "" if there is none. Returns false after
 * reporting why it cannot. */
bool cli_read_token(const cli_arguments *arguments, char token[CLI_TOKEN_SIZE]);

#endif
