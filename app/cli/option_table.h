/* What the parser, the help and the completions know of each option. */
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include "cli/command_table.h"

#include <stdbool.h>

#define CLI_OPTION_LIMIT 128
#define CLI_NAME_LIMIT 4

/* What an option's value must be, and the type of the field of cli_arguments that gets it. */
typedef enum {
    CLI_SWITCH,       /* no value; a bool */
    CLI_DUMP_FLAG,    /* no value; a bit of `flags` */
    CLI_TEXT,         /* a string */
    CLI_PATH,         /* a string, completed as a file */
    CLI_PID,          /* a string that spells a process id */
    CLI_CHOICE,       /* a string, which is one of `choices` in either case */
    CLI_NUMBER,       /* a double */
    CLI_WHOLE_NUMBER, /* a size_t; a fraction is dropped */
} cli_value_kind;

/* The headings of the help, in their order. */
typedef enum {
    CLI_OWN_SECTION, /* options that a plain dump does not take */
    CLI_TAKE_SECTION,
    CLI_SHOW_SECTION,
    CLI_SOURCE_SECTION,
    CLI_FLEET_SECTION,
    CLI_GENERAL_SECTION,
    CLI_SECTION_COUNT
} cli_help_section;

typedef struct {
    const char *names[CLI_NAME_LIMIT + 1]; /* they end in NULL; errors use the first */
    const char *value_name;                /* NULL if it takes no value */
    cli_option_group group;                /* 0 if only `owner` takes it */
    cli_command owner;
    cli_help_section section;

    cli_value_kind kind;
    size_t offset;              /* of its field in cli_arguments */
    unsigned flag;              /* of a CLI_DUMP_FLAG */
    double least, most;         /* of a number */
    const char *unit;           /* of a number; ends the error "NAME takes ..." */
    const char *const *choices; /* they end in NULL; for a CLI_TEXT they are only completed */
    const char *default_value;  /* read as though it had been given; may be NULL */

    const char *help;
} cli_option;

/* It ends with a row that has no name. */
extern const cli_option cli_options[];
/* Indexed by hs_format; it ends in NULL. */
extern const char *const cli_format_names[];

bool cli_takes_option(cli_command command, const cli_option *option);
/* The option as that command presents it. */
cli_option cli_option_for(cli_command command, const cli_option *option);

#endif
