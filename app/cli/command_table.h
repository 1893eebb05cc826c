/* What the parser, the help and the completions know of each command. */
#ifndef CLI_COMMAND_TABLE_H
#define CLI_COMMAND_TABLE_H

#include <stddef.h>

/* Defaults that a command applies itself, since it matters whether the option was given. */
#define CLI_DEFAULT_INTERVAL 2 /* seconds between the dumps of a series */
#define CLI_DEFAULT_SERIES_COUNT 3
#define CLI_DEFAULT_STUCK_AFTER 10
#define CLI_PROBE_INTERVAL 1

#define CLI_QUOTED(text) #text
#define CLI_TEXT_OF(macro) CLI_QUOTED(macro)
#define CLI_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum {
#define COMMAND(id, ...) id,
#include "cli/command_rows.h"
#undef COMMAND
    COMMAND_COUNT
} cli_command;

/* Options that several commands share. A command takes a group whole. */
typedef enum {
    CLI_COMMON_OPTIONS = 1 << 0, /* every command takes these */
    CLI_DUMP_OPTIONS = 1 << 1,   /* for whole dumps, from any source */
    CLI_STACK_OPTIONS = 1 << 2,  /* how stacks are read and shown */
    CLI_ATTACH_OPTIONS = 1 << 3,
    CLI_JVM_SELECTION_OPTIONS = 1 << 4,
    CLI_CORE_OPTIONS = 1 << 5,
    CLI_TOKEN_OPTIONS = 1 << 6,
    CLI_SERIES_OPTIONS = 1 << 7, /* several dumps of one JVM */
    CLI_VALUE_OPTIONS = 1 << 8,  /* whether the application's data is shown */
    CLI_REPORT_OPTIONS = 1 << 9, /* for a report on one JVM */
    CLI_JSON_OPTIONS = 1 << 10,  /* for what is written only as text or as JSON */
    CLI_INTERVAL_OPTIONS = 1 << 11,
    CLI_FINDING_OPTIONS = 1 << 12,
    CLI_FLEET_OPTIONS = 1 << 13,
} cli_option_group;

typedef enum {
    CLI_NO_OPERANDS,
    CLI_SOURCE_OPERANDS, /* pids, files or an address; or an option in their place */
    CLI_ONE_JVM, /* a pid, a core or an address; `least_operands` is the count of those that follow
                  */
    CLI_PID_FIRST,
    CLI_PIDS_OR_CORE,    /* or a filter in their place */
    CLI_PIDS_OR_COMMAND, /* likewise */
    CLI_COMMAND_OPERAND,
    CLI_OPERAND_KIND_COUNT
} cli_operand_kind;

/* How the help and the completions present a shared option for one command. */
typedef struct {
    const char *option; /* its first name */
    const char *help;
    const char *const *choices; /* NULL for the option's own */
} cli_option_variant;

#define CLI_VARIANT_LIMIT 6

typedef struct {
    const char *name; /* NULL if no word chooses it */
    const char *synopsis;
    unsigned option_groups;
    cli_operand_kind operands;
    /* Sources are counted in their own way, and need none of these three. */
    int least_operands, most_operands;
    const char *expected_operands; /* ends the error "NAME takes ..." */
    const char *summary;           /* for its line in the overall help */
    const char *description;       /* for its own help; a dump's is the head of the overall help */
    cli_option_variant variants[CLI_VARIANT_LIMIT];
    const char *example; /* what follows the name */
} cli_command_info;

extern const cli_command_info cli_commands[COMMAND_COUNT];

/* COMMAND_DUMP, which has no name, for any other word. */
cli_command cli_command_named(const char *word);

#endif
