#include "fleet/answers.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/hints.h"
#include "cli/messages.h"
#include "cli/plain.h"
#include "fleet/json_reply.h"
#include "io/json_writer.h"

#include <limits.h>
#include <unistd.h>

#define TEXT_LIMIT ((size_t)8 << 20) /* of a list, or of the reports of one host */
#define NOTE_LIMIT 20

static hs_error *check_size(const fleet_run *run)
{
    return run->reply_size > TEXT_LIMIT
               ? hs_fail(HS_ERROR_PROTOCOL, NULL, "its reply is beyond the limit of %zu MiB",
                         TEXT_LIMIT >> 20)
               : NULL;
}

typedef struct {
    hs_arena *arena;
    const char *host;
    cli_listed_jvms *jvms;
} listing;

static bool take_row(void *context, const hs_json_value *row)
{
    listing *list = context;
    int64_t pid = hs_json_integer(row, "pid", 0);
    return pid > 0 && pid <= INT_MAX &&
           HS_PUSH(list->arena, *list->jvms,
                   (cli_listed_jvm){
                       list->host, (pid_t)pid, hs_json_integer(row, "uid", -1),
                       hs_json_integer(row, "gid", -1), fleet_keep_member(list->arena, row, "user"),
                       fleet_keep_member(list->arena, row, "version"),
                       fleet_keep_member(list->arena, row, "main_class"),
                       hs_json_flag(row, "can_attach"), hs_json_flag(row, "can_read")});
}

static bool is_listing(void *context, const hs_json_value *outline)
{
    (void)context;
    return hs_json_member(outline, "jvms");
}

hs_error *fleet_read_listing(hs_arena *arena, const char *host, const fleet_run *run,
                             cli_listed_jvms *jvms)
{
    HS_TRY(check_size(run));
    return fleet_read_json(run->reply, "jvms", take_row, is_listing, &(listing){arena, host, jvms});
}

bool fleet_has_found_no_jvm(const cli_arguments *arguments, const fleet_run *run)
{
    if (arguments->command != COMMAND_LIST)
        return run->status == EXIT_FAILED && strstr(hs_buffer_text(&run->messages), CLI_NO_JVM);
    HS_AUTO_ARENA hs_arena scratch = {0};
    cli_listed_jvms jvms = {0};
    return !run->status && hs_succeeded(fleet_read_listing(&scratch, "", run, &jvms)) &&
           !jvms.count;
}

/* The next document, once it has been checked to be an object, gets a member before its own. */
static hs_error *take_json_report(fleet_answers *answers, const char *host, const char **rest,
                                  const char *end)
{
    const char *start = *rest;
    hs_json_reader *reader = hs_json_reader_create("", fleet_refuse_item, NULL);
    if (!reader)
        return hs_out_of_memory();
    hs_json_reader_feed(reader, start, (size_t)(end - start));
    const hs_json_value *report = hs_json_reader_outline(reader);
    int64_t pid = hs_json_integer(report, "pid", 0);
    size_t length = hs_json_reader_has_ended(reader) ? hs_json_reader_bytes_taken(reader) : 0;
    bool is_valid = length && *start == '{' && pid > 0 && !hs_json_member(report, "origin");
    hs_json_reader_free(reader);
    if (!is_valid)
        return fleet_bad_reply();
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_json json = {.out = &text};
    hs_json_open(&json, NULL, '{');
    hs_json_string(&json, "origin",
                   hs_arena_format(&answers->arena, "%s: pid %lld", host, (long long)pid));
    hs_buffer_add_string(&text, ", ");
    for (const char *next = start + 1; next < start + length;)
        hs_add_character(&text, hs_decode_character(&next, start + length));
    HS_PUSH(&answers->arena, answers->reports,
            (fleet_text){host, hs_arena_string(&answers->arena, hs_buffer_text(&text))});
    *rest = start + length + strspn(start + length, "\n");
    return NULL;
}

static hs_error *take_reports(fleet_answers *answers, hs_format format, const char *host,
                              const fleet_run *run)
{
    HS_TRY(check_size(run));
    HS_AUTO_BUFFER hs_buffer text = {0};
    if (hs_read_all(run->reply, TEXT_LIMIT, &text) != 0 || !text.length)
        return fleet_bad_reply();
    if (format != HS_FORMAT_JSON)
        HS_PUSH(&answers->arena, answers->reports,
                (fleet_text){host, hs_arena_string(&answers->arena, text.data)});
    for (const char *rest = text.data; format == HS_FORMAT_JSON && *rest;)
        HS_TRY(take_json_report(answers, host, &rest, text.data + text.length));
    return NULL;
}

typedef struct {
    fleet_answers *answers;
    const char *host;
    bool has_partial_dump;
} dump_taker;

static void take_dump(void *context, hs_dump *dump)
{
    dump_taker *taker = context;
    fleet_answers *answers = taker->answers;
    taker->has_partial_dump |= !hs_dump_is_complete(dump);
    if (hs_succeeded(hs_dump_set_host(dump, taker->host)) &&
        HS_PUSH(&answers->arena, answers->dumps, dump))
        return;
    answers->arena.failed = true;
    hs_dump_free(dump);
}

/* Its messages are errors alone, so beside whole dumps they tell of a JVM that has none. */
static hs_error *take_dumps(fleet_answers *answers, const char *host, const fleet_run *run)
{
    dump_taker taker = {answers, host, false};
    HS_AUTO_ERROR hs_error *error = hs_read_dumps(run->reply, "its reply", take_dump, &taker);
    if (error)
        return hs_fail(hs_error_get_code(error), NULL, "%s", hs_error_message(error));
    if (run->status &&
        (!taker.has_partial_dump || strstr(hs_buffer_text(&run->messages), "hotstack: ")))
        fleet_add_failure(answers, host, fleet_explain_run(run));
    return NULL;
}

static void take_notes(fleet_answers *answers, const char *host, const fleet_run *run)
{
    size_t count = 0;
    for (const char *line = hs_buffer_text(&run->messages); *line && count < NOTE_LIMIT;) {
        size_t length = strcspn(line, "\n");
        const char *note = hs_after(line, "hotstack: ");
        if (note && HS_PUSH(&answers->arena, answers->notes,
                            (fleet_text){host, hs_arena_text(&answers->arena, note,
                                                             length - (size_t)(note - line))}))
            count++;
        line += length + (line[length] != '\0');
    }
}

static bool asks_for_dumps(const cli_arguments *arguments)
{
    return arguments->command != COMMAND_LIST && arguments->command != COMMAND_INFO;
}

void fleet_salvage_reply(fleet_answers *answers, const cli_arguments *arguments, const char *host,
                         const fleet_run *run)
{
    if (asks_for_dumps(arguments) && run->reply_size && run->reply_size <= FLEET_REPLY_LIMIT &&
        lseek(run->reply, 0, SEEK_SET) == 0)
        hs_error_free(
            hs_read_dumps(run->reply, "its reply", take_dump, &(dump_taker){answers, host, false}));
}

hs_error *fleet_take_reply(fleet_answers *answers, const cli_arguments *arguments, const char *host,
                           const fleet_run *run)
{
    if (run->status != EXIT_COMPLETE && run->status != EXIT_PARTIAL)
        return fleet_explain_run(run);
    answers->is_partial |= run->status == EXIT_PARTIAL;
    lseek(run->reply, 0, SEEK_SET);
    bool has_dumps = asks_for_dumps(arguments);
    if (has_dumps)
        HS_TRY(take_dumps(answers, host, run));
    else if (arguments->command == COMMAND_LIST)
        HS_TRY(fleet_read_listing(&answers->arena, host, run, &answers->jvms));
    else
        HS_TRY(take_reports(answers, arguments->view.format, host, run));
    if (!has_dumps || !run->status)
        take_notes(answers, host, run);
    return answers->arena.failed ? hs_out_of_memory() : NULL;
}

void fleet_add_failure(fleet_answers *answers, const char *host, hs_error *error)
{
    if (!error)
        return;
    HS_AUTO_BUFFER hs_buffer cause = {0};
    hs_buffer_add_string(&cause, hs_error_message(error));
    if (hs_error_hint(error))
        hs_buffer_add_string(&cause, hs_ends_with(hs_buffer_text(&cause), ".") ? " " : ". ");
    cli_add_hint(&cause, error);
    cli_keep_on_one_line(cause.data);
    HS_PUSH(&answers->arena, answers->failures,
            (fleet_text){host, hs_arena_string(&answers->arena, hs_buffer_text(&cause))});
    hs_error_free(error);
}

hs_error *fleet_no_jvm_error(const cli_arguments *arguments)
{
    return hs_fail(HS_ERROR_NOT_JVM, NULL, "%s there",
                   arguments->jvm_pattern || arguments->ancestor_pid ? CLI_NO_JVM
                                                                     : "no JVM can be seen");
}

void fleet_answers_free(fleet_answers *answers)
{
    HS_EACH (dump, answers->dumps)
        hs_dump_free(*dump);
    hs_arena_free(&answers->arena);
    *answers = (fleet_answers){0};
}
