/* hotstack top */
#include "base/error.h"
#include "cli/interrupt.h"
#include "cli/values.h"
#include "commands/commands.h"
#include "commands/top_screen.h"
#include "sources/jvm_selection.h"

#define FIRST_CPU_WINDOW 0.5
#define PIPED_THREADS 20

typedef struct {
    const cli_arguments *arguments;
    cli_output *output;
    cli_top_screen *screen; /* NULL unless it refreshes */
    hs_jvm *jvm;
    cli_top_reading last;
    int status;
} top_run;

/* The seconds for which CPU use is watched before a dump. */
static double cpu_window(const top_run *run, bool is_first)
{
    double interval = run->arguments->interval;
    if (interval <= 0)
        return is_first ? FIRST_CPU_WINDOW : CLI_DEFAULT_INTERVAL;
    /* Nobody wants to look at an empty screen for a long interval. */
    bool is_endless = run->screen && !run->arguments->count;
    return is_first && is_endless && interval > FIRST_CPU_WINDOW ? FIRST_CPU_WINDOW : interval;
}

/* NULL if they cannot be read, or would not be shown. */
static hs_report *read_vitals(const top_run *run)
{
    hs_report *vitals = NULL;
    if (run->arguments->view.format == HS_FORMAT_TEXT && !cli_is_interrupted())
        hs_error_free(hs_jvm_vitals(run->jvm, NULL, &vitals));
    return vitals;
}

static hs_error *print(top_run *run, cli_top_reading reading)
{
    hs_view view = run->arguments->view;
    view.busiest = PIPED_THREADS;
    HS_TRY(hs_dump_render_top(reading.dump, reading.vitals, reading.earlier_vitals, &view, 0, 0,
                              cli_output_sink(run->output)));
    cli_say_notes(reading.dump);
    if (!hs_dump_count_selected(reading.dump, &view))
        cli_say_no_match(&view);
    cli_say_pause(hs_dump_pause(reading.dump), hs_dump_collection_wait(reading.dump));
    return NULL;
}

static hs_error *survey_and_show(top_run *run, double seconds)
{
    cli_top_reading reading = {.earlier_vitals = run->last.vitals};
    HS_TRY(hs_jvm_survey(run->jvm, run->arguments->flags, seconds, &reading.dump));
    reading.vitals = read_vitals(run);
    if (run->screen && cli_is_interrupted()) { /* the last screen stays, as the user saw it */
        hs_dump_free(reading.dump);
        hs_report_free(reading.vitals);
        return NULL;
    }
    hs_error *error = run->screen ? cli_top_screen_show(run->screen, reading) : print(run, reading);
    if (!hs_dump_is_complete(reading.dump))
        run->status = EXIT_PARTIAL;
    else if (run->screen) /* only its last reading is left to see */
        run->status = EXIT_COMPLETE;
    hs_dump_free(run->last.dump);
    hs_report_free(run->last.earlier_vitals);
    run->last = reading;
    return error;
}

static hs_error *repeat(top_run *run)
{
    size_t count = run->arguments->count;
    if (!count)
        count = run->screen ? SIZE_MAX : 1;
    run->last.vitals = read_vitals(run);
    for (bool is_first = true; count && !cli_is_interrupted();) {
        hs_error *error = survey_and_show(run, cpu_window(run, is_first));
        if (error && hs_error_get_code(error) != HS_ERROR_INTERRUPTED)
            return error;
        /* Ctrl-Z interrupts a survey too, which then begins anew. */
        is_first = error != NULL;
        count -= !error;
        hs_error_free(error);
    }
    return NULL;
}

int cli_top(const cli_arguments *arguments, cli_output *output)
{
    top_run run = {.arguments = arguments, .output = output, .status = EXIT_COMPLETE};
    hs_error *error = cli_open_jvm(arguments, cli_parse_pid(arguments->operands[0]), &run.jvm);
    if (error)
        return cli_report(error);
    cli_catch_interrupt();
    cli_top_screen screen;
    if (output->is_terminal && arguments->view.format == HS_FORMAT_TEXT) {
        cli_top_screen_open(&screen, output, &arguments->view);
        run.screen = &screen;
    }
    error = repeat(&run);
    if (run.screen)
        cli_top_screen_close(run.screen);
    if (run.screen && run.status == EXIT_PARTIAL)
        cli_say_notes(run.last.dump);
    hs_dump_free(run.last.dump);
    hs_report_free(run.last.vitals);
    hs_report_free(run.last.earlier_vitals);
    hs_jvm_close(run.jvm);
    return error ? cli_report(error) : run.status;
}
