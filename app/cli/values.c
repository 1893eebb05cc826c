#include "cli/values.h"

#include "base/text.h"
#include "cli/messages.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool cli_is_digits(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

pid_t cli_parse_pid(const char *text)
{
    errno = 0;
    long value = cli_is_digits(text) ? strtol(text, NULL, 10) : 0;
    return errno || value > INT_MAX ? 0 : (pid_t)value;
}

bool cli_check_pid(const char *text)
{
    return cli_parse_pid(text) || cli_usage_error("'%s' is not a process id", text);
}

static void *field_of(const cli_option *option, cli_arguments *arguments)
{
    return (char *)arguments + option->offset;
}

/* What was given, or else the default; or NULL. */
static const char *value_of(const cli_option *option, const cli_given_options *given,
                            cli_command command)
{
    const char *value = given->values[option - cli_options];
    return value || !cli_takes_option(command, option) ? value : option->default_value;
}

void cli_store_values(const cli_given_options *given, cli_arguments *arguments)
{
    for (const cli_option *option = cli_options; option->names[0]; option++) {
        const char *value = value_of(option, given, arguments->command);
        if (!value)
            continue;
        void *field = field_of(option, arguments);
        switch (option->kind) {
        case CLI_SWITCH:
            *(bool *)field = true;
            break;
        case CLI_DUMP_FLAG:
            *(unsigned *)field |= option->flag;
            break;
        case CLI_TEXT:
        case CLI_PATH:
        case CLI_PID:
        case CLI_CHOICE:
            *(const char **)field = value;
            break;
        case CLI_NUMBER:
        case CLI_WHOLE_NUMBER:
            break;
        }
    }
}

static bool convert_number(const cli_option *option, const char *text, void *field)
{
    char *end;
    double number = strtod(text, &end);
    bool is_in_range = number >= option->least && number <= option->most; /* NaN is not */
    if (*end || !is_in_range)
        return cli_usage_error("%s takes %s, from %g to %.0f", option->names[0], option->unit,
                               option->least, option->most);
    if (option->kind == CLI_WHOLE_NUMBER)
        *(size_t *)field = (size_t)number;
    else
        *(double *)field = number;
    return true;
}

/* The index of the first `length` letters of `word` among `words`, which end in NULL; or -1. */
static int index_of(const char *word, size_t length, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strlen(words[i]) == length && strncasecmp(word, words[i], length) == 0)
            return i;
    return -1;
}

static bool check_choice(const cli_option *option, const char *text)
{
    if (index_of(text, strlen(text), option->choices) >= 0)
        return true;
    HS_AUTO_BUFFER hs_buffer list = {0};
    hs_buffer_add_string(&list, option->choices[0]);
    for (const char *const *choice = option->choices + 1; *choice; choice++)
        hs_buffer_format(&list, "%s%s", choice[1] ? ", " : " or ", *choice);
    return cli_usage_error("%s takes %s, not '%s'", option->names[0], hs_buffer_text(&list), text);
}

static bool convert_value(const cli_option *option, const char *text, cli_arguments *arguments)
{
    switch (option->kind) {
    case CLI_NUMBER:
    case CLI_WHOLE_NUMBER:
        return convert_number(option, text, field_of(option, arguments));
    case CLI_CHOICE:
        return check_choice(option, text);
    case CLI_PID:
        return cli_check_pid(text);
    case CLI_SWITCH:
    case CLI_DUMP_FLAG:
    case CLI_TEXT:
    case CLI_PATH:
        break;
    }
    return true;
}

static bool convert_kind(cli_value_kind kind, const cli_given_options *given,
                         cli_arguments *arguments)
{
    for (const cli_option *option = cli_options; option->names[0]; option++) {
        const char *value = value_of(option, given, arguments->command);
        if (value && option->kind == kind && !convert_value(option, value, arguments))
            return false;
    }
    return true;
}

static bool check_options_apply(const cli_given_options *given, cli_command command)
{
    const char *name = cli_commands[command].name;
    for (const cli_option *option = cli_options; option->names[0]; option++)
        if (given->values[option - cli_options] && !cli_takes_option(command, option))
            return cli_usage_error("%s does not apply to %s", option->names[0],
                                   name ? name : "a dump");
    return true;
}

static hs_format format_by_ending(const char *path)
{
    if (path && hs_ends_with(path, ".html"))
        return HS_FORMAT_HTML;
    if (path && hs_ends_with(path, ".json"))
        return HS_FORMAT_JSON;
    return HS_FORMAT_TEXT;
}

static bool choose_format(cli_arguments *arguments)
{
    const char *name = arguments->is_raw ? "json" : arguments->format;
    arguments->view.format = name ? (hs_format)index_of(name, strlen(name), cli_format_names)
                                  : format_by_ending(arguments->output_path);
    if (arguments->command == COMMAND_RECORD && arguments->view.format == HS_FORMAT_JSON)
        return cli_usage_error("record writes --format collapsed or html");
    const cli_command_info *command = &cli_commands[arguments->command];
    if (!(command->option_groups & CLI_JSON_OPTIONS) || arguments->view.format <= HS_FORMAT_JSON)
        return true;
    arguments->view.format = HS_FORMAT_TEXT;
    if (name)
        return cli_usage_error("%s writes --format text or json", command->name);
    return true;
}

/* Any java.lang.Thread.State is taken, though the help names only those of live threads. */
static bool check_states(const char *list)
{
    static const char *const states[] = {"NEW",           "RUNNABLE",   "BLOCKED", "WAITING",
                                         "TIMED_WAITING", "TERMINATED", NULL};
    for (const char *rest = list; rest; rest = strchr(rest, ',') ? strchr(rest, ',') + 1 : NULL)
        if (index_of(rest, strcspn(rest, ","), states) < 0)
            return cli_usage_error("--state takes RUNNABLE, BLOCKED, WAITING or TIMED_WAITING, "
                                   "with commas between; not '%s'",
                                   list);
    return true;
}

static bool choose_clock(cli_arguments *arguments)
{
    const char *name = arguments->clock_name;
    bool names_cpu = name && hs_equal(name, "cpu"), names_wall = name && hs_equal(name, "wall");
    arguments->cpu_clock |= names_cpu;
    arguments->wall_clock |= names_wall;
    if ((name && !names_cpu && !names_wall) || (arguments->cpu_clock && arguments->wall_clock))
        return cli_usage_error("a recording is either --cpu or --wall");
    return true;
}

static bool check_pause_limit(const cli_arguments *arguments)
{
    cli_command command = arguments->command;
    bool asks = command == COMMAND_JCMD || command == COMMAND_LOAD;
    if (arguments->max_pause <= 0 || (!asks && !(arguments->flags & HS_DUMP_NO_FALLBACK)))
        return true;
    return cli_usage_error("--max-pause cannot bound %s: a JVM that is asked pauses itself for as "
                           "long as it needs",
                           asks ? cli_commands[command].name : "--no-fallback");
}

bool cli_convert_values(const cli_given_options *given, cli_arguments *arguments)
{
    return check_options_apply(given, arguments->command) &&
           convert_kind(CLI_NUMBER, given, arguments) &&
           convert_kind(CLI_WHOLE_NUMBER, given, arguments) &&
           convert_kind(CLI_CHOICE, given, arguments) && choose_format(arguments) &&
           check_states(arguments->view.state) && choose_clock(arguments) &&
           check_pause_limit(arguments) && convert_kind(CLI_PID, given, arguments);
}
