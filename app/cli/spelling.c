#include "cli/spelling.h"

#include "cli/messages.h"
#include "cli/option_table.h"

#include <ctype.h>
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

/* The count of letters to add, drop, change or swap with the next. */
static size_t edit_distance(const char *from, const char *to)
{
    size_t rows = strlen(from), columns = strlen(to), cost[WORD_LIMIT + 1][WORD_LIMIT + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t changed =
                cost[i - 1][j - 1] + (tolower((unsigned char)from[i - 1]) != to[j - 1]);
            cost[i][j] = least(changed, 1 + least(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

/* Takes the candidate if it is close enough to be a slip, and closer than those before. */
static void consider(nearest_name *guess, const char *candidate)
{
    size_t length = strlen(guess->word);
    if (length > WORD_LIMIT || strlen(candidate) > WORD_LIMIT)
        return;
    size_t allowed = strlen(candidate) <= SHORT_WORD ? 1 : 2;
    bool is_abbreviation = length >= SHORT_WORD && strncmp(guess->word, candidate, length - 1) == 0;
    size_t distance =
        least(edit_distance(guess->word, candidate), is_abbreviation ? allowed : WORD_LIMIT);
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
