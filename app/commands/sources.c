/* The sources that the command line can name. */
#include "base/clock.h"
#include "base/file.h"
#include "cli/progress.h"
#include "cli/spelling.h"
#include "cli/values.h"
#include "commands/intake.h"
#include "commands/jvm_selection.h"
#include "commands/network.h"
#include "http/client.h"
#include "io/lookup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LOOKUP_TIME (10 * HS_SECOND)

static void take_core(cli_intake *intake, const char *path)
{
    const cli_arguments *arguments = intake->arguments;
    cli_progress progress = {.job = "unpacking the core"};
    hs_core_options options = {arguments->executable, arguments->sysroot, cli_show_progress,
                               &progress};
    hs_dump *dump;
    hs_error *error = hs_core_dump(path, &options, arguments->flags, &dump);
    cli_end_progress(&progress);
    cli_take(intake, dump, error);
}

static void take_saved(void *intake, hs_dump *dump)
{
    cli_take(intake, dump, NULL);
}

static void take_stream(cli_intake *intake, int fd, const char *name)
{
    hs_error *error = hs_read_dumps(fd, name, take_saved, intake);
    if (error)
        cli_take(intake, NULL, error);
}

static void take_file(cli_intake *intake, const char *path)
{
    if (strcmp(path, "-") == 0) {
        take_stream(intake, STDIN_FILENO, "the standard input");
        return;
    }
    if (hs_is_core_file(path)) {
        take_core(intake, path);
        return;
    }
    int fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        cli_say("cannot read %s: %s", path, strerror(errno));
        intake->failed++;
        return;
    }
    take_stream(intake, fd, path);
    close(fd);
}

static void say_note(const char *note)
{
    cli_say("%s", note);
}

static int write_to_file(void *fd, const char *data, size_t size)
{
    return hs_write_all(*(int *)fd, data, size);
}

/* A server gives only whole dumps. Any other view is made here, from its JSON. */
static void take_served(cli_intake *intake, serve_question *question)
{
    bool is_complete = false, is_passed_on = cli_can_pass_on(intake);
    int copy = is_passed_on ? -1 : cli_open_spill();
    question->format = is_passed_on ? intake->arguments->view.format : HS_FORMAT_JSON;
    question->note = is_passed_on ? say_note : NULL;
    hs_error *error = serve_fetch_dump(
        question, is_passed_on ? cli_output_sink(intake->output) : (hs_sink){write_to_file, &copy},
        &is_complete);
    if (error)
        cli_take(intake, NULL, error);
    else if (is_passed_on)
        ++*(is_complete ? &intake->complete : &intake->partial);
    else if (lseek(copy, 0, SEEK_SET) == 0)
        take_stream(intake, copy, question->address);
    if (copy >= 0)
        close(copy);
}

static bool is_known_host(const char *name)
{
    hs_endpoint endpoint = {.port = 1};
    struct addrinfo *addresses = NULL;
    snprintf(endpoint.host, sizeof endpoint.host, "%s", name);
    bool is_known = hs_succeeded(hs_look_up(&endpoint, hs_now() + LOOKUP_TIME, &addresses));
    if (is_known)
        freeaddrinfo(addresses);
    return is_known;
}

/* An address alone does not say whose server it is. The JDK's is tried first. */
static void take_remote(cli_intake *intake, const char *address)
{
    const cli_arguments *arguments = intake->arguments;
    char token[CLI_TOKEN_SIZE];
    if (!cli_prepare_network(arguments, token))
        return;
    if (arguments->meant_command && !is_known_host(address)) {
        intake->is_misused = !cli_suggest_command(address, arguments->meant_command);
        return;
    }
    serve_question question = {address, *token ? token : NULL, arguments->authorities,
                               arguments->timeout, .flags = arguments->flags};
    if (!serve_is_url(address) && !question.authorities) {
        hs_dump *dump;
        hs_error *error = hs_remote_dump(address, arguments->timeout, arguments->flags, &dump);
        if (!error || hs_error_get_code(error) != HS_ERROR_NOT_RMI) {
            cli_take(intake, error ? NULL : dump, error);
            return;
        }
        hs_error_free(error);
    }
    take_served(intake, &question);
}

static void take_selected(cli_intake *intake, cli_process_taker *take_process)
{
    cli_selection selection;
    if (cli_select(intake->arguments, &selection) == EXIT_COMPLETE && selection.count == 0)
        cli_say("no JVM matches; `hotstack list` shows those that can be seen from here");
    for (size_t i = 0; i < selection.count && !intake->output->failure; i++)
        take_process(intake, selection.jvms[i]->pid, true);
    cli_selection_free(&selection);
}

int cli_take_all(cli_intake *intake, cli_process_taker *take_process)
{
    const cli_arguments *arguments = intake->arguments;
    if (arguments->address)
        take_remote(intake, arguments->address);
    else if (arguments->core)
        take_core(intake, arguments->core);
    else if (arguments->pid)
        take_process(intake, cli_parse_pid(arguments->pid), false);
    else if (cli_selects_jvms(arguments))
        take_selected(intake, take_process);
    else
        for (int i = 0; i < arguments->operand_count && !intake->output->failure; i++) {
            const char *operand = arguments->operands[i];
            if (cli_parse_pid(operand))
                take_process(intake, cli_parse_pid(operand), arguments->operand_count > 1);
            else if (serve_is_url(operand))
                take_remote(intake, operand);
            else
                take_file(intake, operand);
        }
    return cli_intake_end(intake);
}
