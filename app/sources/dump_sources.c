#include "sources/dump_sources.h"

#include "base/clock.h"
#include "base/file.h"
#include "cli/progress.h"
#include "cli/spelling.h"
#include "cli/values.h"
#include "http/client.h"
#include "io/lookup.h"
#include "sources/fleet_dumps.h"
#include "sources/jvm_selection.h"
#include "sources/network.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LOOKUP_TIME (10 * HS_SECOND)

static void read_core(cli_results *results, const char *path)
{
    const cli_arguments *arguments = results->arguments;
    cli_progress progress = {.job = "unpacking the core"};
    hs_core_options options = {arguments->executable, arguments->sysroot, cli_show_progress,
                               &progress};
    hs_dump *dump;
    hs_error *error = hs_core_dump(path, &options, arguments->flags, &dump);
    cli_end_progress(&progress);
    cli_results_add(results, dump, error);
}

static void add_saved_dump(void *context, hs_dump *dump)
{
    cli_results *results = context;
    const cli_arguments *arguments = results->arguments;
    if (!arguments->shows_values && !(arguments->flags & HS_DUMP_LOCALS) &&
        hs_dump_drop_locals(dump))
        cli_say("the application's values in this dump are left out: --values shows them");
    cli_results_add(results, dump, NULL);
}

static void read_stream(cli_results *results, int fd, const char *name)
{
    hs_error *error = hs_read_dumps(fd, name, add_saved_dump, results);
    if (error)
        cli_results_add(results, NULL, error);
}

static void read_file(cli_results *results, const char *path)
{
    if (strcmp(path, "-") == 0) {
        read_stream(results, STDIN_FILENO, "the standard input");
        return;
    }
    if (hs_is_core_file(path)) {
        read_core(results, path);
        return;
    }
    int fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        cli_say("cannot read %s: %s", path, strerror(errno));
        results->failed++;
        return;
    }
    read_stream(results, fd, path);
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
static void fetch_from_hotstack_server(cli_results *results, serve_fetch_request *request)
{
    bool is_complete = false, is_passed_on = cli_can_pass_on(results);
    int copy = is_passed_on ? -1 : cli_open_spill();
    request->format = is_passed_on ? results->arguments->view.format : HS_FORMAT_JSON;
    request->note = is_passed_on ? say_note : NULL;
    hs_error *error = serve_fetch_dump(
        request, is_passed_on ? cli_output_sink(results->output) : (hs_sink){write_to_file, &copy},
        &is_complete);
    if (error)
        cli_results_add(results, NULL, error);
    else if (is_passed_on)
        ++*(is_complete ? &results->complete : &results->partial);
    else if (lseek(copy, 0, SEEK_SET) == 0)
        read_stream(results, copy, request->address);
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

static hs_error *dump_debug_server(const cli_arguments *arguments, const char *address,
                                   hs_dump **dump)
{
    hs_options *options;
    hs_jvm *jvm = NULL;
    HS_TRY(hs_options_create(&options));
    hs_options_set_timeout(options, arguments->timeout);
    hs_error *error = hs_options_set_sysroot(options, arguments->sysroot);
    if (!error)
        error = hs_jvm_open_remote(address, options, &jvm);
    if (!error)
        error = hs_jvm_dump(jvm, arguments->flags, dump);
    hs_jvm_close(jvm);
    hs_options_free(options);
    return error;
}

/* An address alone does not say whose server it is. The JDK's is tried first. */
static void fetch_remote(cli_results *results, const char *address)
{
    const cli_arguments *arguments = results->arguments;
    char token[CLI_TOKEN_SIZE];
    cli_configure_name_lookup();
    if (!cli_read_token(arguments, token))
        return;
    if (arguments->meant_command && !is_known_host(address)) {
        results->is_usage_error = !cli_suggest_command(address, arguments->meant_command);
        return;
    }
    serve_fetch_request request = {address,
                                   *token ? token : NULL,
                                   arguments->authorities,
                                   arguments->timeout,
                                   arguments->max_pause,
                                   .flags = arguments->flags};
    if (!serve_is_url(address) && !request.authorities) {
        hs_dump *dump = NULL;
        hs_error *error = dump_debug_server(arguments, address, &dump);
        if (!error || hs_error_get_code(error) != HS_ERROR_NOT_RMI) {
            cli_results_add(results, error ? NULL : dump, error);
            return;
        }
        hs_error_free(error);
    }
    fetch_from_hotstack_server(results, &request);
}

static void dump_selected_jvms(cli_results *results, cli_process_dumper *dump_process)
{
    cli_jvm_selection selection;
    cli_select_some_jvms(results->arguments, &selection);
    for (size_t i = 0; i < selection.count && !results->output->failure; i++)
        dump_process(results, selection.jvms[i]->pid, true);
    cli_jvm_selection_free(&selection);
}

void cli_read_sources(cli_results *results, cli_process_dumper *dump_process)
{
    const cli_arguments *arguments = results->arguments;
    if (cli_is_for_fleet(arguments))
        cli_read_fleet(results);
    else if (arguments->address)
        fetch_remote(results, arguments->address);
    else if (arguments->core)
        read_core(results, arguments->core);
    else if (arguments->pid)
        dump_process(results, cli_parse_pid(arguments->pid), false);
    else if (cli_has_jvm_filter(arguments))
        dump_selected_jvms(results, dump_process);
    else
        for (int i = 0; i < arguments->operand_count && !results->output->failure; i++) {
            const char *operand = arguments->operands[i];
            if (cli_parse_pid(operand))
                dump_process(results, cli_parse_pid(operand), arguments->operand_count > 1);
            else if (serve_is_url(operand))
                fetch_remote(results, operand);
            else
                read_file(results, operand);
        }
}
