/* The terminal of `top`. A survey holds the main thread for the whole interval, so a second thread
 * watches for q and for a change of size. */
#ifndef COMMANDS_TOP_SCREEN_H
#define COMMANDS_TOP_SCREEN_H

#include "cli/output.h"

#include <pthread.h>
#include <sys/ioctl.h>

typedef struct {
    hs_dump *dump;
    hs_report *vitals, *earlier_vitals; /* NULL if they could not be read */
} cli_top_reading;

typedef struct {
    cli_output *output;
    const hs_view *view;
    pthread_t main_thread, watcher;
    int closing;          /* an eventfd that ends the watcher; -1 if there is no watcher */
    pthread_mutex_t lock; /* for the output, and the members below */
    cli_top_reading reading;
    struct winsize size; /* at which that was drawn */
} cli_top_screen;

/* From here on, q interrupts the calling thread as Ctrl-C does. */
void cli_top_screen_open(cli_top_screen *screen, cli_output *output, const hs_view *view);
/* What `reading` points to must last until the next is shown, or the screen is closed. */
hs_error *cli_top_screen_show(cli_top_screen *screen, cli_top_reading reading);
void cli_top_screen_close(cli_top_screen *screen);

#endif
