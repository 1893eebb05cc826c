/* One run of the user's ssh or kubectl, within a deadline. */
#ifndef FLEET_TOOL_RUN_H
#define FLEET_TOOL_RUN_H

#include "base/buffer.h"
#include "child/child.h"

#define FLEET_REPLY_LIMIT ((size_t)256 << 20)

typedef struct fleet_run fleet_run;

/* Set it up with fleet_new_run, and free it afterwards. */
struct fleet_run {
    const char *input; /* what is yet to be sent */
    size_t input_size;
    /* While this is set, it gets each line of the output, and the input stays open. It may set more
     * input, and unset itself. */
    hs_error *(*take_line)(fleet_run *run, const char *line);
    void *context;

    int reply; /* a nameless file with the rest of the output */
    size_t reply_size;
    hs_buffer messages; /* the start of its standard error */
    int status;
};

fleet_run fleet_new_run(void);
void fleet_run_free(fleet_run *run);
#define FLEET_AUTO_RUN __attribute__((cleanup(fleet_run_free)))

/* The first words of a command for `tool`. The environment's `variable` may hold a command for the
 * shell that stands in for it. */
cli_words fleet_tool_words(hs_arena *arena, const char *tool, const char *variable);
/* It fails if the tool cannot be started, runs out of time or says too much; not by its status. */
hs_error *fleet_run_tool(cli_words words, int64_t deadline, fleet_run *run);
/* The error of a run that has failed, in the words of its messages. */
hs_error *fleet_explain_run(const fleet_run *run);

#endif
