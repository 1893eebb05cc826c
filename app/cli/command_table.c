#include "cli/command_table.h"

#include <limits.h>
#include <string.h>

const cli_command_info cli_commands[COMMAND_COUNT] = {
#define COMMAND(id, function, ...) [id] = {__VA_ARGS__},
#include "cli/command_rows.h"
#undef COMMAND
};

cli_command cli_command_named(const char *word)
{
    for (cli_command command = 0; command < COMMAND_COUNT; command++)
        if (cli_commands[command].name && strcmp(word, cli_commands[command].name) == 0)
            return command;
    return COMMAND_DUMP;
}
