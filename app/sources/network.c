#include "sources/network.h"

#include "cli/messages.h"

#include <ctype.h>
#include <errno.h>
#include <nss.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_token_file(const char *path, char token[CLI_TOKEN_SIZE])
{
    FILE *file = fopen(path, "re");
    if (!file) {
        cli_say("cannot read the token file %s: %s", path, strerror(errno));
        return false;
    }
    token[fread(token, 1, CLI_TOKEN_SIZE - 1, file)] = '\0';
    fclose(file);
    return true;
}

void cli_configure_name_lookup(void)
{
#ifdef HOTSTACK_STATIC
    /* These two are built in. Any other would be loaded from a C library that may not match. */
    __nss_configure_lookup("hosts", "files dns");
#endif
}

bool cli_read_token(const cli_arguments *arguments, char token[CLI_TOKEN_SIZE])
{
    const char *path = arguments->token_file, *variable = getenv("HOTSTACK_TOKEN");
    snprintf(token, CLI_TOKEN_SIZE, "%s", variable ? variable : "");
    if (path && !read_token_file(path, token))
        return false;
    size_t length = strlen(token);
    bool is_valid = length < CLI_TOKEN_SIZE - 1;
    while (length && isspace((unsigned char)token[length - 1]))
        token[--length] = '\0';
    for (size_t i = 0; i < length; i++)
        is_valid &= token[i] >= ' ' && token[i] <= '~' && token[0] != ' ';
    if (is_valid && (length || (!path && !(variable && *variable))))
        return true;
    cli_say("the token in %s must be one line of 1 to %d printable ASCII characters",
            path ? path : "HOTSTACK_TOKEN", CLI_TOKEN_SIZE - 2);
    return false;
}
