/* hotstack info */
#include "base/error.h"
#include "commands/commands.h"
#include "fleet/gather.h"
#include "sources/jvm_selection.h"
#include "sources/one_jvm.h"

#include <stdio.h>

static hs_error *report_vitals(const cli_arguments *arguments, cli_output *output, hs_jvm *jvm,
                               hs_options *options, hs_report **report)
{
    hs_options_set_unmasked(options, arguments->shows_values);
    HS_TRY(hs_jvm_vitals(jvm, options, report));
    return hs_report_render(*report, arguments->view.format, cli_output_sink(output));
}

static int report_each(const cli_arguments *arguments, cli_output *output)
{
    cli_jvm_selection selection;
    size_t complete = 0, failed = 0;
    cli_select_some_jvms(arguments, &selection);
    for (size_t i = 0; i < selection.count; i++) {
        char pid[16];
        snprintf(pid, sizeof pid, "%d", selection.jvms[i]->pid);
        cli_arguments one = *arguments;
        one.pid = pid;
        if (arguments->view.format == HS_FORMAT_TEXT)
            cli_print(output, "%s%s:\n", i ? "\n" : "", pid);
        int status = cli_run_report(&one, output, report_vitals);
        complete += status == EXIT_COMPLETE;
        failed += status == EXIT_FAILED;
    }
    size_t count = selection.count;
    cli_jvm_selection_free(&selection);
    if (failed == count)
        return EXIT_FAILED;
    return complete == count ? EXIT_COMPLETE : EXIT_PARTIAL;
}

static void print_json(void *output, fleet_answers *answers)
{
    HS_EACH (report, answers->reports)
        cli_print(output, "%s\n", report->text);
}

/* A host's lines are indented, so that none can pass for the heading of another. */
static void print_text(void *output, fleet_answers *answers)
{
    HS_EACH (report, answers->reports) {
        cli_print(output, "%s:\n", report->host);
        for (const char *line = report->text; *line;) {
            int length = (int)strcspn(line, "\n");
            cli_print(output, "%s%.*s\n", length ? "  " : "", length, line);
            line += length + (line[length] != '\0');
        }
        cli_print(output, "\n");
    }
}

int cli_info(const cli_arguments *arguments, cli_output *output)
{
    if (cli_is_for_fleet(arguments))
        return fleet_gather(
            arguments, arguments->view.format == HS_FORMAT_JSON ? print_json : print_text, output);
    return cli_has_jvm_filter(arguments) ? report_each(arguments, output)
                                         : cli_run_report(arguments, output, report_vitals);
}
