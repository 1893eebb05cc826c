#include "parse/text_dumps.h"

#include "base/instant.h"
#include "base/text.h"
#include "model/words.h"
#include "parse/deadlock_report.h"
#include "parse/entry.h"
#include "parse/header.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define NAME_LINE_LIMIT 64
#define NAME_SIZE_LIMIT 8192
#define TIME_LENGTH (sizeof "2000-01-01 00:00:00" - 1)
#define PREFIX_REACH 512
#define TITLE "Full thread dump "
#define AGENT_TITLE "Deadlock Detection:"
#define AGENT_STATE ": (state = "

char *hs_find_text_start(char *line)
{
    char *quote = strchr(line, '"'), *found;
    if (!quote) {
        if ((found = strstr(line, TITLE)) || (found = strstr(line, AGENT_TITLE)))
            return found;
        return strstr(line, AGENT_STATE) ? strstr(line, "Thread ") : NULL;
    }
    if (quote > line && quote[-1] == '=') /* a field of a structured log */
        return NULL;
    /* Thread.dump_to_file puts "#12 " before the name. */
    for (found = quote > line + 2 && quote[-1] == ' ' ? quote - 2 : line;
         found > line && isdigit((unsigned char)*found);)
        found--;
    found = *found == '#' && isdigit((unsigned char)found[1]) &&
                    found + strspn(found + 1, "0123456789") + 2 == quote
                ? found
                : quote;
    hs_header header;
    return hs_parse_header(found, &header) && header.is_certain ? found : NULL;
}

/* A thread's root is easy to know. */
static bool has_reached_root(const hs_text_parser *parser)
{
    const hs_frames *frames = &parser->builder->frames;
    const char *last = frames->count ? frames->items[frames->count - 1].routine->name : NULL;
    return last ? hs_equal(last, "run") || hs_equal(last, "main") : !parser->at.thread->is_java;
}

static bool looks_whole(const hs_text_parser *parser)
{
    if (parser->at.part != HS_AMONG_THREADS || parser->at.expects_trailer)
        return false;
    /* Pasting loses the blank line at the end. */
    return !parser->at.thread || parser->at.blank_lines || !parser->at.takes_frames ||
           has_reached_root(parser);
}

void hs_end_text(hs_text_parser *parser)
{
    hs_builder_finish(parser->builder, !looks_whole(parser));
    hs_buffer_truncate(&parser->opening, 0);
    parser->at = (struct hs_text_progress){0};
}

void hs_note_log_time(hs_text_parser *parser, const char *prefix, const char *line)
{
    if (!hs_after(line, TITLE))
        return;
    parser->last_instant = 0;
    for (const char *at = prefix;
         at < line && at - prefix < PREFIX_REACH && parser->last_instant <= 0; at++)
        if (isdigit((unsigned char)*at) && (at == prefix || !isdigit((unsigned char)at[-1])))
            parser->last_instant = hs_parse_instant(at);
}

static void take_time(hs_text_parser *parser, hs_dump *dump)
{
    dump->time = parser->last_time[0] ? hs_arena_string(&dump->arena, parser->last_time) : NULL;
    dump->instant = parser->last_instant > 0 ? parser->last_instant : HS_UNKNOWN;
    parser->last_time[0] = '\0';
    parser->last_instant = parser->last_number = 0;
}

/* "NAME (VERSION MODE):" */
static void take_title(hs_text_parser *parser, const char *title)
{
    hs_end_text(parser);
    hs_dump *dump = hs_builder_dump(parser->builder);
    const char *open = strrchr(title, '(');
    if (!dump || !open || open == title || !isdigit((unsigned char)open[1]))
        return;
    const char *version = open + 1, *mode = version + strcspn(version, " ");
    take_time(parser, dump);
    dump->vm_name = hs_arena_text(&dump->arena, title, (size_t)(open - title - 1));
    dump->vm_version = hs_arena_text(&dump->arena, version, (size_t)(mode - version));
    mode += *mode == ' ';
    dump->vm_mode = hs_arena_text(&dump->arena, mode, strcspn(mode, ")"));
    dump->release = hs_release_of(dump->vm_version);
    parser->at.has_title = true;
}

static void start_thread(hs_text_parser *parser, hs_header *header)
{
    hs_builder *builder = parser->builder;
    hs_thread *thread = &header->thread;
    char *name = (char *)header->name;
    if (name)
        name[header->name_length] = '\0';
    thread->name = name;
    if (hs_builder_has_thread(builder, thread)) {
        struct hs_text_progress before = parser->at;
        hs_builder_finish(builder, !looks_whole(parser));
        parser->at = (struct hs_text_progress){.is_double_spaced = before.is_double_spaced};
    }
    hs_dump *dump = hs_builder_dump(builder);
    if (!dump)
        return;
    /* Thread.dump_to_file has no title, but starts with the pid and the time. */
    if (header->is_numbered_first && !dump->threads.count) {
        dump->pid =
            parser->last_instant > 0 && parser->last_number > 0 ? parser->last_number : HS_UNKNOWN;
        take_time(parser, dump);
    }
    thread->name = name ? hs_arena_string(&dump->arena, name)
                        : hs_arena_format(&dump->arena, "Thread %lld", (long long)thread->nid);
    thread->end = thread->is_java ? HS_END_ROOT : HS_END_NOT_JAVA;
    /* The JVM ends its own dumps with a line of counts. Ours and others' have none. */
    parser->at.expects_trailer |=
        parser->at.has_title && dump->release == 8 && thread->has_os_priority && thread->cpu_ms < 0;
    parser->at.thread = hs_builder_add_thread(builder, thread);
    parser->at.takes_frames = parser->at.is_after_header = true;
    parser->at.part = HS_AMONG_THREADS;
    parser->at.opening_lines = 0;
}

/* "Thread 123: (state = BLOCKED)". That state is the VM's own, and says little of Java's. */
static bool take_agent_header(hs_text_parser *parser, const char *line)
{
    const char *id = hs_after(line, "Thread ");
    if (!id || !hs_after(id + strspn(id, "0123456789"), AGENT_STATE))
        return false;
    hs_header header = {.thread = hs_blank_thread()};
    header.thread.nid = strtoll(id, NULL, 10);
    header.thread.is_java = true;
    header.thread.state = strstr(id, "= IN_") ? "RUNNABLE" : NULL;
    start_thread(parser, &header);
    return true;
}

/* A name may hold newlines, and a header may be no more than a name: the lines after it tell. */
static bool continue_opening(hs_text_parser *parser, char *line, const char *content)
{
    hs_buffer *opening = &parser->opening;
    hs_header header;
    if ((hs_after(content, "java.lang.Thread.State") || hs_after(content, "at ")) &&
        parser->at.opening_lines == 1 && hs_parse_header(hs_buffer_text(opening), &header)) {
        start_thread(parser, &header);
        return false;
    }
    if (hs_after(content, "at ") && hs_ends_with(content, ")")) { /* a frame is no part of a name */
        parser->at.opening_lines = 0;
        return false;
    }
    hs_buffer_add_char(opening, '\n');
    hs_buffer_add_string(opening, line);
    parser->at.opening_lines =
        opening->length < NAME_SIZE_LIMIT && parser->at.opening_lines < NAME_LINE_LIMIT
            ? parser->at.opening_lines + 1
            : 0;
    if (!strchr(line, '"') || !hs_parse_header(hs_buffer_text(opening), &header) ||
        !header.is_certain)
        return false;
    start_thread(parser, &header);
    return true;
}

static bool take_header(hs_text_parser *parser, char *line, char *content)
{
    hs_header header;
    bool opens = *content == '"' || (*content == '#' && strstr(content, " \""));
    if (opens && hs_parse_header(content, &header) && header.is_certain) {
        start_thread(parser, &header);
        return true;
    }
    if (parser->at.opening_lines && continue_opening(parser, line, content))
        return true;
    if (opens) {
        hs_buffer_truncate(&parser->opening, 0);
        hs_buffer_add_string(&parser->opening, content);
        parser->at.opening_lines = 1;
    }
    return *content == 'T' && take_agent_header(parser, content);
}

/* The lines between the title and the first thread. */
static bool take_preamble(hs_builder *builder, const char *line)
{
    hs_dump *dump = builder->dump;
    const char *value;
    if ((value = hs_after(line, "JDK version: ")))
        dump->jdk = hs_arena_string(&dump->arena, value);
    else if ((value = hs_after(line, HS_GAP_LEAD)))
        hs_dump_add_gap(dump, "%s", value);
    else if ((value = hs_after(line, HS_DEPTH_LEAD)))
        builder->depth_limit = strtoul(value, NULL, 10);
    else if (hs_equal(line, HS_UNTESTED_LINE))
        return dump->is_untested = true;
    return value;
}

/* The lines that divide a dump. */
static bool take_section(hs_text_parser *parser, const char *line)
{
    hs_builder *builder = parser->builder;
    if (hs_after(line, "Threads class SMR info")) {
        parser->at.expects_trailer = true;
    } else if (hs_after(line, "JNI global ref")) {
        builder->dump->was_checked_by_jvm = true;
        if (!parser->at.has_title)
            hs_dump_add_note(builder->dump,
                             "the dump in %s lacks its title, and perhaps its first threads",
                             builder->name);
        parser->at.expects_trailer = parser->at.takes_frames = false;
    } else if (hs_after(line, "Found one Java-level deadlock")) {
        parser->at.part = HS_IN_REPORT;
        parser->at.takes_frames = false;
        builder->dump->has_lock_data = true;
        hs_begin_report(&builder->scratch, &builder->reported);
    } else if (hs_after(line, "Java stack information for the threads listed above")) {
        parser->at.part = HS_IN_REPEATS;
    } else if (hs_after(line, "Found ") && strstr(line, " deadlock")) {
        parser->at.part = HS_AMONG_THREADS;
    } else {
        return false;
    }
    parser->at.opening_lines = 0;
    return true;
}

static bool take_title_or_section(hs_text_parser *parser, const char *line)
{
    hs_builder *builder = parser->builder;
    if (hs_after(line, TITLE)) {
        take_title(parser, line + strlen(TITLE));
    } else if (hs_after(line, AGENT_TITLE)) {
        hs_end_text(parser);
        if (hs_builder_dump(builder))
            builder->dump->was_checked_by_jvm = true;
    } else {
        return builder->dump && (take_section(parser, line) ||
                                 (!builder->dump->threads.count && take_preamble(builder, line)));
    }
    return true;
}

static char *skip_indentation(char *line)
{
    for (;;) {
        line += strspn(line, " \t");
        /* How rsyslog, and careless logging, write a tab; and a space that a web page made. */
        if (*line == '#' && hs_after(line, "#011"))
            line += 4;
        else if (hs_after(line, "\\t") || hs_after(line, "\xc2\xa0"))
            line += 2;
        else
            return line;
    }
}

static bool starts_exception(const char *line)
{
    static const char *const endings[] = {"Exception", "Error", "Throwable"};
    for (size_t i = 0; i < HS_COUNT(endings); i++)
        for (const char *rest = line; (rest = strstr(rest, endings[i]));) {
            rest += strlen(endings[i]);
            if (*rest == ':' || !rest[strspn(rest, " ")])
                return true;
        }
    return false;
}

/* Other output may come between the lines of a stack. An exception's frames are not the thread's.
 */
static void take_foreign_line(hs_text_parser *parser, const char *line, bool follows_blank)
{
    if (parser->at.takes_frames && (follows_blank || starts_exception(line))) {
        parser->builder->is_interrupted |=
            !follows_blank && parser->builder->frames.count && !has_reached_root(parser);
        parser->at.takes_frames = false;
    }
    size_t length = isdigit((unsigned char)*line) ? strlen(line) : 0;
    while (length && line[length - 1] == ' ')
        length--;
    bool is_instant = length > TIME_LENGTH && length < sizeof parser->last_time &&
                      line[length - 1] == 'Z' && hs_parse_instant(line) > 0;
    if (is_instant || (length == TIME_LENGTH && line[4] == '-')) {
        snprintf(parser->last_time, sizeof parser->last_time, "%.*s", (int)length, line);
        parser->last_instant = is_instant ? hs_parse_instant(line) : 0;
    } else if (length && !parser->last_instant) {
        parser->last_number = hs_parse_count(line);
    }
}

void hs_take_text_line(hs_text_parser *parser, char *line)
{
    hs_builder *builder = parser->builder;
    struct hs_text_progress *at = &parser->at;
    char *content = skip_indentation(line);
    if (!*content) {
        if (at->opening_lines && !at->is_double_spaced &&
            !hs_ends_with(hs_buffer_text(&parser->opening), "\""))
            continue_opening(parser, line, content);
        at->blank_lines += at->blank_lines < 9;
        return;
    }
    int blank_lines = at->blank_lines;
    bool is_after_header = at->is_after_header;
    at->blank_lines = 0;
    at->is_after_header = false;
    bool is_folded =
        isdigit((unsigned char)*content) && strstr(content, " threads with the same stack: ");
    builder->is_folded |= is_folded;
    bool is_usual = *content == 'a' && !at->opening_lines;
    if (!is_usual && (take_title_or_section(parser, content) || take_header(parser, line, content)))
        return;
    if (at->part == HS_IN_REPORT)
        hs_take_report_line(&builder->scratch, &builder->reported, builder->dump, content);
    else if (at->part == HS_AMONG_THREADS && at->thread &&
             hs_take_entry_line(builder, at->thread, at->takes_frames, content))
        at->is_double_spaced |= is_after_header && blank_lines && *content == 'j';
    else
        take_foreign_line(parser, content, blank_lines > at->is_double_spaced);
}
