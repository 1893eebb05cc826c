#include "proc/launch_options.h"

#include "base/text.h"
#include "proc/as_user.h"
#include "proc/root.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>

#define SOURCE_LIMIT ((size_t)4 << 20)
#define FILE_COUNT_LIMIT 16

typedef struct {
    const hs_process *process;
    int root;
    hs_launch_options *options;
    int files_read;
    bool skip_value, past_options;
    hs_buffer command;
} reader;

typedef void word_handler(reader *state, const char *word);

/* Splits at white space, outside quotes; a word that starts with # hides the rest of its line. */
static void each_word(reader *state, const char *text, word_handler *handle)
{
    HS_AUTO_BUFFER hs_buffer word = {0};
    for (char quote = 0;; text++) {
        if (*text == '#' && !quote && word.length == 0)
            text += strcspn(text, "\n");
        if (!*text || (!quote && isspace((unsigned char)*text))) {
            if (word.length)
                handle(state, hs_buffer_text(&word));
            hs_buffer_truncate(&word, 0);
            if (!*text)
                return;
        } else if (quote ? *text == quote : *text == '"' || *text == '\'') {
            quote = (char)(quote ? 0 : *text);
        } else {
            hs_buffer_add_char(&word, *text);
        }
    }
}

static void each_word_of_file(reader *state, const char *path, word_handler *handle)
{
    HS_AUTO_FD int start = -1;
    if (path[0] != '/')
        start = hs_process_open_entry(state->process, "cwd", O_PATH | O_DIRECTORY);
    HS_AUTO_FD int file = hs_open_in_root(path[0] == '/' ? state->root : start, path);
    HS_AUTO_BUFFER hs_buffer text = {0};
    if (++state->files_read > FILE_COUNT_LIMIT || file < 0 ||
        hs_read_all(file, SOURCE_LIMIT, &text))
        state->options->complete = false;
    else
        each_word(state, hs_buffer_text(&text), handle);
}

static void take_flag(reader *state, const char *flag)
{
    const char *directory = hs_after(flag, "AltTempDir=");
    if (directory)
        snprintf(state->options->other_tmp, sizeof state->options->other_tmp, "%s", directory);
    if (*flag != '+' && *flag != '-')
        return;
    if (hs_equal(flag + 1, "DisableAttachMechanism"))
        state->options->attach_disabled = *flag == '+';
    else if (hs_equal(flag + 1, "ReduceSignalUsage"))
        state->options->reduced_signals = *flag == '+';
}

static void take_vm_option(reader *state, const char *word)
{
    const char *value;
    if (hs_equal(word, "-Xrs"))
        state->options->reduced_signals = true;
    else if ((value = hs_after(word, "-XX:Flags=")))
        each_word_of_file(state, value, take_flag);
    else if ((value = hs_after(word, "-XX:VMOptionsFile=")))
        each_word_of_file(state, value, take_vm_option);
    else if ((value = hs_after(word, "-XX:")))
        take_flag(state, value);
}

static bool has_separate_value(const char *word)
{
    static const char *const options[] = {"-cp",
                                          "-classpath",
                                          "--class-path",
                                          "-p",
                                          "--module-path",
                                          "--add-modules",
                                          "--add-opens",
                                          "--add-exports",
                                          "--add-reads",
                                          "--limit-modules",
                                          "--upgrade-module-path",
                                          "--patch-module",
                                          "--source",
                                          "--enable-native-access"};
    for (size_t i = 0; i < HS_COUNT(options); i++)
        if (hs_equal(word, options[i]))
            return true;
    return false;
}

static void take_launcher_argument(reader *state, const char *word)
{
    if (state->past_options) {
        hs_buffer_format(&state->command, " %s", word);
    } else if (word[0] == '@') {
        each_word_of_file(state, word + 1, take_launcher_argument);
    } else if (state->skip_value) {
        state->skip_value = false;
    } else if (word[0] == '-') {
        state->skip_value = has_separate_value(word);
        take_vm_option(state, word);
    } else {
        state->past_options = true;
        hs_buffer_add_string(&state->command, word);
    }
}

static void each_word_of_variable(reader *state, const hs_buffer *environment, const char *prefix,
                                  word_handler *handle)
{
    for (size_t at = 0; at < environment->length; at += strlen(environment->data + at) + 1) {
        const char *value = hs_after(environment->data + at, prefix);
        if (value)
            each_word(state, value, handle);
    }
}

void hs_read_launch_options(const hs_process *process, int root, hs_launch_options *options)
{
    HS_AUTO_BUFFER hs_buffer environment = {0}, arguments = {0};
    *options = (hs_launch_options){.complete = true};
    if (hs_process_read_entry(process, "environ", SOURCE_LIMIT, &environment))
        options->complete = false;
    if (hs_process_read_entry(process, "cmdline", SOURCE_LIMIT, &arguments))
        options->complete = false;

    /* In the JVM's order: a later setting wins. */
    reader state = {.process = process, .root = root, .options = options};
    each_word_of_variable(&state, &environment, "JAVA_TOOL_OPTIONS=", take_vm_option);
    each_word_of_variable(&state, &environment, "JDK_JAVA_OPTIONS=", take_launcher_argument);
    for (size_t at = 0; at < arguments.length; at += strlen(arguments.data + at) + 1)
        if (at > 0)
            take_launcher_argument(&state, arguments.data + at);
    each_word_of_variable(&state, &environment, "_JAVA_OPTIONS=", take_vm_option);

    snprintf(options->command, sizeof options->command, "%s", hs_buffer_text(&state.command));
    hs_buffer_free(&state.command);
}
