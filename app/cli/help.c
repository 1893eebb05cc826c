#include "cli/help.h"

#include "base/buffer.h"
#include "cli/option_table.h"

#define NAMES_WIDTH 23 /* of the column of an option's names and value */
#define SYNOPSIS_WIDTH                                                                             \
    34                 /* of a command's name and operands, in line with a dump's description      \
                        */
#define LABEL_WIDTH 11 /* of a command's name before the list of its own options */
#define LINE_WIDTH 80

static const char *const headings[] = {
    [CLI_OWN_SECTION] = "Options",
    [CLI_TAKE_SECTION] = "What to take",
    [CLI_SHOW_SECTION] = "What to show",
    [CLI_SOURCE_SECTION] = "Which JVM",
    [CLI_FLEET_SECTION] = "Other hosts, and pods",
    [CLI_GENERAL_SECTION] = "General",
};
_Static_assert(HS_COUNT(headings) == CLI_SECTION_COUNT, "each section has a heading");

static void print_option(cli_output *output, const cli_option *option)
{
    HS_AUTO_BUFFER hs_buffer names = {0};
    for (const char *const *name = option->names; *name; name++)
        hs_buffer_format(&names, "%s%s", *name, name[1] ? ", " : "");
    if (option->value_name)
        hs_buffer_format(&names, " %s", option->value_name);
    cli_print(output, "  %-*s  %s", NAMES_WIDTH, hs_buffer_text(&names), option->help);
    if (option->default_value)
        cli_print(output, " (default: %s)", option->default_value);
    cli_print(output, "\n");
}

static void print_options(cli_output *output, cli_command command)
{
    for (cli_help_section section = 0; section < CLI_SECTION_COUNT; section++) {
        size_t printed = 0;
        for (const cli_option *option = cli_options; option->names[0]; option++) {
            if (option->section != section || !cli_takes_option(command, option))
                continue;
            if (printed++ == 0)
                cli_print(output, "\n%s:\n", headings[section]);
            cli_option presented = cli_option_for(command, option);
            print_option(output, &presented);
        }
    }
}

/* Only the names of those that the command takes and a dump does not. */
static void print_further_options(cli_output *output, cli_command command)
{
    size_t column = 0;
    for (const cli_option *option = cli_options; option->names[0]; option++) {
        if (!cli_takes_option(command, option) || cli_takes_option(COMMAND_DUMP, option))
            continue;
        HS_AUTO_BUFFER hs_buffer entry = {0};
        hs_buffer_format(&entry, "  %s", option->names[0]);
        if (option->value_name)
            hs_buffer_format(&entry, " %s", option->value_name);
        if (column == 0)
            cli_print(output, "  %-*s", LABEL_WIDTH, cli_commands[command].name);
        else if (column + entry.length > LINE_WIDTH)
            cli_print(output, "\n  %-*s", LABEL_WIDTH, "");
        if (column == 0 || column + entry.length > LINE_WIDTH)
            column = 2 + LABEL_WIDTH;
        cli_print(output, "%s", hs_buffer_text(&entry));
        column += entry.length;
    }
    if (column)
        cli_print(output, "\n");
}

void cli_print_overall_help(cli_output *output)
{
    cli_print(output, "Usage:\n%s\n\n", cli_commands[COMMAND_DUMP].description);
    for (const cli_command_info *info = cli_commands; info < cli_commands + COMMAND_COUNT; info++)
        if (info->name)
            cli_print(output, "  hotstack %s %-*s %s\n", info->name,
                      SYNOPSIS_WIDTH - 1 - (int)strlen(info->name), info->synopsis, info->summary);
    print_options(output, COMMAND_DUMP);
    cli_print(output, "\nFurther options of the commands:\n");
    for (cli_command command = 0; command < COMMAND_COUNT; command++)
        if (cli_commands[command].name)
            print_further_options(output, command);
    cli_print(output, "\nExit status: 0 complete, 1 no dump or a failed command, 2 usage, "
                      "3 a partial dump,\n4 a finding, with --fail-on.\n");
}

void cli_print_command_help(cli_output *output, cli_command command)
{
    const cli_command_info *info = &cli_commands[command];
    cli_print(output, "Usage: hotstack %s [options]%s%s\n\n%s\n", info->name,
              *info->synopsis ? " " : "", info->synopsis, info->description);
    print_options(output, command);
    cli_print(output, "\nExample:\n  hotstack %s %s\n", info->name, info->example);
}
