#include "cli/keyboard.h"

#include "cli/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

/* Signal handlers take this lock too, so it is no mutex, and is held with all signals blocked. */
static atomic_flag is_locked = ATOMIC_FLAG_INIT;
static bool is_open, is_changed;
static struct termios original, ours;

static sigset_t lock(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    while (atomic_flag_test_and_set(&is_locked))
        poll(NULL, 0, 1);
    return before;
}

static void unlock(const sigset_t *before)
{
    atomic_flag_clear(&is_locked);
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

/* A terminal that is not our controlling one has no foreground. */
static bool is_readable(void)
{
    pid_t group = tcgetpgrp(STDIN_FILENO);
    return is_open && (group < 0 || group == getpgrp());
}

static bool has_our_settings(const struct termios *now)
{
    return is_changed && now->c_lflag == ours.c_lflag && now->c_iflag == ours.c_iflag &&
           memcmp(now->c_cc, ours.c_cc, sizeof ours.c_cc) == 0;
}

/* A shell that has taken the terminal back may have given it settings of its own. */
static void restore(void)
{
    struct termios now;
    if (tcgetattr(STDIN_FILENO, &now) == 0 && has_our_settings(&now))
        tcsetattr(STDIN_FILENO, TCSANOW, &original);
    is_changed = false;
}

/* Lets the signal stop or end the program as it would have, with the terminal in order. */
static void restore_and_obey(int number)
{
    int saved_errno = errno;
    sigset_t before = lock(), only;
    restore();
    struct sigaction handler;
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &handler);
    sigemptyset(&only);
    sigaddset(&only, number);
    raise(number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    sigaction(number, &handler, NULL);
    unlock(&before);
    errno = saved_errno;
}

static void catch_unless_ignored(int number)
{
    struct sigaction action = {.sa_handler = restore_and_obey, .sa_flags = SA_RESTART}, before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

void cli_keyboard_open(void)
{
    /* If standard input was closed, its number may have gone to the output. */
    if (!isatty(STDIN_FILENO) || (fcntl(STDIN_FILENO, F_GETFL) & O_ACCMODE) == O_WRONLY)
        return;
    is_open = true;
    cli_on_interrupt(cli_keyboard_close);
    catch_unless_ignored(SIGTSTP);
    catch_unless_ignored(SIGQUIT);
    cli_keyboard_claim();
}

bool cli_keyboard_claim(void)
{
    sigset_t before = lock();
    struct termios now;
    bool is_claimed = is_readable() && tcgetattr(STDIN_FILENO, &now) == 0;
    if (is_claimed && !has_our_settings(&now)) {
        original = is_changed ? original : now;
        ours = now;
        ours.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        ours.c_cc[VMIN] = 1;
        ours.c_cc[VTIME] = 0;
        is_changed = is_claimed = tcsetattr(STDIN_FILENO, TCSANOW, &ours) == 0;
    }
    unlock(&before);
    return is_claimed;
}

int cli_keyboard_read(void)
{
    sigset_t before = lock();
    int waiting = 0;
    unsigned char key = 0;
    bool has_key = is_readable() && ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0 &&
                   read(STDIN_FILENO, &key, 1) == 1;
    unlock(&before);
    return has_key ? key : -1;
}

void cli_keyboard_close(void)
{
    int saved_errno = errno;
    sigset_t before = lock();
    restore();
    is_open = false;
    unlock(&before);
    errno = saved_errno;
}
