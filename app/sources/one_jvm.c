#include "sources/one_jvm.h"

#include "base/error.h"
#include "cli/progress.h"
#include "cli/values.h"
#include "http/client.h"
#include "sources/jvm_selection.h"
#include "sources/network.h"

#define ONLY_DUMPS                                                                                 \
    "hotstack serve gives only dumps. Run this command beside the JVM, or name the JDK's debug "   \
    "server."

static hs_error *open_core(const cli_arguments *arguments, hs_options *options, hs_jvm **jvm)
{
    cli_progress progress = {.job = "unpacking the core"};
    HS_TRY(hs_options_set_executable(options, arguments->executable));
    hs_options_set_progress(options, cli_show_progress, &progress);
    hs_error *error = hs_jvm_open_core(arguments->core, options, jvm);
    hs_options_set_progress(options, NULL, NULL);
    cli_end_progress(&progress);
    return error;
}

static hs_error *open_remote(const cli_arguments *arguments, hs_options *options, hs_jvm **jvm)
{
    if (serve_is_url(arguments->address))
        return hs_fail(HS_ERROR_ARGUMENT, ONLY_DUMPS, "%s is no debug server", arguments->address);
    cli_configure_name_lookup();
    hs_options_set_timeout(options, arguments->timeout);
    hs_error *error = hs_jvm_open_remote(arguments->address, options, jvm);
    return error && hs_error_get_code(error) == HS_ERROR_NOT_RMI ? hs_advise(error, ONLY_DUMPS)
                                                                 : error;
}

static hs_error *open_source(const cli_arguments *arguments, hs_options *options, hs_jvm **jvm)
{
    if (arguments->pid)
        return cli_open_jvm(arguments, cli_parse_pid(arguments->pid), jvm);
    HS_TRY(hs_options_set_sysroot(options, arguments->sysroot));
    return (arguments->core ? open_core : open_remote)(arguments, options, jvm);
}

int cli_run_report(const cli_arguments *arguments, cli_output *output, cli_reporter *reporter)
{
    hs_options *options;
    hs_jvm *jvm = NULL;
    hs_report *report = NULL;
    hs_error *error = hs_options_create(&options);
    if (!error)
        error = open_source(arguments, options, &jvm);
    if (!error)
        error = reporter(arguments, output, jvm, options, &report);
    for (size_t i = 0; report && !error && hs_report_note(report, i); i++)
        cli_say("%s", hs_report_note(report, i));
    bool is_partial = report && !hs_report_is_complete(report);
    if (report)
        cli_say_pause(hs_report_pause(report), hs_report_collection_wait(report));
    hs_report_free(report);
    hs_jvm_close(jvm);
    hs_options_free(options);
    int status = cli_report(error);
    return status == EXIT_COMPLETE && is_partial ? EXIT_PARTIAL : status;
}
