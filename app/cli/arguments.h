/* The command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "hotstack.h"

enum { EXIT_COMPLETE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_PARTIAL = 3 };

typedef enum {
    COMMAND_DUMP,
    COMMAND_LIST,
    COMMAND_JCMD,
    COMMAND_LOAD,
    COMMAND_PROPERTIES,
    COMMAND_SERVE,
    COMMAND_ANALYZE,
    COMMAND_TOP,
    COMMAND_RECORD,
    COMMAND_HELP,
    COMMAND_VERSION,
} cli_command;

typedef enum {
    OPTION_LOCKS,
    OPTION_EXTENDED,
    OPTION_FORCE,
    OPTION_MIXED,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_PID,
    OPTION_EXECUTABLE,
    OPTION_CORE,
    OPTION_CONNECT,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_VIRTUAL,
    OPTION_NO_FALLBACK,
    OPTION_TIMEOUT,
    OPTION_SYSROOT,
    OPTION_GROUP,
    OPTION_THREAD,
    OPTION_STATE,
    OPTION_ALL,
    OPTION_NAME,
    OPTION_CHILDREN_OF,
    OPTION_AGENT,
    OPTION_LISTEN,
    OPTION_ID,
    OPTION_TOKEN_FILE,
    OPTION_CERTIFICATE,
    OPTION_KEY,
    OPTION_NO_TLS,
    OPTION_AUTHORITIES,
    OPTION_DUMPS,
    OPTION_INTERVAL,
    OPTION_DURATION,
    OPTION_RATE,
    OPTION_WALL,
    OPTION_CPU,
    OPTION_MODE,
    OPTION_COUNT
} cli_option;

typedef struct {
    cli_command command;
    cli_command topic;                 /* of help; COMMAND_HELP for all */
    const char *meant_command;         /* what a lone operand was meant to be, if it is no host */
    const char *options[OPTION_COUNT]; /* NULL if absent; "" for one that takes no value */
    char **operands;                   /* within argv, after the subcommand */
    int operand_count;
    double timeout, interval, duration, rate, count; /* each 0 if absent */
    bool wall_clock;
    hs_view view;
    unsigned flags; /* HS_DUMP_... */
} cli_arguments;

/* Reorders argv. Returns false after reporting a usage error. */
bool cli_parse_arguments(int argc, char **argv, cli_arguments *arguments);
/* The process id that `text` spells, or 0. */
pid_t cli_parse_pid(const char *text);
bool cli_selects_processes(const cli_arguments *arguments);

#endif
