/* The table of options. A new one needs a row here, a field in cli_arguments, and an entry in the
 * manual page. The generator of the completions is built from this file and command_table.c alone,
 * so neither may call anything else of ours. */
#include "cli/option_table.h"

#include "base/error.h"
#include "cli/arguments.h"

#include <string.h>

/* Does not compile unless the field has the type that the parser will write. */
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a member cannot stand in parentheses
#define FIELD(type, member)                                                                        \
    .offset = _Generic(((cli_arguments *)0)->member, type : offsetof(cli_arguments, member))
// NOLINTEND(bugprone-macro-parentheses)

#define SWITCH(member) .kind = CLI_SWITCH, FIELD(bool, member)
#define DUMP_FLAG(bit) .kind = CLI_DUMP_FLAG, FIELD(unsigned, flags), .flag = (bit)
#define STRING(string_kind, name, member)                                                          \
    .kind = (string_kind), .value_name = (name), FIELD(const char *, member)
#define TEXT(name, member) STRING(CLI_TEXT, name, member)
#define PATH(name, member) STRING(CLI_PATH, name, member)
#define PID(member) STRING(CLI_PID, "PID", member)
#define CHOICE(name, member, words) STRING(CLI_CHOICE, name, member), .choices = (words)
#define RANGE(what, from, to) .unit = (what), .least = (from), .most = (to)
#define NUMBER(name, member, what, from, to)                                                       \
    .kind = CLI_NUMBER, .value_name = (name), FIELD(double, member), RANGE(what, from, to)
#define WHOLE_NUMBER(member, what, from, to)                                                       \
    .kind = CLI_WHOLE_NUMBER, .value_name = "N", FIELD(size_t, member), RANGE(what, from, to)
#define SECONDS(member, from, to) NUMBER("SECONDS", member, "a number of seconds", from, to)

const char *const cli_format_names[] = {[HS_FORMAT_TEXT] = "text",
                                        [HS_FORMAT_JSON] = "json",
                                        [HS_FORMAT_COLLAPSED] = "collapsed",
                                        [HS_FORMAT_HTML] = "html",
                                        NULL};
_Static_assert(HS_COUNT(cli_format_names) == 4 + 1, "a gap would end the list of formats early");

// clang-format off
const cli_option cli_options[] = {
    {{"-l", "--locks"}, DUMP_FLAG(HS_DUMP_LOCKS),
     .group = CLI_DUMP_OPTIONS, .section = CLI_TAKE_SECTION,
     .help = "the java.util.concurrent locks that each thread holds"},
    {{"-e"}, DUMP_FLAG(HS_DUMP_EXTENDED),
     .group = CLI_DUMP_OPTIONS, .section = CLI_TAKE_SECTION,
     .help = "what each thread has allocated"},
    {{"-F"}, DUMP_FLAG(HS_DUMP_FORCE),
     .group = CLI_STACK_OPTIONS, .section = CLI_TAKE_SECTION,
     .help = "only read from outside, without asking"},
    {{"-m", "--mixed"}, DUMP_FLAG(HS_DUMP_MIXED),
     .group = CLI_STACK_OPTIONS, .section = CLI_TAKE_SECTION,
     .help = "native frames too; implies -F"},

    {{"-h", "-?", "-help", "--help"}, SWITCH(wants_help),
     .group = CLI_COMMON_OPTIONS, .section = CLI_GENERAL_SECTION,
     .help = "print this help"},
    {{"--version"}, SWITCH(wants_version),
     .group = CLI_COMMON_OPTIONS, .section = CLI_GENERAL_SECTION,
     .help = "print the version"},

    {{"--pid"}, PID(pid),
     .group = CLI_DUMP_OPTIONS | CLI_REPORT_OPTIONS, .section = CLI_SOURCE_SECTION,
     .help = "that process, as in jhsdb; a thread's id does as well"},
    {{"--exe"}, PATH("FILE", executable),
     .group = CLI_CORE_OPTIONS, .section = CLI_SOURCE_SECTION,
     .help = "the executable of --core"},
    {{"--core"}, PATH("FILE", core),
     .group = CLI_CORE_OPTIONS, .section = CLI_SOURCE_SECTION,
     .help = "a core file"},
    {{"--connect"}, TEXT("ADDRESS", address),
     .group = CLI_DUMP_OPTIONS | CLI_REPORT_OPTIONS, .section = CLI_SOURCE_SECTION,
     .help = "a debug server, or hotstack serve"},

    {{"--format"}, CHOICE("FORMAT", format, cli_format_names),
     .group = CLI_STACK_OPTIONS | CLI_JSON_OPTIONS, .section = CLI_SHOW_SECTION,
     .help = "text, json, collapsed or html (default: text, or as -o ends)"},
    {{"-o"}, PATH("FILE", output_path),
     .group = CLI_COMMON_OPTIONS, .section = CLI_SHOW_SECTION,
     .help = "write to FILE, which is replaced only once complete"},

    {{"--virtual"}, DUMP_FLAG(HS_DUMP_VIRTUAL),
     .group = CLI_DUMP_OPTIONS, .section = CLI_TAKE_SECTION,
     .help = "virtual threads too"},
    {{"--locals"}, DUMP_FLAG(HS_DUMP_LOCALS),
     .group = CLI_DUMP_OPTIONS, .section = CLI_TAKE_SECTION,
     .help = "the arguments and locals of each frame; implies -F"},
    {{"--no-fallback"}, DUMP_FLAG(HS_DUMP_NO_FALLBACK),
     .group = CLI_ATTACH_OPTIONS, .section = CLI_TAKE_SECTION,
     .help = "only ask, and never stop the JVM from outside"},
    {{"--max-pause"}, NUMBER("MS", max_pause, "a number of milliseconds", 0.1, 1e9),
     .group = CLI_COMMON_OPTIONS, .section = CLI_TAKE_SECTION,
     .help = "never hold a thread for longer (default: 100, if that will do)"},
    {{"--timeout"}, SECONDS(timeout, 0.001, 1e6),
     .group = CLI_COMMON_OPTIONS, .section = CLI_GENERAL_SECTION,
     .help = "how long to wait for an answer (default: 3 to 120, by its kind)"},
    {{"--sysroot"}, PATH("DIR", sysroot),
     .group = CLI_CORE_OPTIONS, .section = CLI_SOURCE_SECTION,
     .help = "the files of a core's or a debug server's machine"},

    {{"--values"}, SWITCH(shows_values),
     .group = CLI_VALUE_OPTIONS, .section = CLI_SHOW_SECTION,
     .help = "the application's data, where a saved dump has any"},
    {{"--group"}, SWITCH(view.group),
     .group = CLI_DUMP_OPTIONS, .section = CLI_SHOW_SECTION,
     .help = "fold threads that have the same stack"},
    {{"--thread"}, TEXT("PATTERN", view.thread),
     .group = CLI_STACK_OPTIONS, .section = CLI_SHOW_SECTION,
     .help = "only threads of that name, or that id in decimal or hex"},
    {{"--state"}, TEXT("STATE,...", view.state),
     .choices = CLI_WORDS("RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING"),
     .group = CLI_STACK_OPTIONS, .section = CLI_SHOW_SECTION,
     .help = "only RUNNABLE, BLOCKED, WAITING or TIMED_WAITING threads"},

    {{"--all"}, SWITCH(all_jvms),
     .group = CLI_JVM_SELECTION_OPTIONS, .section = CLI_SOURCE_SECTION,
     .help = "every JVM"},
    {{"--name"}, TEXT("PATTERN", jvm_pattern),
     .group = CLI_JVM_SELECTION_OPTIONS, .section = CLI_SOURCE_SECTION,
     .help = "the JVMs whose main class or arguments match"},
    {{"--children-of"}, PID(ancestor_pid),
     .group = CLI_JVM_SELECTION_OPTIONS, .section = CLI_SOURCE_SECTION,
     .help = "the JVMs that descend from that process"},

    {{"--ssh"}, TEXT("HOST,...", hosts),
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "the JVMs of those hosts; $HOTSTACK_SSH is the ssh command"},
    {{"--sudo"}, SWITCH(uses_sudo),
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "run as root on those hosts, by `sudo -n`"},
    {{"--pods", "--selector"}, TEXT("PODS", pods),
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "the JVMs of those pods: app=shop, deploy/shop, or a name"},
    {{"-n", "--namespace"}, TEXT("NAME", namespace),
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "their namespace"},
    {{"-A", "--all-namespaces"}, SWITCH(all_namespaces),
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "any namespace"},
    {{"-c", "--container"}, TEXT("NAME", container),
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "only that container of each"},
    {{"--context"}, TEXT("NAME", context),
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "kubectl's context"},
    {{"--kubeconfig"}, PATH("FILE", kubeconfig),
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "kubectl's configuration"},
    {{"--image"}, TEXT("IMAGE", image),
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "for an ephemeral container (default: $HOTSTACK_IMAGE, or busybox)"},
    {{"--no-ephemeral"}, SWITCH(without_ephemeral),
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "never add such a container, which cannot be removed"},
    {{"--ptrace"}, SWITCH(adds_ptrace),
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "add one that is root's and has SYS_PTRACE"},
    {{"--parallel"}, WHOLE_NUMBER(parallel, "a number of hosts or pods", 1, 128), .default_value = "16",
     .group = CLI_FLEET_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "how many hosts or pods at a time"},
    {{"--raw"}, SWITCH(is_raw),
     .group = CLI_DUMP_OPTIONS, .section = CLI_FLEET_SECTION,
     .help = "what runs there: only write the dumps, as JSON, and errors"},

    {{"--count"}, WHOLE_NUMBER(count, "a number of dumps", 1, 1000),
     .group = CLI_SERIES_OPTIONS,
     .help = "how many dumps to take"},
    {{"--interval"}, SECONDS(interval, 0.01, 1e5),
     .group = CLI_SERIES_OPTIONS | CLI_INTERVAL_OPTIONS,
     .help = "the time between them (default: " CLI_TEXT_OF(CLI_DEFAULT_INTERVAL) ")"},

    {{"--stuck-after"}, SECONDS(stuck_after, 0.001, 1e6),
     .group = CLI_FINDING_OPTIONS,
     .help = "when a wait becomes a finding (default: " CLI_TEXT_OF(CLI_DEFAULT_STUCK_AFTER) ")"},
    {{"--fail-on"}, CHOICE("SEVERITY", fail_on, CLI_WORDS("warning", "critical")),
     .group = CLI_FINDING_OPTIONS,
     .help = "warning or critical: exit with 4 if a finding is that or worse"},

    {{"--dir"}, PATH("DIR", incident_directory),
     .owner = COMMAND_WATCH,
     .help = "where to put a folder for each incident"},
    {{"--max-size"}, NUMBER("MIB", max_size, "a number of MiB", 0.01, 1e7), .default_value = "256",
     .owner = COMMAND_WATCH,
     .help = "what DIR may hold; the oldest incidents make room"},
    {{"--exec"}, TEXT("COMMAND", hook),
     .owner = COMMAND_WATCH,
     .help = "run that for each, with its folder in $HOTSTACK_INCIDENT"},
    {{"--analyze-every"}, SECONDS(analyze_every, 0.01, 1e6), .default_value = "60",
     .owner = COMMAND_WATCH,
     .help = "analyze so often even if nothing suggests it"},
    {{"--time-limit"}, SECONDS(time_limit, 0.01, 1e6),
     .owner = COMMAND_WATCH,
     .help = "stop then; a command is analyzed and ended, with exit 4"},

    {{"--duration"}, SECONDS(duration, 0.01, 1e6), .default_value = "10",
     .owner = COMMAND_RECORD,
     .help = "for how long, unless Ctrl-C comes first"},
    {{"--rate"}, NUMBER("HZ", rate, "samples a second", 0.01, 1000), .default_value = "50",
     .owner = COMMAND_RECORD,
     .help = "samples a second"},
    {{"--wall", "--wall-clock"}, SWITCH(wall_clock),
     .owner = COMMAND_RECORD,
     .help = "sample every Java thread"},
    {{"--cpu"}, SWITCH(cpu_clock),
     .owner = COMMAND_RECORD,
     .help = "sample the threads that are on a processor (the default)"},
    {{"--mode"}, TEXT("MODE", clock_name), .choices = CLI_WORDS("cpu", "wall"),
     .owner = COMMAND_RECORD,
     .help = "cpu or wall: the same as those two options"},

    {{"--depth"}, WHOLE_NUMBER(depth, "a number of levels", 0, 100), .default_value = "2",
     .owner = COMMAND_INSPECT,
     .help = "the levels of fields and elements to show"},
    {{"--no-keepers"}, SWITCH(skips_keepers),
     .owner = COMMAND_HISTO,
     .help = "only count, which is faster"},

    {{"--agent"}, SWITCH(agent_properties),
     .owner = COMMAND_PROPERTIES,
     .help = "the agent properties instead"},

    {{"--listen"}, TEXT("[HOST:]PORT", listen), .default_value = "127.0.0.1:1099",
     .owner = COMMAND_SERVE,
     .help = "where to listen"},
    {{"--id"}, TEXT("NAME", server_id),
     .owner = COMMAND_SERVE,
     .help = "what clients call the JVM (default: its pid)"},
    {{"--token-file"}, PATH("FILE", token_file),
     .group = CLI_TOKEN_OPTIONS, .section = CLI_GENERAL_SECTION,
     .help = "holds the token of hotstack serve (default: $HOTSTACK_TOKEN)"},
    {{"--cert", "--tls-cert"}, PATH("FILE", certificate),
     .owner = COMMAND_SERVE,
     .help = "the certificate, for TLS"},
    {{"--key", "--tls-key"}, PATH("FILE", key),
     .owner = COMMAND_SERVE,
     .help = "its private key (default: the one in the certificate's file)"},
    {{"--no-tls"}, SWITCH(without_tls),
     .owner = COMMAND_SERVE,
     .help = "do without TLS beyond loopback"},
    {{"--cacert"}, PATH("FILE", authorities),
     .group = CLI_DUMP_OPTIONS, .section = CLI_GENERAL_SECTION,
     .help = "who may sign a server's certificate (default: the system's list)"},
    {.names = {NULL}},
};
// clang-format on

_Static_assert(HS_COUNT(cli_options) <= CLI_OPTION_LIMIT, "the parser has a slot for each option");

bool cli_takes_option(cli_command command, const cli_option *option)
{
    if (!option->group)
        return option->owner == command;
    return option->group & (cli_commands[command].option_groups | CLI_COMMON_OPTIONS);
}

cli_option cli_option_for(cli_command command, const cli_option *option)
{
    cli_option presented = *option;
    for (size_t i = 0; i < CLI_VARIANT_LIMIT; i++) {
        const cli_option_variant *variant = &cli_commands[command].variants[i];
        if (!variant->option || strcmp(variant->option, option->names[0]) != 0)
            continue;
        presented.help = variant->help;
        if (variant->choices)
            presented.choices = variant->choices;
    }
    return presented;
}
