/* hotstack <pid>... */
#include "commands/commands.h"
#include "sources/dump_sources.h"
#include "sources/jvm_selection.h"

static void dump_process(cli_results *results, pid_t pid, bool is_one_of_several)
{
    const cli_arguments *arguments = results->arguments;
    if (is_one_of_several && arguments->view.format == HS_FORMAT_TEXT)
        cli_print(results->output, "%d:\n", pid); /* as jcmd marks them */
    bool is_passed_on = cli_can_pass_on(results);
    hs_jvm *jvm;
    hs_dump *dump = NULL;
    hs_error *error = cli_open_jvm(arguments, pid, &jvm);
    if (!error)
        error = is_passed_on ? hs_jvm_print_dump(jvm, arguments->flags, arguments->view.format,
                                                 cli_output_sink(results->output), &dump)
                             : hs_jvm_dump(jvm, arguments->flags, &dump);
    cli_say_slow_answer(jvm);
    hs_jvm_close(jvm);
    double pause = dump && !error && !arguments->is_raw ? hs_dump_pause(dump) : -1;
    double collection_wait = dump ? hs_dump_collection_wait(dump) : 0;
    (is_passed_on ? cli_results_add_written : cli_results_add)(results, dump, error);
    cli_say_pause(pause, collection_wait);
}

int cli_dump(const cli_arguments *arguments, cli_output *output)
{
    cli_arguments with_waits = *arguments;
    if (arguments->view.format == HS_FORMAT_JSON || arguments->view.format == HS_FORMAT_HTML)
        with_waits.flags |= HS_DUMP_WAITS | (arguments->shows_values ? HS_DUMP_VALUES : 0);
    cli_results results = cli_results_begin(&with_waits, output);
    cli_read_sources(&results, dump_process);
    return cli_results_finish(&results);
}
