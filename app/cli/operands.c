#include "cli/operands.h"

#include "cli/messages.h"
#include "cli/values.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#define SYSROOT_USE "--sysroot applies only to a core or a debug server"

static bool check_pids(char *const *operands, int count)
{
    for (int i = 0; i < count; i++)
        if (!cli_check_pid(operands[i]))
            return false;
    return true;
}

/* As jstack reads them: pids, an executable and its core, or an address. A path is our addition. */
static bool classify_dump_operands(cli_arguments *arguments)
{
    char **operands = arguments->operands;
    if (cli_is_digits(operands[0]))
        return check_pids(operands, arguments->operand_count);
    if (arguments->operand_count > 2)
        return cli_usage_error("too many operands");
    struct stat status;
    if (arguments->operand_count == 2) {
        arguments->executable = operands[0];
        arguments->core = operands[1];
    } else if (stat(operands[0], &status) != 0 && !strchr("/.-", operands[0][0])) {
        arguments->address = operands[0];
    }
    return true;
}

static bool may_read_core(const cli_arguments *arguments)
{
    if (arguments->core)
        return true;
    if (!arguments->operand_count)
        return false;
    /* Only a dump cannot have files after a pid. */
    return arguments->command != COMMAND_DUMP || !cli_is_digits(arguments->operands[0]);
}

static bool resolve_sources(cli_arguments *arguments)
{
    int sources = (arguments->operand_count > 0) + cli_has_jvm_filter(arguments) +
                  !!arguments->pid + !!arguments->core + !!arguments->address;
    if (arguments->executable && !arguments->core)
        return cli_usage_error("--exe needs --core");
    if (sources == 0)
        return cli_usage_error("name a process, a core, a saved dump or a server");
    if (sources > 1)
        return cli_usage_error("name one source: processes, a core, a saved dump or a server");
    if (arguments->command == COMMAND_DUMP && arguments->operand_count &&
        !classify_dump_operands(arguments))
        return false;
    if (arguments->sysroot && !arguments->address && !may_read_core(arguments))
        return cli_usage_error(SYSROOT_USE);
    return true;
}

/* It leaves the JVM in the options that name one. */
static bool resolve_one_jvm(cli_arguments *arguments, const cli_command_info *command)
{
    cli_arguments own = *arguments;
    own.operand_count -= command->least_operands;
    const char *first = own.operand_count > 0 ? own.operands[0] : "";
    int sources =
        (own.operand_count > 0) + !!own.pid + !!own.core + !!own.address + cli_has_jvm_filter(&own);
    if (own.operand_count < 0 || sources != 1 || own.operand_count > (cli_is_digits(first) ? 1 : 2))
        return cli_usage_error("%s takes %s", command->name, command->expected_operands);
    if (own.operand_count && !classify_dump_operands(&own))
        return false;
    if (cli_is_digits(first))
        own.pid = first;
    else if (own.operand_count == 1 && !own.address)
        own.core = first;
    if (own.executable && !own.core)
        return cli_usage_error("--exe applies only to a core");
    if (own.sysroot && own.pid)
        return cli_usage_error(SYSROOT_USE);
    own.operand_count = arguments->operand_count;
    *arguments = own;
    return true;
}

static bool check_fleet_options(const cli_arguments *arguments)
{
    if (!arguments->pods &&
        (arguments->namespace || arguments->all_namespaces || arguments->container ||
         arguments->context || arguments->kubeconfig || arguments->image ||
         arguments->without_ephemeral || arguments->adds_ptrace))
        return cli_usage_error("the options for Kubernetes need --pods");
    if (arguments->hosts && arguments->pods)
        return cli_usage_error("name either hosts or pods");
    if (arguments->pods && !arguments->pods[strspn(arguments->pods, " ")])
        return cli_usage_error("--pods takes a selector, TYPE/NAME or the name of a pod");
    return arguments->hosts || !arguments->uses_sudo || cli_usage_error("--sudo needs --ssh");
}

/* Without pids or a filter, all JVMs there are meant. */
static bool resolve_fleet(const cli_arguments *arguments)
{
    if (arguments->core || arguments->address || arguments->executable || arguments->sysroot)
        return cli_usage_error("--ssh and --pods read running JVMs only");
    int most = arguments->command == COMMAND_INFO ? 1 : INT_MAX;
    if (arguments->operand_count > (arguments->command == COMMAND_LIST ? 0 : most))
        return cli_usage_error("too many operands");
    if ((arguments->operand_count > 0) + !!arguments->pid + cli_has_jvm_filter(arguments) > 1)
        return cli_usage_error("name the JVMs there by their pids, or by --name");
    return check_pids(arguments->operands, arguments->operand_count);
}

static bool resolve_watched(cli_arguments *arguments, const cli_command_info *command)
{
    char **watched = arguments->watched_command;
    bool has_pids = arguments->operand_count > 0;
    if (!arguments->incident_directory || has_pids == (watched || cli_has_jvm_filter(arguments)) ||
        (watched && (!*watched || arguments->ancestor_pid)))
        return cli_usage_error("%s takes %s", command->name, command->expected_operands);
    arguments->log_path = arguments->output_path;
    arguments->output_path = NULL;
    return check_pids(arguments->operands, arguments->operand_count);
}

bool cli_resolve_operands(cli_arguments *arguments)
{
    const cli_command_info *command = &cli_commands[arguments->command];
    if (!check_fleet_options(arguments))
        return false;
    if (cli_is_for_fleet(arguments))
        return resolve_fleet(arguments);
    if (command->operands == CLI_PIDS_OR_COMMAND)
        return resolve_watched(arguments, command);
    if (command->operands == CLI_SOURCE_OPERANDS)
        return resolve_sources(arguments);
    if (command->operands == CLI_ONE_JVM)
        return resolve_one_jvm(arguments, command);
    int count = arguments->operand_count;
    bool has_both_or_neither = command->operands == CLI_PIDS_OR_CORE &&
                               (count > 0) + !!arguments->core + cli_has_jvm_filter(arguments) != 1;
    if (count < command->least_operands || count > command->most_operands || has_both_or_neither)
        return cli_usage_error("%s takes %s", command->name, command->expected_operands);
    if (command->operands == CLI_PID_FIRST && count > 0)
        return cli_check_pid(arguments->operands[0]);
    return command->operands != CLI_PIDS_OR_CORE || check_pids(arguments->operands, count);
}
