/* hotstack analyze */
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "commands/commands.h"
#include "sources/dump_sources.h"
#include "sources/jvm_selection.h"

#define CPU_WINDOW 0.25

static void survey_process(cli_results *results, pid_t pid, bool is_one_of_several)
{
    (void)is_one_of_several;
    const cli_arguments *arguments = results->arguments;
    size_t count = cli_series_count(arguments);
    double interval = cli_series_interval(arguments);
    cli_progress progress = {.job = "taking dumps"};
    hs_jvm *jvm;
    hs_error *error = cli_open_jvm(arguments, pid, &jvm);
    if (count > 1)
        cli_catch_interrupt();
    size_t i = 0;
    for (; !error && i < count && !cli_is_interrupted() && !results->output->failure; i++) {
        hs_dump *dump;
        cli_show_progress(&progress, i, count);
        /* Findings are about the last dump, and a full heap is not to be searched for each. */
        unsigned flags = arguments->flags & ~(i + 1 < count ? (unsigned)HS_DUMP_VITALS : 0);
        error = hs_jvm_survey(jvm, flags, i ? interval : CPU_WINDOW, &dump);
        cli_end_progress(&progress);
        if (error)
            break;
        if (!arguments->is_raw)
            cli_say_pause(hs_dump_pause(dump), hs_dump_collection_wait(dump));
        cli_say_slow_answer(jvm);
        cli_results_add(results, dump, NULL);
    }
    hs_jvm_close(jvm);
    if (error)
        cli_results_add(results, NULL, error);
    else
        results->failed += i < count;
}

int cli_analyze(const cli_arguments *arguments, cli_output *output)
{
    cli_arguments thorough = *arguments;
    /* Virtual threads are where the work may be. */
    thorough.flags |=
        HS_DUMP_VIRTUAL | HS_DUMP_VITALS | (arguments->shows_values ? HS_DUMP_VALUES : 0);
    cli_results results = cli_results_begin(&thorough, output);
    cli_read_sources(&results, survey_process);
    return cli_results_finish(&results);
}
