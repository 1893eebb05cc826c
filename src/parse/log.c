#include "parse/log.h"

#include "base/text.h"

void hs_open_log(hs_log_parser *parser, const hs_builder *like)
{
    parser->builder =
        (hs_builder){like->name, like->receive, like->context, like->dump_count, .pod = like->pod};
    parser->text.builder = &parser->builder;
}

static void learn_prefix(hs_log_parser *parser, const char *line, const char *start)
{
    parser->prefix_words = parser->prefix_tail = 0;
    for (const char *at = line; at < start; at++) {
        bool is_space = *at == ' ' || *at == '\t';
        parser->prefix_words += is_space && parser->prefix_tail;
        parser->prefix_tail = is_space ? 0 : parser->prefix_tail + 1;
    }
}

/* A logger puts its prefix only before the first line of a message. */
static bool lacks_prefix(const char *line)
{
    static const char *const starts[] = {
        "at ", "- ", "java.lang.Thread.State", "Locked ownable", "Number of locked", "..."};
    line += strspn(line, " \t");
    for (size_t i = 0; i < HS_COUNT(starts); i++)
        if (hs_after(line, starts[i]))
            return true;
    return false;
}

static char *strip_prefix(const hs_log_parser *parser, char *line)
{
    if (!(parser->prefix_words + parser->prefix_tail) || lacks_prefix(line))
        return line;
    for (size_t i = 0; i < parser->prefix_words; i++) {
        line += strspn(line, " \t");
        line += strcspn(line, " \t");
    }
    line += parser->prefix_words && *line;
    return line + strnlen(line, parser->prefix_tail);
}

static void feed_json(hs_log_parser *parser, const char *text, size_t length)
{
    if (parser->json && !hs_json_reader_feed(parser->json, text, length)) {
        hs_end_json(&parser->builder, parser->json);
        parser->json = NULL;
    }
}

static void take_new_line(hs_log_parser *parser, hs_line line)
{
    const char *brackets;
    char *content = strip_prefix(parser, line.text);
    /* Frames and locks are by far the most common lines, and can start nothing. */
    const char *first = content + strspn(content, " \t");
    bool is_frame = hs_after(first, "at ") || (parser->builder.dump && hs_after(first, "- "));
    char *start = is_frame ? NULL : hs_find_json_start(line.text, !parser->has_begun, &brackets);
    if (start) {
        hs_end_text(&parser->text);
        learn_prefix(parser, line.text, start);
        parser->json = hs_begin_json(&parser->builder);
        feed_json(parser, brackets, strlen(brackets));
        feed_json(parser, start, line.length - (size_t)(start - line.text));
        return;
    }
    if (line.is_continued)
        return;
    /* The end of a name that holds a newline may look like a header behind a prefix. */
    start = is_frame || (parser->text.at.opening_lines && parser->builder.dump)
                ? NULL
                : hs_find_text_start(line.text);
    if (start && start != first) {
        learn_prefix(parser, line.text, start);
        content = start;
    }
    if (start)
        hs_note_log_time(&parser->text, line.text, start);
    hs_take_text_line(&parser->text, content);
}

hs_error *hs_take_log_line(hs_log_parser *parser, hs_line line)
{
    if (parser->json) {
        const char *content = parser->is_continued ? line.text : strip_prefix(parser, line.text);
        feed_json(parser, content, line.length - (size_t)(content - line.text));
    } else if (!parser->is_continued) {
        take_new_line(parser, line);
    }
    parser->has_begun |= line.text[strspn(line.text, " \t")] != '\0';
    parser->is_continued = line.is_continued;
    return hs_error_take(&parser->builder.error);
}

hs_error *hs_close_log(hs_log_parser *parser, hs_error *error)
{
    hs_builder *builder = &parser->builder;
    builder->error = error;
    if (parser->json)
        hs_end_json(&parser->builder, parser->json);
    hs_end_text(&parser->text);
    error = hs_error_take(&builder->error);
    hs_buffer_free(&parser->text.opening);
    hs_builder_free(builder);
    return error;
}
