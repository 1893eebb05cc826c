/* hotstack record */
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "commands/commands.h"
#include "commands/jvm_selection.h"

#include <inttypes.h>

#define USUAL_DURATION 10
#define USUAL_RATE 50

typedef struct {
    cli_progress progress;
    double duration;
} watcher;

static bool goes_on(void *context, double elapsed, uint64_t samples)
{
    (void)samples;
    watcher *watching = context;
    cli_show_progress(&watching->progress, (uint64_t)(elapsed * 1000),
                      (uint64_t)(watching->duration * 1000));
    return !cli_is_interrupted();
}

int cli_record(const cli_arguments *arguments, cli_output *output)
{
    watcher watching = {{.job = "recording, until Ctrl-C at the latest"},
                        arguments->duration > 0 ? arguments->duration : USUAL_DURATION};
    hs_record_options options = {.duration = watching.duration,
                                 .rate = arguments->rate > 0 ? arguments->rate : USUAL_RATE,
                                 .wall_clock = arguments->wall_clock,
                                 .flags = arguments->flags & HS_DUMP_MIXED,
                                 .thread = arguments->view.thread,
                                 .state = arguments->view.state,
                                 .goes_on = goes_on,
                                 .context = &watching};
    hs_jvm *jvm;
    hs_profile *profile = NULL;
    cli_catch_interrupt();
    hs_error *error = cli_open_jvm(arguments, cli_parse_pid(arguments->operands[0]), &jvm);
    if (!error)
        error = hs_jvm_record(jvm, &options, &profile);
    hs_jvm_close(jvm);
    cli_end_progress(&watching.progress);
    if (!error)
        error = hs_profile_render(profile, arguments->view.format, cli_output_sink(output));
    const char *note;
    for (size_t i = 0; !error && (note = hs_profile_note(profile, i)); i++)
        cli_say("%s", note);
    if (!error)
        cli_say("recorded %" PRIu64 " samples", hs_profile_samples(profile));
    int status = error                             ? cli_report(error)
                 : hs_profile_is_complete(profile) ? EXIT_COMPLETE
                                                   : EXIT_PARTIAL;
    hs_profile_free(profile);
    return status;
}
