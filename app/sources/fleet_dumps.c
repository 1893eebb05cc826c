#include "sources/fleet_dumps.h"

#include "fleet/gather.h"

#include <stdio.h>

#define NOTE_LIMIT 20 /* of one dump */

typedef struct {
    cli_results *results;
    double longest_pause;
    bool has_asked; /* some JVM, where reading it would have told more */
} tally;

static void add_dump(tally *self, hs_dump *dump)
{
    cli_results *results = self->results;
    const cli_arguments *arguments = results->arguments;
    const char *note;
    for (size_t i = 0; i < NOTE_LIMIT && (note = hs_dump_note(dump, i)); i++) {
        char line[2048];
        snprintf(line, sizeof line, "%s: %s", hs_dump_origin(dump), note);
        cli_say("%s", cli_keep_on_one_line(line));
    }
    double pause = hs_dump_pause(dump);
    self->longest_pause = pause > self->longest_pause ? pause : self->longest_pause;
    self->has_asked |= pause < 0 && arguments->command == COMMAND_ANALYZE &&
                       !(arguments->flags & HS_DUMP_NO_FALLBACK);
    if (!results->is_collecting && arguments->view.format == HS_FORMAT_TEXT)
        cli_print(results->output, "%s:\n", hs_dump_origin(dump));
    cli_results_add(results, dump, NULL);
}

static void receive(void *context, fleet_answers *answers)
{
    tally *self = context;
    cli_results *results = self->results;
    HS_EACH (dump, answers->dumps) {
        add_dump(self, *dump);
        *dump = NULL;
    }
    HS_EACH (failure, answers->failures)
        HS_PUSH(&results->arena, results->unreached,
                (fleet_text){hs_arena_string(&results->arena, failure->host),
                             hs_arena_string(&results->arena, failure->text)});
}

void cli_read_fleet(cli_results *results)
{
    tally self = {results, .longest_pause = -1};
    results->failed += fleet_gather(results->arguments, receive, &self) != EXIT_COMPLETE;
    if (self.longest_pause >= 0)
        cli_say("no JVM was paused for more than %.1f ms", self.longest_pause * 1000);
    if (self.has_asked)
        cli_say(
            "some JVMs could only be asked. The right to read them would add the holders of all "
            "locks, what each thread waits on, and the vital signs: %s",
            results->arguments->pods ? "--ptrace takes it, where Pod Security allows that"
                                     : "--sudo takes it");
}
