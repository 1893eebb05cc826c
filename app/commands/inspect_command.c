/* hotstack inspect */
#include "base/error.h"
#include "commands/commands.h"
#include "sources/one_jvm.h"

static hs_error *report_values(const cli_arguments *arguments, cli_output *output, hs_jvm *jvm,
                               hs_options *options, hs_report **report)
{
    hs_options_set_depth(options, (unsigned)arguments->depth);
    HS_TRY(hs_jvm_inspect(jvm, arguments->operands[arguments->operand_count - 1], options, report));
    return hs_report_render(*report, arguments->view.format, cli_output_sink(output));
}

int cli_inspect(const cli_arguments *arguments, cli_output *output)
{
    return cli_run_report(arguments, output, report_values);
}
