#include "cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_bool is_interrupted;
static cli_interrupt_hook *_Atomic interrupt_hook;

static void note_interrupt(int number)
{
    (void)number;
    is_interrupted = true;
    cli_interrupt_hook *hook = interrupt_hook;
    if (hook)
        hook();
}

void cli_on_interrupt(cli_interrupt_hook *hook)
{
    interrupt_hook = hook;
}

void cli_catch_interrupt(void)
{
    struct sigaction action = {.sa_handler = note_interrupt,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)},
                     hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* nohup holds */
        sigaction(SIGHUP, &action, NULL);
}

bool cli_is_interrupted(void)
{
    return is_interrupted;
}
