#include "cli/spelling.h"

#include "cli/messages.h"

#include <ctype.h>
#include <string.h>

#define WORD_LIMIT 24
#define SHORT_WORD 4 /* in these, only one slip is likely */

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

void cli_consider(cli_guess *guess, const char *candidate)
{
    size_t length = strlen(guess->word);
    if (length > WORD_LIMIT || strlen(candidate) > WORD_LIMIT)
        return;
    size_t allowed = strlen(candidate) <= SHORT_WORD ? 1 : 2;
    bool is_abbreviation = length >= SHORT_WORD && strncmp(guess->word, candidate, length - 1) == 0;
    size_t distance =
        least(edit_distance(guess->word, candidate), is_abbreviation ? allowed : WORD_LIMIT);
    if (distance <= allowed && (!guess->best || distance < guess->distance))
        *guess = (cli_guess){guess->word, candidate, distance};
}

bool cli_suggest_command(const char *word, const char *command)
{
    return cli_usage_error("there is no command '%s'. Did you mean `hotstack %s`?", word, command);
}
