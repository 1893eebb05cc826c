#include "cli/messages.h"

#include "cli/hints.h"
#include "cli/plain.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define LINE_LIMIT 4096

__attribute__((format(printf, 2, 0))) static void print_line(const char *prefix, const char *format,
                                                             va_list values)
{
    char text[LINE_LIMIT], plain[CLI_PLAIN_ROOM(LINE_LIMIT)];
    vsnprintf(text, sizeof text, format, values);
    size_t length = cli_make_plain(&(cli_plain_state){0}, text, strlen(text), plain);
    fprintf(stderr, "%s%.*s\n", prefix, (int)length, plain);
}

CLI_PRINTF(1) static void advise(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line("  ", format, values);
    va_end(values);
}

void cli_say(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line("hotstack: ", format, values);
    va_end(values);
}

void cli_say_notes(const hs_dump *dump)
{
    const char *note;
    for (size_t i = 0; (note = hs_dump_note(dump, i)); i++)
        cli_say("%s", note);
}

void cli_say_no_match(const hs_view *view)
{
    if (view->thread || view->state)
        cli_say("no thread matches%s%s%s%s", view->thread ? " --thread " : "",
                view->thread ? view->thread : "", view->state ? " --state " : "",
                view->state ? view->state : "");
}

void cli_say_pause(double seconds, double collection_wait)
{
    if (seconds >= 0 && collection_wait > 0)
        cli_say("the JVM was paused for %.1f ms, apart from %.1f ms spent waiting for its "
                "garbage collector",
                seconds * 1000, collection_wait * 1000);
    else if (seconds >= 0)
        cli_say("the JVM was paused for %.*f ms", seconds < 0.001 ? 2 : 1, seconds * 1000);
}

void cli_say_slow_answer(const hs_jvm *jvm)
{
    if (jvm && hs_jvm_answer_time(jvm) > HS_USUAL_MAX_PAUSE)
        cli_say("the JVM took %.0f ms to begin its own dump, and may have paused itself for as "
                "long; --max-pause rules that out",
                hs_jvm_answer_time(jvm) * 1000);
}

bool cli_usage_error(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line("hotstack: ", format, values);
    va_end(values);
    advise("Usage: hotstack [-l] [-e] <pid>...; `hotstack --help` has the rest.");
    return false;
}

int cli_report(hs_error *error)
{
    if (!error)
        return EXIT_COMPLETE;
    if (hs_error_get_code(error) != HS_ERROR_OUTPUT) {
        cli_say("%s", hs_error_message(error));
        HS_AUTO_BUFFER hs_buffer hint = {0};
        cli_add_hint(&hint, error);
        if (hint.length)
            advise("%s", hs_buffer_text(&hint));
    }
    hs_error_free(error);
    return EXIT_FAILED;
}
