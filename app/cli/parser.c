#include "cli/parser.h"

#include "base/text.h"
#include "cli/messages.h"
#include "cli/operands.h"
#include "cli/spelling.h"
#include "cli/values.h"

#include <string.h>
#include <sys/stat.h>

/* The option that the first `length` letters of `word` name, or NULL. */
static const cli_option *find_option(const char *word, size_t length)
{
    for (const cli_option *option = cli_options; option->names[0]; option++)
        for (const char *const *name = option->names; *name; name++)
            if (strncmp(word, *name, length) == 0 && !(*name)[length])
                return option;
    return NULL;
}

static bool reject_option(const char *word)
{
    const char *meant = cli_nearest_option(word);
    return meant ? cli_usage_error("unknown option %s. Did you mean %s?", word, meant)
                 : cli_usage_error("unknown option %s", word);
}

/* Steps `*next` over the option and its value. */
static bool read_option(char ***next, cli_given_options *given)
{
    const char *word = *(*next)++;
    size_t length = word[1] == '-' || word[2] == '=' ? strcspn(word, "=") : strlen(word);
    const cli_option *option = find_option(word, length);
    if (!option) /* jstack hands -J options to its own JVM, which we do not have */
        return word[1] == 'J' || reject_option(word);
    const char **value = &given->values[option - cli_options];
    bool has_equals_sign = word[length];
    if (!option->value_name && has_equals_sign)
        return cli_usage_error("%.*s takes no value", (int)length, word);
    if (!option->value_name)
        *value = "";
    else if (has_equals_sign)
        *value = word + length + 1;
    else if (**next)
        *value = *(*next)++;
    else
        return cli_usage_error("%s needs a value", word);
    return true;
}

/* What follows a diagnostic command or an agent is theirs, even if it starts with a dash. */
static bool is_our_option(const char *word, const cli_arguments *arguments)
{
    if (word[0] != '-' || !word[1])
        return false;
    if (arguments->command == COMMAND_JCMD && arguments->operand_count >= 2)
        return hs_after(word, "--timeout");
    return arguments->command != COMMAND_LOAD || arguments->operand_count != 2;
}

/* To kubectl's users, -l is followed by a selector. */
static bool is_kubectl_selector(char *const *next)
{
    return hs_equal(next[0], "-l") && next[1] && *next[1] != '-' && strpbrk(next[1], "=(!");
}

/* Sorts the words into the command, its operands and the options. */
static bool read_words(char **next, bool is_plugin, cli_arguments *arguments,
                       cli_given_options *given)
{
    for (bool options_ended = false, first = true; *next;) {
        if (!options_ended && is_our_option(*next, arguments)) {
            if (hs_equal(*next, "--") && arguments->command == COMMAND_WATCH) {
                arguments->watched_command = next + 1;
                break;
            }
            if (is_plugin && is_kubectl_selector(next))
                next++;
            else if (hs_equal(*next, "--"))
                options_ended = *next++;
            else if (!read_option(&next, given))
                return false;
            continue;
        }
        char *word = *next++;
        if (first)
            arguments->command = cli_command_named(word);
        if (!first || arguments->command == COMMAND_DUMP)
            arguments->operands[arguments->operand_count++] = word;
        first = false;
    }
    return true;
}

/* A lone word may still be a host, so that is tried first; `meant_command` is kept for then. */
static bool catch_misspelt_command(cli_arguments *arguments)
{
    if (arguments->command != COMMAND_DUMP || !arguments->operand_count)
        return true;
    const char *word = arguments->operands[0];
    struct stat status;
    if (strpbrk(word, "/.:@") || stat(word, &status) == 0)
        return true;
    arguments->meant_command = cli_nearest_command(word);
    bool may_be_host = arguments->operand_count == 1 && !cli_has_jvm_filter(arguments) &&
                       !arguments->pid && !arguments->core && !cli_is_for_fleet(arguments);
    return !arguments->meant_command || may_be_host ||
           cli_suggest_command(word, arguments->meant_command);
}

/* Turns both `help COMMAND` and `COMMAND --help` into the help command with that topic. */
static bool switch_to_help(cli_arguments *arguments)
{
    const char *word = arguments->command == COMMAND_HELP && arguments->operand_count
                           ? arguments->operands[0]
                           : NULL;
    arguments->help_topic = word ? cli_command_named(word) : arguments->command;
    arguments->command = COMMAND_HELP;
    if (!word || arguments->help_topic != COMMAND_DUMP || hs_equal(word, "dump"))
        return true;
    const char *meant = cli_nearest_command(word);
    return meant ? cli_usage_error("there is no command '%s'. Did you mean `hotstack help %s`?",
                                   word, meant)
                 : cli_usage_error("there is no command '%s'", word);
}

/* `kubectl hotstack analyze deploy/shop` */
static bool take_pods_from_operand(cli_arguments *arguments)
{
    if (!(cli_commands[arguments->command].option_groups & CLI_FLEET_OPTIONS))
        return cli_usage_error("kubectl hotstack takes a dump, or runs list, info or analyze");
    if (!arguments->pods && arguments->operand_count) {
        arguments->pods = *arguments->operands++;
        arguments->operand_count--;
    }
    return arguments->pods || cli_usage_error("name pods: app=shop, deploy/shop, or a pod's name");
}

bool cli_parse_arguments(int argc, char **argv, cli_arguments *arguments)
{
    char **words = argv + (argc > 0);
    cli_given_options given = {0};
    *arguments = (cli_arguments){.command = COMMAND_DUMP, .operands = words};
    bool is_plugin = argc > 0 && hs_equal(hs_base_name(argv[0]), "kubectl-hotstack");
    if (!read_words(words, is_plugin, arguments, &given))
        return false;
    cli_store_values(&given, arguments);
    if (arguments->wants_help || arguments->command == COMMAND_HELP)
        return switch_to_help(arguments);
    if (arguments->wants_version) {
        arguments->command = COMMAND_VERSION;
        return true;
    }
    return (!is_plugin || take_pods_from_operand(arguments)) && catch_misspelt_command(arguments) &&
           cli_convert_values(&given, arguments) && cli_resolve_operands(arguments);
}
