/* What a misspelt word was meant to be. */
#ifndef CLI_SPELLING_H
#define CLI_SPELLING_H

#include <stdbool.h>

/* Each gives NULL if no name is close enough for the word to be a slip. */
const char *cli_nearest_command(const char *word);
const char *cli_nearest_option(const char *word);
/* Reports a usage error, and so returns false. */
bool cli_suggest_command(const char *word, const char *command);

#endif
