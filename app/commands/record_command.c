/* hotstack record */
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/values.h"
#include "commands/commands.h"
#include "sources/jvm_selection.h"

#include <inttypes.h>
#include <unistd.h>

#define HOTTEST_COUNT 10

typedef struct {
    cli_progress progress;
    double duration;
} recording_progress;

/* Returns whether to go on. */
static bool show_progress(void *context, double elapsed, uint64_t samples)
{
    (void)samples;
    recording_progress *recording = context;
    cli_show_progress(&recording->progress, (uint64_t)(elapsed * 1000),
                      (uint64_t)(recording->duration * 1000));
    return !cli_is_interrupted();
}

/* Standard output is for the stacks alone. */
static void show_hottest(const hs_profile *profile)
{
    cli_output terminal = {.fd = STDERR_FILENO, .spill = -1, .is_terminal = true};
    hs_error_free(hs_profile_render_hottest(profile, HOTTEST_COUNT, cli_output_sink(&terminal)));
    cli_output_close(&terminal, EXIT_COMPLETE);
}

int cli_record(const cli_arguments *arguments, cli_output *output)
{
    recording_progress recording = {{.job = "recording, until Ctrl-C at the latest"},
                                    arguments->duration};
    hs_record_options options = {.duration = arguments->duration,
                                 .rate = arguments->rate,
                                 .wall_clock = arguments->wall_clock,
                                 .flags = arguments->flags & HS_DUMP_MIXED,
                                 .thread = arguments->view.thread,
                                 .state = arguments->view.state,
                                 .goes_on = show_progress,
                                 .context = &recording};
    hs_jvm *jvm;
    hs_profile *profile = NULL;
    cli_catch_interrupt();
    hs_error *error = cli_open_jvm(arguments, cli_parse_pid(arguments->operands[0]), &jvm);
    if (!error)
        error = hs_jvm_record(jvm, &options, &profile);
    hs_jvm_close(jvm);
    cli_end_progress(&recording.progress);
    if (!error)
        error = hs_profile_render(profile, arguments->view.format, cli_output_sink(output));
    const char *note;
    for (size_t i = 0; !error && (note = hs_profile_note(profile, i)); i++)
        cli_say("%s", note);
    if (!error)
        cli_say("recorded %" PRIu64 " samples", hs_profile_samples(profile));
    if (!error && isatty(STDERR_FILENO))
        show_hottest(profile);
    int status = error || hs_profile_is_complete(profile) ? cli_report(error) : EXIT_PARTIAL;
    hs_profile_free(profile);
    return status;
}
