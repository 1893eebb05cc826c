/* hotstack help and --version */
#include "commands/commands.h"

static const char help[] =
    "Usage:\n"
    "  hotstack [-l] [-e] <pid>...                 ask the JVM; if it cannot answer, read it\n"
    "  hotstack -F [-m] [-l] <pid>                 read it from outside, without asking\n"
    "  hotstack [-m] [-l] <executable> <core>      read a core file; also --core <core>\n"
    "  hotstack [-m] [-l] [server_id@]host[:port]  ask a debug server, or hotstack serve\n"
    "  hotstack <file | ->                         convert a saved dump, with --format\n"
    "\n"
    "  hotstack analyze <pid | core | file | ->... say why it is stuck\n"
    "  hotstack top <pid>                          the busiest threads, with their stacks\n"
    "  hotstack record <pid>                       sample stacks over time\n"
    "  hotstack list                               the JVMs of this host, in containers too\n"
    "  hotstack jcmd <pid> <command> [args]        run a diagnostic command\n"
    "  hotstack load <pid> <agent.jar|.so> [opts]  load an agent\n"
    "  hotstack properties [--agent] <pid>         system (or agent) properties, key=value\n"
    "  hotstack serve <pid>...                     offer dumps to other machines\n"
    "  hotstack help [command]                     also -h, -help, --help; and --version\n"
    "\n"
    "What to take:\n"
    "  -l, --locks         the java.util.concurrent locks that each thread holds\n"
    "  -e                  what each thread has allocated\n"
    "  -m, --mixed         native frames too; implies -F\n"
    "  --virtual           virtual threads too\n"
    "  --no-fallback       only ask, and never stop the JVM from outside\n"
    "  --timeout SECONDS   how long to wait for an answer\n"
    "  --sysroot DIR       where the files of a core's machine are\n"
    "\n"
    "What to show:\n"
    "  --format FORMAT     text, json, collapsed or html\n"
    "  -o FILE             write to FILE, which is replaced only once complete\n"
    "  --group             fold threads that have the same stack\n"
    "  --thread PATTERN    only threads of that name, or that id in decimal or hex\n"
    "  --state STATE,...   only RUNNABLE, BLOCKED, WAITING or TIMED_WAITING threads\n"
    "\n"
    "In place of a pid (a thread id does as well):\n"
    "  --all               every JVM\n"
    "  --name PATTERN      those whose main class or arguments match\n"
    "  --children-of PID   those that descend from that process\n"
    "  --pid, --exe, --core and --connect work as in jhsdb.\n"
    "\n"
    "analyze, top:  --count N  --interval SECONDS\n"
    "record:        --duration SECONDS (10)  --rate HZ (50)  --cpu (default) or --wall\n"
    "serve:         --listen [HOST:]PORT  --id NAME  --token-file FILE\n"
    "               --cert FILE --key FILE, or --no-tls\n"
    "its clients:   --token-file FILE (or HOTSTACK_TOKEN)  --cacert FILE\n"
    "\n"
    "Exit status: 0 complete, 1 no dump or a failed command, 2 usage, 3 a partial dump.\n";

#define NARROWING                                                                                  \
    "  --thread PATTERN    only threads of that name, or that id in decimal or hex\n"              \
    "  --state STATE,...   only RUNNABLE, BLOCKED, WAITING or TIMED_WAITING threads\n"
#define SELECTING                                                                                  \
    "  --all               every JVM\n"                                                            \
    "  --name PATTERN      those whose main class or arguments match\n"                            \
    "  --children-of PID   those that descend from that process\n"
#define WRITING "  -o FILE             write to FILE, which is replaced only once complete\n"
#define WAITING "  --timeout SECONDS   how long to wait for an answer\n"

static const char *const topics[] = {
    [COMMAND_HELP] = help,
    [COMMAND_ANALYZE] =
        "Usage: hotstack analyze [options] <pid | core | file | ->...\n\n"
        "Says why a JVM is stuck. Several dumps of one JVM also show who made no progress.\n"
        "\"No findings\" is said only of a JVM that was read whole.\n\n"
        "  --count N           take so many dumps of a pid (3, with --interval)\n"
        "  --interval SECONDS  between them (2)\n"
        "  -F                  only read from outside\n"
        "  --no-fallback       only ask, and never stop the JVM from outside\n"
        "  --format FORMAT     text, json, collapsed or html\n" NARROWING SELECTING WRITING WAITING,
    [COMMAND_TOP] = "Usage: hotstack top [options] <pid>\n\n"
                    "Shows the threads that use the most CPU, with their stacks. On a terminal it "
                    "refreshes.\n\n"
                    "  --count N           how many times\n"
                    "  --interval SECONDS  between them (2)\n"
                    "  -m, --mixed         native frames too\n"
                    "  --format FORMAT     text, json, collapsed or html\n" NARROWING WRITING,
    [COMMAND_RECORD] =
        "Usage: hotstack record [options] <pid>\n\n"
        "Samples stacks from outside, and writes them collapsed or as a flame graph.\n\n"
        "  --duration SECONDS  for how long (10), or until Ctrl-C\n"
        "  --rate HZ           samples a second (50)\n"
        "  --cpu               the threads that run or are ready to (the default)\n"
        "  --wall              every Java thread\n"
        "  -m, --mixed         native frames too\n"
        "  --format FORMAT     collapsed or html\n" NARROWING WRITING,
    [COMMAND_LIST] = "Usage: hotstack list [options]\n\n"
                     "Lists the JVMs of this host, in containers too, and the ways in which each "
                     "can be dumped.\n\n" SELECTING,
    [COMMAND_JCMD] = "Usage: hotstack jcmd <pid> <command> [args]\n\n"
                     "Runs a diagnostic command. `hotstack jcmd <pid> help` lists those that the "
                     "JVM has.\n\n" WRITING WAITING,
    [COMMAND_LOAD] = "Usage: hotstack load <pid> <agent.jar | agent.so> [options of the agent]\n\n"
                     "Loads an agent. If the JVM cannot see the file, a copy is put into its /tmp, "
                     "and stays.\n\n" WAITING,
    [COMMAND_PROPERTIES] = "Usage: hotstack properties [options] <pid>\n\n"
                           "Prints the system properties, as key=value.\n\n"
                           "  --agent             the agent properties instead\n" WRITING WAITING,
    [COMMAND_SERVE] =
        "Usage: hotstack serve [options] <pid>... | --core FILE\n\n"
        "Offers dumps over HTTP. Beyond loopback it needs a token, and TLS or --no-tls.\n\n"
        "  --listen [HOST:]PORT    where (127.0.0.1:1099)\n"
        "  --id NAME               what clients call the JVM\n"
        "  --token-file FILE       the token that clients must have; or HOTSTACK_TOKEN\n"
        "  --cert FILE --key FILE  for TLS\n"
        "  --no-tls                do without it\n",
};

int cli_help(const cli_arguments *arguments, cli_output *output)
{
    cli_print(output, "%s", topics[arguments->topic]);
    return EXIT_COMPLETE;
}

int cli_version(const cli_arguments *arguments, cli_output *output)
{
    (void)arguments;
    cli_print(output, "hotstack %s\n", HOTSTACK_VERSION);
    return EXIT_COMPLETE;
}
