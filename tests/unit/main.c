/* usage: unit-tests [GROUP] */
#include "unit.h"

#include <stdio.h>
#include <string.h>

#define SEED 0x5eed

static uint64_t random_state;
static unit_group *groups;

uint32_t random_below(uint32_t limit)
{
    random_state = random_state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(random_state >> 33) % limit;
}

void mutate(void *data, size_t size)
{
    static const uint8_t edges[] = {0, 0xff, 0x80, 0x7f, '\n', '"', '\\'};
    for (uint32_t changes = 1 + random_below(6); changes > 0; changes--)
        ((uint8_t *)data)[random_below((uint32_t)size)] =
            random_below(2) ? edges[random_below(sizeof edges)] : (uint8_t)random_below(256);
}

void register_group(unit_group *group)
{
    unit_group **place = &groups;
    while (*place && strcmp((*place)->name, group->name) < 0)
        place = &(*place)->next;
    group->next = *place;
    *place = group;
}

int main(int argc, char **argv)
{
    int groups_run = 0, failures = 0;
    for (const unit_group *group = groups; group; group = group->next) {
        if (argc > 1 && strcmp(argv[1], group->name) != 0)
            continue;
        /* A group draws the same numbers whichever others run before it. */
        random_state = SEED;
        failures += group->run();
        groups_run++;
    }
    if (groups_run == 0)
        fputs("unit-tests: there is no such group\n", stderr);
    return groups_run == 0 || failures != 0;
}
