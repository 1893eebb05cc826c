/* What has come back from one host or pod. All of it is untrusted. */
#ifndef FLEET_ANSWERS_H
#define FLEET_ANSWERS_H

#include "cli/arguments.h"
#include "fleet/tool_run.h"

/* A row of `hotstack list`. */
typedef struct {
    const char *host; /* NULL for this one */
    pid_t pid;
    int64_t uid, gid;
    const char *user, *version, *main_class; /* "" if unknown */
    bool can_attach, can_read;
} cli_listed_jvm;

typedef HS_LIST(cli_listed_jvm) cli_listed_jvms;

typedef struct {
    const char *host; /* or POD, or POD/CONTAINER */
    const char *text;
} fleet_text;

/* Zero-initialise. Which of the first three is filled depends on the command. */
typedef struct {
    hs_arena arena;
    HS_LIST(hs_dump *) dumps; /* whoever takes one sets it to NULL */
    cli_listed_jvms jvms;
    HS_LIST(fleet_text) reports, notes, failures;
    bool is_partial;
} fleet_answers;

/* Whether hotstack has run there, and found no JVM that matches. */
bool fleet_has_found_no_jvm(const cli_arguments *arguments, const fleet_run *run);
/* Takes the reply of such a run. `host` must last as long as the answers. */
hs_error *fleet_take_reply(fleet_answers *answers, const cli_arguments *arguments, const char *host,
                           const fleet_run *run);
/* Takes the dumps that had come before a run broke off. */
void fleet_salvage_reply(fleet_answers *answers, const cli_arguments *arguments, const char *host,
                         const fleet_run *run);
/* The reply of `list --format json`. */
hs_error *fleet_read_listing(hs_arena *arena, const char *host, const fleet_run *run,
                             cli_listed_jvms *jvms);
/* Frees `error`, which may be NULL. */
void fleet_add_failure(fleet_answers *answers, const char *host, hs_error *error);
hs_error *fleet_no_jvm_error(const cli_arguments *arguments);
void fleet_answers_free(fleet_answers *answers);

#endif
