#include "sources/dump_results.h"

#include "fleet/gather.h"

#include <stdlib.h>
#include <strings.h>

cli_results cli_results_begin(const cli_arguments *arguments, cli_output *output)
{
    hs_format format = arguments->view.format;
    return (cli_results){arguments, output,
                         .is_collecting =
                             (arguments->command == COMMAND_ANALYZE && !arguments->is_raw) ||
                             format == HS_FORMAT_HTML || format == HS_FORMAT_COLLAPSED};
}

bool cli_can_pass_on(const cli_results *results)
{
    const hs_view *view = &results->arguments->view;
    return !results->is_collecting && !view->group && !view->thread && !view->state;
}

static void count_and_report(cli_results *results, const hs_dump *dump, hs_error *error)
{
    if (dump && !error) {
        if (!results->arguments->is_raw && !cli_is_for_fleet(results->arguments))
            cli_say_notes(dump);
        results->selected += hs_dump_count_selected(dump, &results->arguments->view);
    }
    if (error)
        results->failed++;
    else if (dump && !hs_dump_is_complete(dump))
        results->partial++;
    else
        results->complete++;
    cli_report(error);
}

void cli_results_add_written(cli_results *results, hs_dump *dump, hs_error *error)
{
    count_and_report(results, dump, error);
    hs_dump_free(dump);
}

void cli_results_add(cli_results *results, hs_dump *dump, hs_error *error)
{
    if (error || !results->is_collecting) {
        cli_results_add_written(results, dump,
                                error ? error
                                      : hs_dump_render_view(dump, &results->arguments->view,
                                                            cli_output_sink(results->output)));
        return;
    }
    hs_dump **dumps = realloc(results->dumps, (results->count + 1) * sizeof(hs_dump *));
    if (!dumps) {
        cli_say("out of memory");
        results->failed++;
        hs_dump_free(dump);
        return;
    }
    results->dumps = dumps;
    count_and_report(results, dumps[results->count++] = dump, NULL);
}

static hs_error *analyze(const cli_results *results, hs_analysis **analysis)
{
    hs_options *options;
    hs_error *error = hs_options_create(&options);
    if (error)
        return error;
    hs_options_set_stuck_after(options, results->arguments->stuck_after);
    error =
        hs_analyze_with((const hs_dump *const *)results->dumps, results->count, options, analysis);
    hs_options_free(options);
    if (!error && cli_is_for_fleet(results->arguments))
        error = hs_analysis_name_hosts(*analysis, fleet_noun(results->arguments));
    HS_EACH (host, results->unreached)
        if (!error)
            error = hs_analysis_add_unreached(*analysis, host->host, host->text);
    return error;
}

bool cli_has_failing_finding(const hs_analysis *analysis, const char *fail_on)
{
    if (!fail_on)
        return false;
    hs_severity least =
        strcasecmp(fail_on, "critical") == 0 ? HS_SEVERITY_CRITICAL : HS_SEVERITY_WARNING;
    const hs_finding *finding;
    for (size_t i = 0; (finding = hs_analysis_finding(analysis, i)); i++)
        if (hs_finding_severity(finding) >= least)
            return true;
    return false;
}

int cli_results_finish(cli_results *results)
{
    hs_analysis *analysis = NULL;
    hs_error *error = results->count ? analyze(results, &analysis) : NULL;
    bool fails =
        !error && analysis && cli_has_failing_finding(analysis, results->arguments->fail_on);
    if (!error && analysis)
        error = hs_analysis_render(analysis, &results->arguments->view,
                                   cli_output_sink(results->output));
    hs_analysis_free(analysis);
    for (size_t i = 0; i < results->count; i++)
        hs_dump_free(results->dumps[i]);
    free(results->dumps);
    hs_arena_free(&results->arena);
    if (cli_report(error) == EXIT_FAILED || !(results->complete || results->partial))
        return results->is_usage_error ? EXIT_USAGE : EXIT_FAILED;
    if (!results->selected)
        cli_say_no_match(&results->arguments->view);
    if (fails)
        return EXIT_FINDINGS;
    return results->partial || results->failed ? EXIT_PARTIAL : EXIT_COMPLETE;
}
