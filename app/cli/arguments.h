/* What a command line says. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/command_table.h"
#include "hotstack.h"

typedef struct {
    cli_command command;
    cli_command help_topic;
    const char *meant_command; /* what a lone operand was meant to be, if it is no host */
    char **operands;           /* within argv, after the command's name */
    int operand_count;

    /* The rest are the options' values; option_table.c says which goes where. Each is zero if its
     * option is absent and has no default there. */
    bool wants_help, wants_version;
    const char *output_path;
    double timeout;
    double max_pause; /* in milliseconds */

    unsigned flags;     /* HS_DUMP_... */
    const char *format; /* as it was given; `view` has the format to write */
    hs_view view;
    bool shows_values, is_raw;

    const char *pid, *address;
    const char *core, *executable, *sysroot;
    bool all_jvms;
    const char *jvm_pattern, *ancestor_pid;

    size_t count;
    double interval;

    double stuck_after;
    const char *fail_on;

    const char *incident_directory, *hook;
    const char *log_path;   /* a watch's -o, which is written as it goes */
    char **watched_command; /* it ends in NULL */
    double analyze_every, time_limit, max_size;

    const char *hosts, *pods;
    size_t parallel;
    const char *namespace, *container, *context, *kubeconfig, *image;
    bool uses_sudo, all_namespaces, without_ephemeral, adds_ptrace;

    bool cpu_clock, wall_clock; /* `wall_clock` also follows from `clock_name` */
    const char *clock_name;
    double duration, rate;

    size_t depth;
    bool agent_properties, skips_keepers;

    bool without_tls;
    const char *listen, *server_id;
    const char *token_file, *certificate, *key, *authorities;
} cli_arguments;

/* Whether the JVMs are to be found among all of the host, not named one by one. */
static inline bool cli_has_jvm_filter(const cli_arguments *arguments)
{
    return arguments->all_jvms || arguments->jvm_pattern || arguments->ancestor_pid;
}

static inline bool cli_is_for_fleet(const cli_arguments *arguments)
{
    return arguments->hosts || arguments->pods;
}

/* The dumps that `analyze` takes of each process, and the seconds between them. */
static inline size_t cli_series_count(const cli_arguments *arguments)
{
    if (arguments->count)
        return arguments->count;
    return arguments->interval > 0 ? CLI_DEFAULT_SERIES_COUNT : 1;
}

static inline double cli_series_interval(const cli_arguments *arguments)
{
    return arguments->interval > 0 ? arguments->interval : CLI_DEFAULT_INTERVAL;
}

static inline double cli_stuck_after(const cli_arguments *arguments)
{
    return arguments->stuck_after > 0 ? arguments->stuck_after : CLI_DEFAULT_STUCK_AFTER;
}

#endif
