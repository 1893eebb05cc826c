#include "cli/values.h"

#include "base/text.h"
#include "cli/messages.h"

#include <stdlib.h>
#include <string.h>

static bool take_number(const char *text, const char *option, double least, double most,
                        double *value)
{
    char *end = "";
    *value = text ? strtod(text, &end) : 0;
    return !text || (!*end && *value >= least && *value <= most) ||
           cli_usage_error("%s, from %g to %.0f", option, least, most);
}

/* The place of the first `length` letters of `word` among `words`, which end in NULL; or -1. */
static int place_of(const char *word, size_t length, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strlen(words[i]) == length && strncasecmp(word, words[i], length) == 0)
            return i;
    return -1;
}

static bool check_states(const char *list)
{
    static const char *const states[] = {"NEW",           "RUNNABLE",   "BLOCKED", "WAITING",
                                         "TIMED_WAITING", "TERMINATED", NULL};
    for (const char *rest = list; rest; rest = strchr(rest, ',') ? strchr(rest, ',') + 1 : NULL)
        if (place_of(rest, strcspn(rest, ","), states) < 0)
            return cli_usage_error("--state takes RUNNABLE, BLOCKED, WAITING or TIMED_WAITING, "
                                   "with commas between; not '%s'",
                                   list);
    return true;
}

static const char *format_by_ending(const char *path)
{
    return path && hs_ends_with(path, ".html")   ? "html"
           : path && hs_ends_with(path, ".json") ? "json"
                                                 : "text";
}

static bool take_view(cli_arguments *arguments)
{
    static const char *const formats[] = {[HS_FORMAT_TEXT] = "text",
                                          [HS_FORMAT_JSON] = "json",
                                          [HS_FORMAT_COLLAPSED] = "collapsed",
                                          [HS_FORMAT_HTML] = "html",
                                          NULL};
    const char *const *options = arguments->options;
    bool is_recording = arguments->command == COMMAND_RECORD;
    const char *name =
        options[OPTION_FORMAT] ? options[OPTION_FORMAT] : format_by_ending(options[OPTION_OUTPUT]);
    int format = place_of(name, strlen(name), formats);
    if (format < 0)
        return cli_usage_error("--format takes text, json, collapsed or html, not '%s'", name);
    if (is_recording && format == HS_FORMAT_JSON)
        return cli_usage_error("record writes --format collapsed or html");
    arguments->view = (hs_view){(hs_format)format, options[OPTION_THREAD], options[OPTION_STATE],
                                .group = options[OPTION_GROUP]};
    return check_states(options[OPTION_STATE]);
}

static bool take_clock(cli_arguments *arguments)
{
    const char *const *options = arguments->options;
    const char *mode = options[OPTION_MODE]   ? options[OPTION_MODE]
                       : options[OPTION_WALL] ? "wall"
                                              : "cpu";
    arguments->wall_clock = strcmp(mode, "wall") == 0;
    return (arguments->wall_clock ? !options[OPTION_CPU]
                                  : strcmp(mode, "cpu") == 0 && !options[OPTION_WALL]) ||
           cli_usage_error("a recording is either --cpu or --wall");
}

bool cli_take_values(cli_arguments *arguments)
{
    const char *const *options = arguments->options;
    arguments->flags = (options[OPTION_LOCKS] ? HS_DUMP_LOCKS : 0U) |
                       (options[OPTION_EXTENDED] ? HS_DUMP_EXTENDED : 0U) |
                       (options[OPTION_FORCE] ? HS_DUMP_FORCE : 0U) |
                       (options[OPTION_MIXED] ? HS_DUMP_MIXED : 0U) |
                       (options[OPTION_VIRTUAL] ? HS_DUMP_VIRTUAL : 0U) |
                       (options[OPTION_NO_FALLBACK] ? HS_DUMP_NO_FALLBACK : 0U);
    return take_number(options[OPTION_TIMEOUT], "--timeout takes a number of seconds", 0.001, 1e6,
                       &arguments->timeout) &&
           take_number(options[OPTION_INTERVAL], "--interval takes a number of seconds", 0.01, 1e5,
                       &arguments->interval) &&
           take_number(options[OPTION_DURATION], "--duration takes a number of seconds", 0.01, 1e6,
                       &arguments->duration) &&
           take_number(options[OPTION_RATE], "--rate takes samples a second", 0.01, 1000,
                       &arguments->rate) &&
           take_number(options[OPTION_DUMPS], "--count takes a number of dumps", 1, 1000,
                       &arguments->count) &&
           take_view(arguments) && take_clock(arguments);
}
