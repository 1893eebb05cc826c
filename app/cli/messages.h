/* What goes to standard error, and the exit statuses. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "hotstack.h"

enum { EXIT_COMPLETE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_PARTIAL = 3, EXIT_FINDINGS = 4 };

/* The hotstack at the other end of --ssh or --pods is understood by these words. */
#define CLI_NO_JVM "no JVM matches"

#define CLI_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))

void cli_say(const char *format, ...) CLI_PRINTF(1);
void cli_say_notes(const hs_dump *dump);
/* For a view that selected no thread. Says nothing if it does not narrow. */
void cli_say_no_match(const hs_view *view);
/* Says nothing if `seconds` is negative. */
void cli_say_pause(double seconds, double collection_wait);
/* If it was asked, and has overrun the usual limit. `jvm` may be NULL. */
void cli_say_slow_answer(const hs_jvm *jvm);
/* Always returns false. */
bool cli_usage_error(const char *format, ...) CLI_PRINTF(1);
/* Prints and frees `error`, if any, and returns the exit status for it. A sink's failure is left
 * to cli_output_close, which knows more about it. */
int cli_report(hs_error *error);

#endif
