#include "cli/arguments.h"

#include "base/error.h"
#include "cli/messages.h"
#include "cli/spelling.h"
#include "cli/values.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FOR(command) (1U << (command))
#define DUMPING (FOR(COMMAND_DUMP) | FOR(COMMAND_ANALYZE))
#define SELECTING (DUMPING | FOR(COMMAND_LIST))
#define WATCHING (FOR(COMMAND_ANALYZE) | FOR(COMMAND_TOP))
#define RECORDING FOR(COMMAND_RECORD)
#define SHOWING (DUMPING | WATCHING | RECORDING)
#define SERVING FOR(COMMAND_SERVE)
#define ANY (~0U)

static const struct {
    const char *spelling;
    cli_option option;
    bool takes_value;
    unsigned commands;
} spellings[] = {
    {"-l", OPTION_LOCKS, false, DUMPING},
    {"--locks", OPTION_LOCKS, false, DUMPING},
    {"-e", OPTION_EXTENDED, false, DUMPING},
    {"-F", OPTION_FORCE, false, SHOWING},
    {"-m", OPTION_MIXED, false, SHOWING},
    {"--mixed", OPTION_MIXED, false, SHOWING},
    {"-h", OPTION_HELP, false, ANY},
    {"-?", OPTION_HELP, false, ANY},
    {"-help", OPTION_HELP, false, ANY},
    {"--help", OPTION_HELP, false, ANY},
    {"--version", OPTION_VERSION, false, ANY},
    {"--pid", OPTION_PID, true, DUMPING},
    {"--exe", OPTION_EXECUTABLE, true, DUMPING | SERVING},
    {"--core", OPTION_CORE, true, DUMPING | SERVING},
    {"--connect", OPTION_CONNECT, true, DUMPING},
    {"--format", OPTION_FORMAT, true, SHOWING},
    {"-o", OPTION_OUTPUT, true, ANY},
    {"--virtual", OPTION_VIRTUAL, false, DUMPING},
    {"--no-fallback", OPTION_NO_FALLBACK, false, ANY & ~(SERVING | RECORDING)},
    {"--timeout", OPTION_TIMEOUT, true, ANY},
    {"--sysroot", OPTION_SYSROOT, true, DUMPING | SERVING},
    {"--group", OPTION_GROUP, false, DUMPING},
    {"--thread", OPTION_THREAD, true, SHOWING},
    {"--state", OPTION_STATE, true, SHOWING},
    {"--all", OPTION_ALL, false, SELECTING},
    {"--name", OPTION_NAME, true, SELECTING},
    {"--children-of", OPTION_CHILDREN_OF, true, SELECTING},
    {"--count", OPTION_DUMPS, true, WATCHING},
    {"--interval", OPTION_INTERVAL, true, WATCHING},
    {"--duration", OPTION_DURATION, true, RECORDING},
    {"--rate", OPTION_RATE, true, RECORDING},
    {"--wall", OPTION_WALL, false, RECORDING},
    {"--wall-clock", OPTION_WALL, false, RECORDING},
    {"--cpu", OPTION_CPU, false, RECORDING},
    {"--mode", OPTION_MODE, true, RECORDING},
    {"--agent", OPTION_AGENT, false, FOR(COMMAND_PROPERTIES)},
    {"--listen", OPTION_LISTEN, true, SERVING},
    {"--id", OPTION_ID, true, SERVING},
    {"--token-file", OPTION_TOKEN_FILE, true, DUMPING | SERVING},
    {"--cert", OPTION_CERTIFICATE, true, SERVING},
    {"--tls-cert", OPTION_CERTIFICATE, true, SERVING},
    {"--key", OPTION_KEY, true, SERVING},
    {"--tls-key", OPTION_KEY, true, SERVING},
    {"--no-tls", OPTION_NO_TLS, false, SERVING},
    {"--cacert", OPTION_AUTHORITIES, true, DUMPING},
};

static const struct {
    const char *name;
    const char *operands;
    int least, most;
} commands[] = {
    [COMMAND_DUMP] = {"a dump", "", 0, INT_MAX},
    [COMMAND_LIST] = {"list", "no operand", 0, 0},
    [COMMAND_JCMD] = {"jcmd", "<pid> <command> [args]", 2, INT_MAX},
    [COMMAND_LOAD] = {"load", "<pid> <agent> [options]; quote options that hold spaces", 2, 3},
    [COMMAND_PROPERTIES] = {"properties", "one <pid>", 1, 1},
    [COMMAND_SERVE] = {"serve", "<pid>..., or --core FILE", 0, INT_MAX},
    [COMMAND_ANALYZE] = {"analyze", "", 0, INT_MAX},
    [COMMAND_TOP] = {"top", "one <pid>", 1, 1},
    [COMMAND_RECORD] = {"record", "one <pid>", 1, 1},
    [COMMAND_HELP] = {"help", "[command]", 0, 1},
};

static bool is_number(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

pid_t cli_parse_pid(const char *text)
{
    errno = 0;
    long value = is_number(text) ? strtol(text, NULL, 10) : 0;
    return errno || value > INT_MAX ? 0 : (pid_t)value;
}

bool cli_selects_processes(const cli_arguments *arguments)
{
    const char *const *options = arguments->options;
    return options[OPTION_ALL] || options[OPTION_NAME] || options[OPTION_CHILDREN_OF];
}

static bool reject_option(const char *word)
{
    cli_guess guess = {.word = word};
    for (size_t i = 0; i < HS_COUNT(spellings); i++)
        if (spellings[i].spelling[1] == '-')
            cli_consider(&guess, spellings[i].spelling);
    return guess.best ? cli_usage_error("unknown option %s. Did you mean %s?", word, guess.best)
                      : cli_usage_error("unknown option %s", word);
}

/* COMMAND_DUMP, which has no name, for any other word. */
static cli_command command_named(const char *word)
{
    for (size_t i = COMMAND_LIST; i < HS_COUNT(commands); i++)
        if (strcmp(word, commands[i].name) == 0)
            return (cli_command)i;
    return COMMAND_DUMP;
}

static const char *nearest_command(const char *word)
{
    cli_guess guess = {.word = word};
    for (size_t i = COMMAND_LIST; i < HS_COUNT(commands); i++)
        cli_consider(&guess, commands[i].name);
    cli_consider(&guess, "--version");
    return guess.best;
}

/* A lone word may still be a host, so that is tried first. */
static bool check_spelling(cli_arguments *arguments)
{
    const char *word = arguments->command == COMMAND_DUMP && arguments->operand_count
                           ? arguments->operands[0]
                           : NULL;
    struct stat status;
    if (!word || strpbrk(word, "/.:@") || stat(word, &status) == 0 ||
        !(arguments->meant_command = nearest_command(word)))
        return true;
    bool may_be_host = arguments->operand_count == 1 && !cli_selects_processes(arguments) &&
                       !arguments->options[OPTION_PID] && !arguments->options[OPTION_CORE];
    return may_be_host || cli_suggest_command(word, arguments->meant_command);
}

static bool choose_topic(cli_arguments *arguments)
{
    const char *word = arguments->command == COMMAND_HELP && arguments->operand_count
                           ? arguments->operands[0]
                           : NULL;
    arguments->topic = word ? command_named(word) : arguments->command;
    arguments->command = COMMAND_HELP;
    if (arguments->topic != COMMAND_DUMP)
        return true;
    arguments->topic = COMMAND_HELP;
    if (!word || strcmp(word, "dump") == 0)
        return true;
    return nearest_command(word)
               ? cli_usage_error("there is no command '%s'. Did you mean `hotstack help %s`?", word,
                                 nearest_command(word))
               : cli_usage_error("there is no command '%s'", word);
}

/* Steps `*next` over the option and its value. */
static bool take_option(char ***next, cli_arguments *arguments)
{
    const char *word = *(*next)++;
    size_t length = word[1] == '-' ? strcspn(word, "=") : strlen(word);
    for (size_t i = 0; i < HS_COUNT(spellings); i++) {
        if (strncmp(word, spellings[i].spelling, length) != 0 || spellings[i].spelling[length])
            continue;
        if (!spellings[i].takes_value && word[length])
            return cli_usage_error("%s takes no value", spellings[i].spelling);
        if (spellings[i].takes_value && !word[length] && !**next)
            return cli_usage_error("%s needs a value", word);
        arguments->options[spellings[i].option] = !spellings[i].takes_value ? ""
                                                  : word[length]            ? word + length + 1
                                                                            : *(*next)++;
        return true;
    }
    /* jstack hands -J options to its own JVM, which we do not have. */
    return word[1] == 'J' || reject_option(word);
}

/* What follows a diagnostic command or an agent is theirs, even if it starts with a dash. */
static bool is_our_option(const char *word, const cli_arguments *arguments)
{
    if (word[0] != '-' || !word[1])
        return false;
    if (arguments->command == COMMAND_JCMD && arguments->operand_count >= 2)
        return strncmp(word, "--timeout", strlen("--timeout")) == 0;
    return arguments->command != COMMAND_LOAD || arguments->operand_count != 2;
}

static bool take_words(char **next, cli_arguments *arguments)
{
    for (bool options_ended = false, first = true; *next;) {
        if (!options_ended && is_our_option(*next, arguments)) {
            if (strcmp(*next, "--") == 0)
                options_ended = *next++;
            else if (!take_option(&next, arguments))
                return false;
            continue;
        }
        char *word = *next++;
        if (first)
            arguments->command = command_named(word);
        if (!first || arguments->command == COMMAND_DUMP)
            arguments->operands[arguments->operand_count++] = word;
        first = false;
    }
    return true;
}

static bool check_pid(const char *text)
{
    return !text || cli_parse_pid(text) || cli_usage_error("'%s' is not a process id", text);
}

static bool check_values(cli_arguments *arguments)
{
    const char *const *options = arguments->options;
    for (size_t i = 0; i < HS_COUNT(spellings); i++)
        if (options[spellings[i].option] && !(spellings[i].commands & FOR(arguments->command)))
            return cli_usage_error("%s does not apply to %s", spellings[i].spelling,
                                   commands[arguments->command].name);
    return cli_take_values(arguments) && check_pid(options[OPTION_PID]) &&
           check_pid(options[OPTION_CHILDREN_OF]);
}

static bool classify_operands(cli_arguments *arguments)
{
    char **operands = arguments->operands;
    struct stat status;
    if (is_number(operands[0])) {
        for (int i = 0; i < arguments->operand_count; i++)
            if (!check_pid(operands[i]))
                return false;
    } else if (arguments->operand_count == 2) {

        arguments->options[OPTION_EXECUTABLE] = operands[0];
        arguments->options[OPTION_CORE] = operands[1];
    } else if (arguments->operand_count == 1) {
        bool is_path = stat(operands[0], &status) == 0 || strchr("/.-", operands[0][0]);
        arguments->options[OPTION_CONNECT] = is_path ? NULL : operands[0];
    } else {
        return cli_usage_error("too many operands");
    }
    return true;
}

static bool choose_source(cli_arguments *arguments)
{
    const char *const *options = arguments->options;
    int sources = (arguments->operand_count > 0) + cli_selects_processes(arguments) +
                  !!options[OPTION_PID] + !!options[OPTION_CORE] + !!options[OPTION_CONNECT];
    if (options[OPTION_EXECUTABLE] && !options[OPTION_CORE])
        return cli_usage_error("--exe needs --core");
    if (sources != 1)
        return cli_usage_error(sources
                                   ? "name one source: processes, a core, a saved dump or a server"
                                   : "name a process, a core, a saved dump or a server");
    bool is_analyzing = arguments->command == COMMAND_ANALYZE;
    if (arguments->operand_count && !is_analyzing && !classify_operands(arguments))
        return false;
    return !options[OPTION_SYSROOT] || options[OPTION_CORE] ||
           (arguments->operand_count && !options[OPTION_CONNECT] &&
            (is_analyzing || !is_number(arguments->operands[0]))) ||
           cli_usage_error("--sysroot applies only to a core");
}

bool cli_parse_arguments(int argc, char **argv, cli_arguments *arguments)
{
    char **words = argv + (argc > 0);
    *arguments = (cli_arguments){.operands = words};
    bool parsed = take_words(words, arguments);
    if (parsed && (arguments->options[OPTION_HELP] || arguments->command == COMMAND_HELP))
        return choose_topic(arguments);
    if (parsed && arguments->options[OPTION_VERSION]) {
        arguments->command = COMMAND_VERSION;
        return true;
    }
    if (!parsed || !check_spelling(arguments) || !check_values(arguments))
        return false;
    if (FOR(arguments->command) & DUMPING)
        return choose_source(arguments);
    int count = arguments->operand_count;
    bool is_serving = arguments->command == COMMAND_SERVE;
    if (count < commands[arguments->command].least || count > commands[arguments->command].most ||
        (is_serving && !count == !arguments->options[OPTION_CORE]))
        return cli_usage_error("%s takes %s", commands[arguments->command].name,
                               commands[arguments->command].operands);
    for (int i = 0; i < count && (i == 0 || is_serving); i++)
        if (!check_pid(arguments->operands[i]))
            return false;
    return true;
}
