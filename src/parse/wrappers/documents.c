#include "parse/wrappers/documents.h"

#include "base/text.h"
#include "parse/dialects/json_dumps.h"

#include <ctype.h>

static bool take_whole_dump(hs_documents *documents, const hs_json_value *object)
{
    if (!hs_holds_json_dump(object))
        return false;
    documents->before_dump(documents->context);
    hs_take_json_dump(&documents->builder, object);
    return true;
}

static bool take_item(void *context, const hs_json_value *item)
{
    hs_documents *documents = context;
    hs_builder *builder = &documents->builder;
    if (hs_take_json_thread(builder, item) || take_whole_dump(documents, item) || builder->error)
        return !builder->error;
    hs_builder_count_unread(builder, &builder->unread_parts); /* if the others are threads */
    builder->error = documents->take_record(documents->context, item, false);
    return !builder->error;
}

static void take_outline(hs_documents *documents)
{
    hs_builder *builder = &documents->builder;
    bool is_cut_short = !hs_json_reader_has_ended(documents->reader);
    /* A log cuts a long message in the middle of its string. */
    if (is_cut_short)
        hs_json_reader_feed(documents->reader, "\"", 1);
    const hs_json_value *outline = hs_json_reader_outline(documents->reader);
    builder->is_cut_short = is_cut_short;
    if (outline && !builder->error && !take_whole_dump(documents, outline))
        builder->error = documents->take_record(documents->context, outline, is_cut_short);
    builder->is_cut_short = false;
    const char *limit = hs_json_reader_limit_met(documents->reader);
    if (limit && documents->size > HS_LINE_LIMIT)
        hs_builder_fail_beyond(builder, limit);
}

void hs_end_document(hs_documents *documents)
{
    hs_builder *builder = &documents->builder;
    if (builder->dump && builder->dump->threads.count)
        documents->before_dump(documents->context);
    if (!hs_end_json_dump(builder, documents->reader) && !builder->error)
        take_outline(documents);
    documents->is_open = false;
}

static bool open_document(hs_documents *documents, const char *brackets)
{
    if (!documents->reader)
        documents->reader = hs_json_reader_create(HS_THREAD_LIST_KEY, take_item, documents);
    documents->is_open = documents->reader && hs_json_reader_restart(documents->reader);
    if (!documents->is_open) {
        documents->builder.error = hs_out_of_memory();
        return false;
    }
    hs_json_reader_expect_repeats(documents->reader, "frames"); /* of our own dialect */
    documents->size = documents->builder.unread_parts.count = 0;
    return hs_json_reader_feed(documents->reader, brackets, strlen(brackets));
}

/* False if the text does not continue the document. A reply that is appended to another may start
 * where that ends, for it has no newline. */
static bool feed(hs_documents *documents, hs_line line, const char *from)
{
    hs_json_reader *reader = documents->reader;
    const char *end = line.text + line.length;
    for (bool is_first = true;; is_first = false) {
        size_t length = (size_t)(end - from);
        documents->size += length;
        bool is_whole_line =
            !documents->is_dump && !line.is_continued && length < HS_SHORTEST_DIVIDED_LINE;
        if (hs_json_reader_feed(reader, from, length) &&
            (!is_whole_line || hs_json_reader_feed(reader, "\n", 1)))
            return true;
        bool has_ended = hs_json_reader_has_ended(reader);
        from += has_ended ? hs_json_reader_bytes_taken(reader) : length;
        documents->builder.is_bad_json = !has_ended;
        hs_end_document(documents);
        documents->builder.is_bad_json = false;
        from += from < end ? strspn(from, " \t,") : 0;
        if (from >= end || (*from != '{' && *from != '[') || documents->builder.error ||
            !open_document(documents, ""))
            return has_ended || !is_first;
    }
}

bool hs_continue_document(hs_documents *documents, hs_line line, bool is_rest)
{
    return feed(documents, line,
                is_rest ? line.text : hs_strip_prefix(&documents->prefix, line.text));
}

/* JSON at the start of the line; or, after a prefix, a record or the brackets that open one. */
static char *find_document(hs_line line, char *content)
{
    char *first = content + strspn(content, " \t");
    if (*first == '{' || *first == '[') {
        char next = first[strspn(first, "[{ \t")];
        if (!next || (next == '"' && memchr(first, '{', strcspn(first, "\""))))
            return first;
    }
    char *quote = strchr(line.text, '"');
    if (!quote) {
        char *end = line.text + line.length, *start = end;
        while (start > line.text && start[-1] && strchr("[{ ", start[-1]))
            start--;
        return start < end && *start == ' ' ? strpbrk(start, "[{") : NULL;
    }
    bool may_be_whole = line.length >= HS_SHORTEST_DIVIDED_LINE || hs_ends_with(line.text, "}");
    return quote > line.text && quote[-1] == '{' && may_be_whole ? quote - 1 : NULL;
}

/* A value of logfmt has the escapes of a string of JSON. Gives its quote. */
static char *find_logfmt_value(hs_documents *documents, char *line)
{
    char *key = documents->logfmt_key;
    char *found = *key ? strstr(line, key) : NULL;
    if (found)
        return found + strlen(key) - 1;
    if (!(found = hs_find_word(line, "=\"Full thread dump ", '=')) &&
        !(found = hs_find_word(line, "=\"\\\"", '=')))
        return NULL;
    const char *name = found;
    while (name > line && isalpha((unsigned char)name[-1]) &&
           found - name < (ptrdiff_t)(sizeof documents->logfmt_key - sizeof "=\""))
        name--;
    *(char *)mempcpy(key, name, (size_t)(found - name) + strlen("=\"")) = '\0';
    return found + 1;
}

/* A whole dump in one line, with \n for its newlines. Gives its quote, or the start of the line. */
static char *find_escaped_text(char *line)
{
    char *at = hs_find_word(line, ")\\n", '\\');
    if (!at || !strstr(at, ".java:"))
        return NULL;
    while (at > line && (*at != '"' || at[-1] == '\\'))
        at--;
    return at;
}

bool hs_start_document(hs_documents *documents, hs_line line, char *content)
{
    const char *brackets;
    char *start = hs_find_json_dump(line.text, &brackets);
    documents->is_dump = start;
    bool is_string = !start && !(start = find_document(line, content));
    if (is_string && !(start = find_logfmt_value(documents, line.text)) &&
        !(start = find_escaped_text(line.text)))
        return false;
    if (is_string)
        brackets = *start == '"' ? "[" : "[\"";
    if (open_document(documents, brackets))
        feed(documents, line, start);
    if (documents->is_open && is_string && !line.is_continued) {
        hs_json_reader_feed(documents->reader, "]", 1);
        hs_end_document(documents);
    }
    if (documents->is_open)
        documents->prefix = hs_learn_prefix(line.text, start);
    return true;
}

void hs_documents_free(hs_documents *documents)
{
    if (documents->reader)
        hs_json_reader_free(documents->reader);
    hs_builder_free(&documents->builder);
}
