/* What a misspelt word was meant to be. */
#ifndef CLI_SPELLING_H
#define CLI_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* The candidate that is nearest to a word so far. Zero-initialise, and set `word`. */
typedef struct {
    const char *word, *best;
    size_t distance;
} cli_guess;

/* Takes the candidate if it is close enough to be a slip, and closer than those before. */
void cli_consider(cli_guess *guess, const char *candidate);
/* Reports a usage error, and so returns false. */
bool cli_suggest_command(const char *word, const char *command);

#endif
