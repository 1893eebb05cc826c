#include "commands/top_screen.h"

#include "base/buffer.h"
#include "base/file.h"
#include "base/worker.h"
#include "cli/interrupt.h"
#include "cli/keyboard.h"

#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* The size is polled: SIGWINCH would end the survey's sleep, and its measurement with that. */
#define TICK_MILLISECONDS 100
#define WAKE_MILLISECONDS 5
#define WAKE_SIGNAL SIGURG

static struct winsize size_of(const cli_output *output)
{
    struct winsize size;
    if (ioctl(output->fd, TIOCGWINSZ, &size) != 0 || !size.ws_row || !size.ws_col)
        return (struct winsize){.ws_row = 24, .ws_col = 80};
    return size;
}

/* The last row is the cursor's, and some terminals wrap as soon as the last column is filled. */
static size_t all_but_last(size_t count)
{
    return count > 1 ? count - 1 : 1;
}

static hs_error *draw(cli_top_screen *screen)
{
    const cli_top_reading *reading = &screen->reading;
    screen->size = size_of(screen->output);
    HS_AUTO_BUFFER hs_buffer text = {0};
    HS_TRY(hs_dump_render_top(reading->dump, reading->vitals, reading->earlier_vitals, screen->view,
                              all_but_last(screen->size.ws_row), all_but_last(screen->size.ws_col),
                              hs_buffer_sink(&text)));
    if (screen->size.ws_row == 1 && text.length)
        hs_buffer_truncate(&text, text.length - 1); /* the newline would scroll it away */
    cli_clear_screen(screen->output);
    return hs_sink_write(cli_output_sink(screen->output), hs_buffer_text(&text), text.length);
}

/* A failure will come again when the main thread draws. */
static void follow_size(cli_top_screen *screen)
{
    pthread_mutex_lock(&screen->lock);
    struct winsize size = size_of(screen->output);
    if (screen->reading.dump &&
        (size.ws_row != screen->size.ws_row || size.ws_col != screen->size.ws_col))
        hs_error_free(draw(screen));
    pthread_mutex_unlock(&screen->lock);
}

static void *watch_terminal(void *context)
{
    cli_top_screen *screen = context;
    /* A terminal at its end is always ready to be read, and so is left alone for a tick. */
    for (bool is_quitting = false, was_empty = false;;) {
        is_quitting |= cli_is_interrupted();
        bool listens = !is_quitting && cli_keyboard_claim() && !was_empty;
        struct pollfd events[] = {{.fd = screen->closing, .events = POLLIN},
                                  {.fd = listens ? STDIN_FILENO : -1, .events = POLLIN}};
        poll(events, HS_COUNT(events), is_quitting ? WAKE_MILLISECONDS : TICK_MILLISECONDS);
        if (events[0].revents)
            return NULL;
        int key = events[1].revents ? cli_keyboard_read() : 0;
        was_empty = key < 0;
        if (is_quitting) {
            /* The interrupt may have come just before the survey began to sleep. */
            pthread_kill(screen->main_thread, WAKE_SIGNAL);
        } else if ((key == 'q' || key == 'Q') && !cli_is_interrupted()) {
            is_quitting = true;
            pthread_kill(screen->main_thread, SIGINT);
        } else {
            follow_size(screen);
        }
    }
}

static void wake(int number)
{
    (void)number;
}

void cli_top_screen_open(cli_top_screen *screen, cli_output *output, const hs_view *view)
{
    cli_keyboard_open();
    *screen = (cli_top_screen){.output = output,
                               .view = view,
                               .main_thread = pthread_self(),
                               .closing = eventfd(0, EFD_CLOEXEC),
                               .lock = PTHREAD_MUTEX_INITIALIZER};
    sigaction(WAKE_SIGNAL, &(struct sigaction){.sa_handler = wake, .sa_flags = SA_RESTART}, NULL);
    /* It blocks all signals, so Ctrl-Z still waits while the main thread has the JVM stopped. */
    if (screen->closing < 0 || hs_start_thread(&screen->watcher, watch_terminal, screen) != 0) {
        hs_close(&screen->closing);
        cli_keyboard_close();
    }
}

hs_error *cli_top_screen_show(cli_top_screen *screen, cli_top_reading reading)
{
    pthread_mutex_lock(&screen->lock);
    screen->reading = reading;
    hs_error *error = draw(screen);
    pthread_mutex_unlock(&screen->lock);
    return error;
}

void cli_top_screen_close(cli_top_screen *screen)
{
    if (screen->closing >= 0) {
        eventfd_write(screen->closing, 1);
        pthread_join(screen->watcher, NULL);
        hs_close(&screen->closing);
    }
    cli_keyboard_close();
    if (screen->size.ws_row == 1)
        cli_print(screen->output, "\n");
}
