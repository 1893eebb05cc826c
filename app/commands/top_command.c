/* hotstack top */
#include "cli/interrupt.h"
#include "cli/values.h"
#include "commands/commands.h"
#include "sources/jvm_selection.h"

#include <sys/ioctl.h>

#define FIRST_CPU_WINDOW 0.5

#define PIPED_THREADS 20
#define SCREEN_DEPTH 4
#define TAB_WIDTH 8

/* Drops what would not fit, so that the screen never scrolls. */
typedef struct {
    hs_sink sink;
    struct winsize size;
    unsigned row, column;
} screen;

static int write_fitting(void *context, const char *data, size_t size)
{
    screen *shown = context;
    int failure = 0;
    for (size_t start = 0, end = 0; !failure && start < size && shown->row + 1 < shown->size.ws_row;
         start = end) {
        size_t kept = start;
        for (; end < size && data[end] != '\n'; end++) {
            shown->column += data[end] == '\t' ? TAB_WIDTH : (data[end] & 0xc0) != 0x80;
            kept = shown->column < shown->size.ws_col ? end + 1 : kept;
        }
        failure = shown->sink.write(shown->sink.context, data + start, kept - start);
        if (end++ < size && !failure) {
            failure = shown->sink.write(shown->sink.context, "\n", 1);
            shown->row++;
            shown->column = 0;
        }
    }
    return failure;
}

static hs_error *show(const hs_dump *dump, hs_view view, cli_output *output, bool is_refreshing)
{
    screen shown = {.sink = cli_output_sink(output)};
    view.busiest = PIPED_THREADS;
    if (!is_refreshing)
        return hs_dump_render_view(dump, &view, shown.sink);
    if (ioctl(output->fd, TIOCGWINSZ, &shown.size) != 0 || !shown.size.ws_row || !shown.size.ws_col)
        shown.size = (struct winsize){.ws_row = 24, .ws_col = 80};
    view.busiest = shown.size.ws_row;
    view.depth = SCREEN_DEPTH;
    cli_clear_screen(output);
    return hs_dump_render_view(dump, &view, (hs_sink){write_fitting, &shown});
}

/* The seconds for which CPU use is watched before a dump. */
static double cpu_window(const cli_arguments *arguments, bool is_first)
{
    if (arguments->interval > 0)
        return arguments->interval;
    return is_first ? FIRST_CPU_WINDOW : CLI_DEFAULT_INTERVAL;
}

int cli_top(const cli_arguments *arguments, cli_output *output)
{
    bool is_refreshing = output->is_terminal && arguments->view.format == HS_FORMAT_TEXT;
    size_t count = arguments->count;
    if (!count)
        count = is_refreshing ? SIZE_MAX : 1;
    int status = EXIT_COMPLETE;
    hs_jvm *jvm;
    hs_error *error = cli_open_jvm(arguments, cli_parse_pid(arguments->operands[0]), &jvm);
    cli_catch_interrupt();
    for (size_t i = 0; !error && i < count && !cli_is_interrupted(); i++) {
        hs_dump *dump;
        error = hs_jvm_survey(jvm, arguments->flags, cpu_window(arguments, i == 0), &dump);
        if (!error)
            error = show(dump, arguments->view, output, is_refreshing);
        if (!error && !is_refreshing) {
            cli_say_notes(dump);
            if (!hs_dump_count_selected(dump, &arguments->view))
                cli_say_no_match(&arguments->view);
            cli_say_pause(hs_dump_pause(dump), hs_dump_collection_wait(dump));
            if (!hs_dump_is_complete(dump))
                status = EXIT_PARTIAL;
        }
        hs_dump_free(dump);
    }
    hs_jvm_close(jvm);
    if (error && hs_error_get_code(error) != HS_ERROR_INTERRUPTED)
        return cli_report(error);
    hs_error_free(error);
    return status;
}
