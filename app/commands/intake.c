#include "commands/intake.h"

#include <stdlib.h>

cli_intake cli_intake_begin(const cli_arguments *arguments, cli_output *output)
{
    hs_format format = arguments->view.format;
    return (cli_intake){arguments, output,
                        .is_collecting = arguments->command == COMMAND_ANALYZE ||
                                         format == HS_FORMAT_HTML || format == HS_FORMAT_COLLAPSED};
}

bool cli_can_pass_on(const cli_intake *intake)
{
    const hs_view *view = &intake->arguments->view;
    return !intake->is_collecting && !view->group && !view->thread && !view->state;
}

static void report(cli_intake *intake, const hs_dump *dump, hs_error *error)
{
    if (dump && !error) {
        cli_say_notes(dump);
        intake->selected += hs_dump_count_selected(dump, &intake->arguments->view);
    }
    ++*(error                                ? &intake->failed
        : dump && !hs_dump_is_complete(dump) ? &intake->partial
                                             : &intake->complete);
    cli_report(error);
}

void cli_take_written(cli_intake *intake, hs_dump *dump, hs_error *error)
{
    report(intake, dump, error);
    hs_dump_free(dump);
}

void cli_take(cli_intake *intake, hs_dump *dump, hs_error *error)
{
    if (error || !intake->is_collecting) {
        cli_take_written(intake, dump,
                         error ? error
                               : hs_dump_render_view(dump, &intake->arguments->view,
                                                     cli_output_sink(intake->output)));
        return;
    }
    hs_dump **dumps = realloc(intake->dumps, (intake->count + 1) * sizeof(hs_dump *));
    if (!dumps) {
        cli_say("out of memory");
        intake->failed++;
        hs_dump_free(dump);
        return;
    }
    intake->dumps = dumps;
    report(intake, dumps[intake->count++] = dump, NULL);
}

int cli_intake_end(cli_intake *intake)
{
    hs_analysis *analysis = NULL;
    hs_error *error =
        intake->count ? hs_analyze((const hs_dump *const *)intake->dumps, intake->count, &analysis)
                      : NULL;
    if (analysis)
        error =
            hs_analysis_render(analysis, &intake->arguments->view, cli_output_sink(intake->output));
    hs_analysis_free(analysis);
    for (size_t i = 0; i < intake->count; i++)
        hs_dump_free(intake->dumps[i]);
    free(intake->dumps);
    if (cli_report(error) == EXIT_FAILED || !(intake->complete || intake->partial))
        return intake->is_misused ? EXIT_USAGE : EXIT_FAILED;
    if (!intake->selected)
        cli_say_no_match(&intake->arguments->view);
    return intake->partial || intake->failed ? EXIT_PARTIAL : EXIT_COMPLETE;
}
