#include "cli/spelling.h"

#include "base/spelling_distance.h"
#include "cli/messages.h"
#include "cli/option_table.h"

#include <string.h>

#define WORD_LIMIT 24
#define SHORT_WORD 4 /* in these, only one slip is likely */

/* The candidate that is nearest to a word so far. */
typedef struct {
    const char *word, *best;
    size_t distance;
} nearest_name;

static size_t least(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* Takes the candidate if it is close enough to be a slip, and closer than those before. */
static void consider(nearest_name *guess, const char *candidate)
{
    size_t length = strlen(guess->word);
    if (length > WORD_LIMIT || strlen(candidate) > WORD_LIMIT)
        return;
    size_t allowed = strlen(candidate) <= SHORT_WORD ? 1 : 2;
    bool is_abbreviation = length >= SHORT_WORD && strncmp(guess->word, candidate, length - 1) == 0;
    size_t distance = least(hs_edit_distance(guess->word, length, candidate, strlen(candidate)),
                            is_abbreviation ? allowed : WORD_LIMIT);
    if (distance <= allowed && (!guess->best || distance < guess->distance))
        *guess = (nearest_name){guess->word, candidate, distance};
}

const char *cli_nearest_command(const char *word)
{
    nearest_name guess = {.word = word};
    for (cli_command command = 0; command < COMMAND_COUNT; command++)
        if (cli_commands[command].name)
            consider(&guess, cli_commands[command].name);
    consider(&guess, "--version");
    return guess.best;
}

const char *cli_nearest_option(const char *word)
{
    nearest_name guess = {.word = word};
    for (const cli_option *option = cli_options; option->names[0]; option++)
        for (const char *const *name = option->names; *name; name++)
            if ((*name)[1] == '-')
                consider(&guess, *name);
    return guess.best;
}

bool cli_suggest_command(const char *word, const char *command)
{
    return cli_usage_error("there is no command '%s'. Did you mean `hotstack %s`?", word, command);
}
