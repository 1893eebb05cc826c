/* hotstack <pid>... */
#include "commands/commands.h"
#include "commands/intake.h"
#include "commands/jvm_selection.h"

static void dump_process(cli_intake *intake, pid_t pid, bool is_one_of_several)
{
    const cli_arguments *arguments = intake->arguments;
    if (is_one_of_several && arguments->view.format == HS_FORMAT_TEXT)
        cli_print(intake->output, "%d:\n", pid); /* as jcmd marks them */
    bool is_passed_on = cli_can_pass_on(intake);
    hs_jvm *jvm;
    hs_dump *dump = NULL;
    hs_error *error = cli_open_jvm(arguments, pid, &jvm);
    if (!error)
        error = is_passed_on ? hs_jvm_print_dump(jvm, arguments->flags, arguments->view.format,
                                                 cli_output_sink(intake->output), &dump)
                             : hs_jvm_dump(jvm, arguments->flags, &dump);
    hs_jvm_close(jvm);
    double pause = dump && !error ? hs_dump_pause(dump) : -1;
    (is_passed_on ? cli_take_written : cli_take)(intake, dump, error);
    cli_say_pause(pause);
}

int cli_dump(const cli_arguments *arguments, cli_output *output)
{
    cli_intake intake = cli_intake_begin(arguments, output);
    return cli_take_all(&intake, dump_process);
}
