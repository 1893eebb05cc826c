#include "base/spelling_distance.h"

#include <ctype.h>
#include <stdbool.h>

static size_t least(size_t left, size_t right)
{
    return left < right ? left : right;
}

static bool is_same(char left, char right)
{
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

size_t hs_edit_distance(const char *from, size_t from_length, const char *to, size_t to_length)
{
    size_t rows = least(from_length, HS_WORD_LIMIT), columns = least(to_length, HS_WORD_LIMIT);
    size_t cost[HS_WORD_LIMIT + 1][HS_WORD_LIMIT + 1];
    from += from_length - rows;
    to += to_length - columns;
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t changed = cost[i - 1][j - 1] + !is_same(from[i - 1], to[j - 1]);
            cost[i][j] = least(changed, 1 + least(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && is_same(from[i - 1], to[j - 2]) &&
                is_same(from[i - 2], to[j - 1]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}
