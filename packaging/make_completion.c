/* Copies a completion script from standard input to standard output, and puts the tables of
 * commands and options in place of its marker line. The assignments suit both bash and zsh. */
#include "cli/option_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MARKER "# @TABLES@"

/* What to offer for each kind of operands: for the first one, and for the later ones. */
static const struct {
    const char *first, *later;
} operand_offers[] = {
    [CLI_NO_OPERANDS] = {"", ""},
    [CLI_SOURCE_OPERANDS] = {"@pids @files", "@pids @files"},
    [CLI_ONE_JVM] = {"@pids @files", ""},
    [CLI_PID_FIRST] = {"@pids", "@files"},
    [CLI_PIDS_OR_CORE] = {"@pids", "@pids"},
    [CLI_PIDS_OR_COMMAND] = {"@pids", "@pids"},
    [CLI_COMMAND_OPERAND] = {"@commands", ""},
};
_Static_assert(sizeof operand_offers / sizeof operand_offers[0] == CLI_OPERAND_KIND_COUNT,
               "each kind of operands has an offer");

static void print_value_offer(const cli_option *option)
{
    if (option->kind == CLI_PATH)
        printf("@files");
    else if (option->kind == CLI_PID)
        printf("@pids");
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        printf("%s%s", *choice, choice[1] ? " " : "");
}

/* `key` is the command's name, or "" for what holds unless a command has an entry of its own. */
static void print_values(const char *key, const cli_option *option)
{
    for (const char *const *name = option->names; option->value_name && *name; name++) {
        printf("    value_of[%s%s]='", key, *name);
        print_value_offer(option);
        printf("'\n");
    }
}

static void print_command(cli_command command, const char *key)
{
    const cli_command_info *info = &cli_commands[command];
    bool has_later = info->operands != CLI_PID_FIRST || info->most_operands > 1;
    printf("    first_operand_of[%s]='%s'\n", key, operand_offers[info->operands].first);
    printf("    later_operand_of[%s]='%s'\n", key,
           has_later ? operand_offers[info->operands].later : "");
    printf("    options_of[%s]='", key);
    for (const cli_option *option = cli_options; option->names[0]; option++)
        for (const char *const *name = option->names; *name; name++)
            if (cli_takes_option(command, option) && !strchr(*name, '?')) /* a shell pattern */
                printf(" %s", *name);
    printf("'\n");
    for (const cli_option *option = cli_options; option->names[0]; option++) {
        cli_option presented = cli_option_for(command, option);
        if (presented.choices != option->choices)
            print_values(key, &presented);
    }
}

static void print_tables(void)
{
    printf("    command_names='");
    for (cli_command command = 0; command < COMMAND_COUNT; command++)
        if (cli_commands[command].name)
            printf(" %s", cli_commands[command].name);
    printf("'\n");
    print_command(COMMAND_DUMP, "dump");
    for (cli_command command = 0; command < COMMAND_COUNT; command++)
        if (cli_commands[command].name)
            print_command(command, cli_commands[command].name);
    for (const cli_option *option = cli_options; option->names[0]; option++)
        print_values("", option);
}

int main(void)
{
    bool has_marker = false;
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        if (strstr(line, MARKER)) {
            print_tables();
            has_marker = true;
        } else {
            fputs(line, stdout);
        }
    }
    if (!has_marker)
        fputs("make-completion: the script has no line " MARKER "\n", stderr);
    return has_marker && fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
