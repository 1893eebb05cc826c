#include "fleet/visit.h"

#include "base/clock.h"
#include "base/text.h"
#include "cli/option_table.h"
#include "fleet/programs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#define MARK "hotstack-visit: "
#define TAIL_SIZE 4096

__asm__(".pushsection .rodata.fleet_script,\"a\"\nfleet_script:\n.incbin \"fleet/visit.sh\"\n"
        ".byte 0\n.popsection");
extern const char fleet_script[] __attribute__((visibility("hidden")));

static void add_choice_of_jvms(hs_arena *arena, const cli_arguments *arguments, cli_words *words)
{
    if (arguments->jvm_pattern)
        HS_PUSH(arena, *words, hs_arena_format(arena, "--name=%s", arguments->jvm_pattern));
    if (arguments->ancestor_pid)
        HS_PUSH(arena, *words, hs_arena_format(arena, "--children-of=%s", arguments->ancestor_pid));
    for (int i = 0; i < arguments->operand_count; i++)
        HS_PUSH(arena, *words, arguments->operands[i]);
    if (arguments->pid)
        HS_PUSH(arena, *words, arguments->pid);
    else if (!arguments->operand_count)
        HS_PUSH(arena, *words, "--all");
}

cli_words fleet_remote_words(hs_arena *arena, const cli_arguments *arguments)
{
    cli_words words = {0};
    cli_command command = arguments->command;
    if (command != COMMAND_DUMP)
        HS_PUSH(arena, words, cli_commands[command].name);
    if (command == COMMAND_DUMP || command == COMMAND_ANALYZE)
        HS_PUSH(arena, words, "--raw");
    else if (command == COMMAND_LIST || arguments->view.format == HS_FORMAT_JSON)
        HS_PUSH(arena, words, "--format=json");
    for (const cli_option *option = cli_options; option->names[0]; option++)
        if (option->kind == CLI_DUMP_FLAG && arguments->flags & option->flag)
            HS_PUSH(arena, words, option->names[0]);
    if (arguments->shows_values)
        HS_PUSH(arena, words, "--values");
    if (arguments->count)
        HS_PUSH(arena, words, hs_arena_format(arena, "--count=%zu", arguments->count));
    if (arguments->interval > 0)
        HS_PUSH(arena, words, hs_arena_format(arena, "--interval=%g", arguments->interval));
    if (arguments->max_pause > 0)
        HS_PUSH(arena, words, hs_arena_format(arena, "--max-pause=%g", arguments->max_pause));
    /* A JVM that does not answer must leave time to read it instead. */
    if (arguments->timeout > 0)
        HS_PUSH(arena, words,
                hs_arena_format(arena, "--timeout=%g", 0.001 + arguments->timeout / 3));
    add_choice_of_jvms(arena, arguments, &words);
    return words;
}

static void add_quoted(hs_buffer *script, const char *word)
{
    hs_buffer_add_string(script, " '");
    for (; *word; word++)
        if (*word == '\'')
            hs_buffer_add_string(script, "'\\''");
        else
            hs_buffer_add_char(script, *word);
    hs_buffer_add_char(script, '\'');
}

/* The words go through the input, so that no login shell has a say in what they mean. */
static void write_script(const fleet_visit *visit, hs_buffer *script)
{
    uint64_t suffix;
    if (getrandom(&suffix, sizeof suffix, GRND_NONBLOCK) != sizeof suffix)
        suffix = (uint64_t)hs_now();
    hs_buffer_add_string(script, "set --");
    HS_EACH (word, visit->words)
        add_quoted(script, *word);
    fleet_program_sizes sizes = fleet_measure_programs();
    hs_buffer_format(script, "\nsize=%zu other_size=%zu suffix=%" PRIx64 " sudo=%s in_pod=%s\n%s",
                     sizes.larger, sizes.smaller, suffix, visit->uses_sudo ? "yes" : "",
                     visit->is_in_pod ? "yes" : "", fleet_script);
}

/* A login may print anything before. */
static hs_error *take_line(fleet_run *run, const char *line)
{
    fleet_visit *visit = run->context;
    const char *said = hs_after(line, MARK), *rest;
    if (!said)
        return NULL;
    visit->reach = FLEET_ENTERED;
    if ((rest = hs_after(said, "wants "))) {
        fleet_program program;
        HS_TRY(fleet_find_program(rest, &program));
        run->input = program.data;
        run->input_size = program.size;
        run->take_line = NULL;
        return NULL;
    }
    static const char *const words[] = {
        [FLEET_BARE] = "bare: ", [FLEET_EMPTY] = "empty: ", [FLEET_CLOSED] = "closed: "};
    for (fleet_reach reach = FLEET_BARE; reach < FLEET_ENTERED; reach++)
        if (hs_after(said, words[reach]))
            visit->reach = reach;
    rest = strchr(said, ' ');
    return hs_fail(HS_ERROR_UNSUPPORTED, NULL, "%.300s", rest ? rest + 1 : said);
}

/* Only the last line shows that the reply is whole. */
static hs_error *take_ending(fleet_run *run)
{
    char tail[TAIL_SIZE + 1] = "";
    size_t start = run->reply_size > TAIL_SIZE ? run->reply_size - TAIL_SIZE : 0;
    const char *last = NULL;
    if (pread(run->reply, tail, TAIL_SIZE, (off_t)start) > 0)
        for (const char *found = tail; (found = strstr(found, MARK "end ")); found++)
            last = found;
    if (!last || ftruncate(run->reply, (off_t)start + (last - tail)) != 0)
        return run->status ? fleet_explain_run(run)
                           : hs_fail(HS_ERROR_PROTOCOL, NULL, "its reply breaks off");
    run->reply_size = start + (size_t)(last - tail);
    run->status = (int)(strtoul(last + strlen(MARK "end "), NULL, 10) & UINT8_MAX);
    return NULL;
}

hs_error *fleet_pay_visit(fleet_visit *visit, fleet_run *run)
{
    HS_AUTO_BUFFER hs_buffer script = {0};
    write_script(visit, &script);
    if (script.failed)
        return hs_out_of_memory();
    run->input = script.data;
    run->input_size = script.length;
    run->take_line = take_line;
    run->context = visit;
    HS_TRY(fleet_run_tool(visit->shell, visit->deadline, run));
    if (visit->reach == FLEET_ENTERED)
        return take_ending(run);
    return run->status || run->messages.length
               ? fleet_explain_run(run)
               : hs_fail(HS_ERROR_PROTOCOL, NULL, "it did not start the shell that was asked for");
}
