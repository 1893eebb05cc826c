/* hotstack histo */
#include "base/error.h"
#include "commands/commands.h"
#include "sources/one_jvm.h"

/* The keepers take longer than the counts, so text does not wait for them. */
static hs_error *report_histogram(const cli_arguments *arguments, cli_output *output, hs_jvm *jvm,
                                  hs_options *options, hs_report **report)
{
    (void)options;
    hs_sink sink = cli_output_sink(output);
    hs_format format = arguments->view.format;
    HS_TRY(hs_jvm_histogram(jvm, report));
    /* Where only tracing can count, that has found the keepers too. */
    if (arguments->skips_keepers || !hs_report_histogram(*report)->counts_garbage)
        return hs_report_render(*report, format, sink);
    if (format == HS_FORMAT_TEXT)
        HS_TRY(hs_report_render(*report, format, sink));
    HS_TRY(hs_jvm_find_keepers(jvm, *report));
    return format == HS_FORMAT_TEXT ? hs_report_render_keepers(*report, sink)
                                    : hs_report_render(*report, format, sink);
}

int cli_histo(const cli_arguments *arguments, cli_output *output)
{
    return cli_run_report(arguments, output, report_histogram);
}
