/* The table of commands, in the order of the help. A row is
 *
 *     COMMAND(id, function, the fields of a cli_command_info...)
 *
 * and whoever includes this file defines COMMAND to pick the columns that it needs. Only
 * app/commands and app/main.c pick the function, so the parser, the help and the generator of the
 * completions link without the commands. A new command also needs an entry in the manual page. */

// clang-format off
#define TEXT_OR_JSON \
    {"--format", .help = "text or json (default: text, or as -o ends)", .choices = CLI_WORDS("text", "json")}
#define REPORT_VARIANTS TEXT_OR_JSON, {"--connect", .help = "a debug server"}

COMMAND(COMMAND_DUMP, cli_dump,
    .operands = CLI_SOURCE_OPERANDS,
    .option_groups = CLI_DUMP_OPTIONS | CLI_STACK_OPTIONS | CLI_ATTACH_OPTIONS |
                     CLI_JVM_SELECTION_OPTIONS | CLI_CORE_OPTIONS | CLI_TOKEN_OPTIONS |
                     CLI_VALUE_OPTIONS | CLI_FLEET_OPTIONS,
    .description =
        "  hotstack [-l] [-e] <pid>...                 ask the JVM; if it cannot answer, read it\n"
        "  hotstack -F [-m] [-l] <pid>                 read it from outside, without asking\n"
        "  hotstack [-m] [-l] <executable> <core>      read a core file; also --core <core>\n"
        "  hotstack [-m] [-l] [server_id@]host[:port]  ask a debug server, or hotstack serve\n"
        "  hotstack <file | ->                         convert a saved dump, with --format")

COMMAND(COMMAND_ANALYZE, cli_analyze,
    .name = "analyze",
    .synopsis = "<pid | core | file | folder | ->...",
    .operands = CLI_SOURCE_OPERANDS,
    .option_groups = CLI_DUMP_OPTIONS | CLI_STACK_OPTIONS | CLI_ATTACH_OPTIONS |
                     CLI_JVM_SELECTION_OPTIONS | CLI_CORE_OPTIONS | CLI_TOKEN_OPTIONS |
                     CLI_SERIES_OPTIONS | CLI_VALUE_OPTIONS | CLI_FINDING_OPTIONS | CLI_FLEET_OPTIONS,
    .summary = "say why it is stuck",
    .description =
        "Names the cause of a stuck JVM: a lock, a pool, a peer, a pipe, the heap, a loop.\n"
        "\"No findings\" is said only of a JVM that was read whole.",
    .variants = {{"--count", .help = "how many dumps to take of a pid (default: 1; "
                                     CLI_TEXT_OF(CLI_DEFAULT_SERIES_COUNT) " with --interval)"},
                 {"--values", .help = "show the application's data: SQL, patterns and their input"}},
    .example = "--count 3 --interval 5 4242")

COMMAND(COMMAND_WATCH, cli_watch,
    .name = "watch",
    .synopsis = "--dir DIR <pid>... | -- CMD",
    .operands = CLI_PIDS_OR_COMMAND,
    .expected_operands = "--dir DIR, and then <pid>..., --name, --all or -- COMMAND",
    .option_groups = CLI_ATTACH_OPTIONS | CLI_JVM_SELECTION_OPTIONS | CLI_JSON_OPTIONS |
                     CLI_VALUE_OPTIONS | CLI_INTERVAL_OPTIONS | CLI_FINDING_OPTIONS,
    .summary = "keep a report of each trouble as it comes",
    .description =
        "Probes JVMs without pausing them, and analyzes one when something suggests trouble. Each new\n"
        "finding gives a folder in DIR. SIGUSR1 captures now. With a command, it watches all JVMs\n"
        "below that, and --fail-on or --time-limit ends it.",
    .variants = {{"--format", .help = "text, to standard error; or json, to standard output",
                  .choices = CLI_WORDS("text", "json")},
                 {"-o", .help = "append the events to FILE"},
                 {"--interval", .help = "the time between probes (default: " CLI_TEXT_OF(CLI_PROBE_INTERVAL) ")"},
                 {"--fail-on", .help = "warning or critical: on such a finding, exit with 4"},
                 {"--values", .help = "keep the application's data: SQL, patterns and their input"}},
    .example = "--dir incidents --exec ./page-me 4242")

COMMAND(COMMAND_TOP, cli_top,
    .name = "top",
    .synopsis = "<pid>",
    .operands = CLI_PID_FIRST, .least_operands = 1, .most_operands = 1,
    .expected_operands = "one <pid>",
    .option_groups = CLI_STACK_OPTIONS | CLI_ATTACH_OPTIONS | CLI_SERIES_OPTIONS,
    .summary = "the busiest threads, with their stacks",
    .description =
        "Shows the threads that use the most CPU, with their stacks. On a terminal it refreshes.",
    .variants = {{"--count", .help = "how many times (default: until Ctrl-C or q; once into a pipe)"}},
    .example = "--state RUNNABLE --interval 1 4242")

COMMAND(COMMAND_RECORD, cli_record,
    .name = "record",
    .synopsis = "<pid>",
    .operands = CLI_PID_FIRST, .least_operands = 1, .most_operands = 1,
    .expected_operands = "one <pid>",
    .option_groups = CLI_STACK_OPTIONS,
    .summary = "sample stacks over time",
    .description = "Samples stacks from outside, and writes them collapsed or as a flame graph.",
    .variants = {{"--format", .help = "collapsed or html (default: collapsed; html for -o *.html)",
                  .choices = CLI_WORDS("collapsed", "html")}},
    .example = "--duration 30 -o flames.html 4242")

COMMAND(COMMAND_INFO, cli_info,
    .name = "info",
    .synopsis = "<pid | core>",
    .operands = CLI_ONE_JVM,
    .expected_operands = "one <pid>, core or debug server",
    .option_groups = CLI_REPORT_OPTIONS | CLI_JSON_OPTIONS | CLI_CORE_OPTIONS | CLI_VALUE_OPTIONS |
                     CLI_JVM_SELECTION_OPTIONS | CLI_FLEET_OPTIONS,
    .summary = "vital signs, flags and properties",
    .description =
        "Shows memory, collections, threads and the cgroup against their limits; then the flags and\n"
        "the system properties. It does not stop the JVM.",
    .variants = {REPORT_VARIANTS, {"--values", .help = "do not mask what looks like a secret"}},
    .example = "4242")

COMMAND(COMMAND_HISTO, cli_histo,
    .name = "histo",
    .synopsis = "<pid | core>",
    .operands = CLI_ONE_JVM,
    .expected_operands = "one <pid>, core or debug server",
    .option_groups = CLI_REPORT_OPTIONS | CLI_JSON_OPTIONS | CLI_CORE_OPTIONS,
    .summary = "what fills the heap, and what keeps it",
    .description =
        "Counts the objects of each class, and names the static fields and threads that keep most of\n"
        "them. The JVM runs on meanwhile.",
    .variants = {REPORT_VARIANTS},
    .example = "4242")

COMMAND(COMMAND_INSPECT, cli_inspect,
    .name = "inspect",
    .synopsis = "<pid | core> <what>",
    .operands = CLI_ONE_JVM, .least_operands = 1,
    .expected_operands = "one <pid>, core or debug server; then a.Class, a.Class.FIELD.field[3] or 0xADDRESS",
    .option_groups = CLI_REPORT_OPTIONS | CLI_JSON_OPTIONS | CLI_CORE_OPTIONS,
    .summary = "a class's statics, or an object",
    .description =
        "Shows the static fields of a.Class, the value at a.Class.FIELD.field[3][\"key\"], or the\n"
        "object at a 0xADDRESS of a dump.",
    .variants = {REPORT_VARIANTS},
    .example = "--depth 3 4242 shop.Cache.SESSIONS")

COMMAND(COMMAND_LIST, cli_list,
    .name = "list",
    .synopsis = "",
    .operands = CLI_NO_OPERANDS,
    .expected_operands = "no operand",
    .option_groups = CLI_ATTACH_OPTIONS | CLI_JVM_SELECTION_OPTIONS | CLI_JSON_OPTIONS |
                     CLI_FLEET_OPTIONS,
    .variants = {TEXT_OR_JSON},
    .summary = "the JVMs of this host, in containers too",
    .description =
        "Lists the JVMs of this host, in containers too, and the ways in which each can be dumped.",
    .example = "--name Shop")

COMMAND(COMMAND_JCMD, cli_jcmd,
    .name = "jcmd",
    .synopsis = "<pid> <command> [args]",
    .operands = CLI_PID_FIRST, .least_operands = 2, .most_operands = INT_MAX,
    .expected_operands = "<pid> <command> [args]",
    .option_groups = CLI_ATTACH_OPTIONS,
    .summary = "run a diagnostic command",
    .description =
        "Runs a diagnostic command. `hotstack jcmd <pid> help` lists those that the JVM has.\n"
        "All that follows the command is passed on to it, except --timeout.",
    .example = "4242 GC.heap_info")

COMMAND(COMMAND_LOAD, cli_load,
    .name = "load",
    .synopsis = "<pid> <agent.jar|.so> [opts]",
    .operands = CLI_PID_FIRST, .least_operands = 2, .most_operands = 3,
    .expected_operands = "<pid> <agent> [options]; quote options that hold spaces",
    .option_groups = CLI_ATTACH_OPTIONS,
    .summary = "load an agent",
    .description =
        "Loads an agent, and gives it the word that follows as its options. If the JVM cannot see\n"
        "the file, a copy is put into its /tmp, and stays.",
    .example = "4242 agent.jar port=8778")

COMMAND(COMMAND_PROPERTIES, cli_properties,
    .name = "properties",
    .synopsis = "<pid | core>",
    .operands = CLI_ONE_JVM,
    .expected_operands = "one <pid>, core or debug server",
    .option_groups = CLI_ATTACH_OPTIONS | CLI_REPORT_OPTIONS | CLI_JSON_OPTIONS | CLI_CORE_OPTIONS,
    .variants = {REPORT_VARIANTS},
    .summary = "system (or agent) properties, key=value",
    .description = "Prints the system properties, as key=value. If the JVM cannot be asked, it is read.",
    .example = "--agent 4242")

COMMAND(COMMAND_SERVE, cli_serve,
    .name = "serve",
    .synopsis = "<pid>... | --core FILE",
    .operands = CLI_PIDS_OR_CORE, .most_operands = INT_MAX,
    .expected_operands = "<pid>..., or --core FILE; or --name or --all",
    .option_groups = CLI_CORE_OPTIONS | CLI_TOKEN_OPTIONS | CLI_VALUE_OPTIONS |
                     CLI_JVM_SELECTION_OPTIONS,
    .summary = "offer dumps and findings over HTTP",
    .description =
        "Offers dumps and findings over HTTP. With --name or --all it follows JVMs as they start and\n"
        "restart. Beyond loopback it needs a token, and TLS or --no-tls.",
    .variants = {{"--values", .help = "let clients ask for the application's data"}},
    .example = "--id shop --listen 8099 4242")

COMMAND(COMMAND_HELP, cli_help,
    .name = "help",
    .synopsis = "[command]",
    .operands = CLI_COMMAND_OPERAND,
    .summary = "a command's options, and an example")

/* Chosen by --version. */
COMMAND(COMMAND_VERSION, cli_version, .operands = CLI_NO_OPERANDS)
#undef REPORT_VARIANTS
#undef TEXT_OR_JSON
// clang-format on
