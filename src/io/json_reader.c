#include "io/json_reader.h"

#include "base/arena.h"
#include "base/map.h"
#include "base/text.h"

#include <stdlib.h>
#include <yajl/yajl_parse.h>

#define DEPTH_LIMIT 32
#define TREE_LIMIT ((size_t)256 << 20)
#define TOKEN_LIMIT ((size_t)32 << 20)
/* yajl scans an unfinished string anew for each piece of it. */
#define RESCAN_LIMIT ((size_t)1 << 30)
#define REPEATS_LIMIT ((size_t)16 << 20)

struct hs_json_reader {
    const char *list_key;
    hs_json_item_receiver *receive;
    void *context;
    yajl_handle parser;
    hs_arena outline, item; /* the latter holds the item in hand */
    hs_arena repeats;
    const char *repeating_key;
    hs_map by_line;
    size_t closed_at;    /* in the text in hand: the end of the last object of a repeating array */
    bool awaits_element; /* of such an array: the parser has just had one, and a comma */
    hs_json_value root, *open[DEPTH_LIMIT + 1];
    size_t depth, item_depth; /* the latter is 0 outside an item */
    size_t unparsed;          /* bytes that were fed since the last value */
    size_t rescanned, item_count;
    const char *key, *limit_met;
    bool has_ended;
};

static hs_arena *arena_of(hs_json_reader *reader)
{
    return reader->item_depth ? &reader->item : &reader->outline;
}

static hs_json_value *add_value(hs_json_reader *reader, unsigned kind, const char *text,
                                size_t length)
{
    hs_arena *arena = arena_of(reader);
    hs_json_value *value = HS_NEW(arena, hs_json_value), *parent = reader->open[reader->depth];
    char *copy = kind == HS_JSON_TEXT ? hs_arena_array(arena, length + 1, 1) : NULL;
    if (!value || arena->failed || arena->total > TREE_LIMIT) {
        reader->limit_met = "256 MiB for one thread or document in JSON";
        return NULL;
    }
    *value = (hs_json_value){.kind = kind,
                             .is_in_array = reader->depth && !reader->key,
                             .key = reader->key,
                             .text = copy ? memcpy(copy, text, length) : NULL};
    reader->key = NULL;
    reader->unparsed = reader->rescanned = 0;
    if (reader->item_depth == reader->depth + 1)
        return value;
    *(parent->last ? &parent->last->next : &parent->first) = value;
    return parent->last = value;
}

static int on_null(void *reader)
{
    return add_value(reader, HS_JSON_NULL, NULL, 0) != NULL;
}

static int on_boolean(void *reader, int value)
{
    return add_value(reader, HS_JSON_TEXT, value ? "true" : "false", value ? 4 : 5) != NULL;
}

static int on_number(void *reader, const char *text, size_t length)
{
    return add_value(reader, HS_JSON_TEXT, text, length) != NULL;
}

/* A NUL within it takes two bytes, as in the JVM's own UTF-8, so that it stays a C string. */
static int on_string(void *reader, const unsigned char *text, size_t length)
{
    if (!memchr(text, '\0', length))
        return on_number(reader, (const char *)text, length);
    HS_AUTO_BUFFER hs_buffer copy = {0};
    for (size_t i = 0; i < length; i++)
        hs_buffer_add(&copy, text[i] ? (const char *)text + i : "\xc0\x80", text[i] ? 1 : 2);
    return on_number(reader, hs_buffer_text(&copy), copy.length);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    hs_json_reader *reader = context;
    reader->key = hs_arena_text(arena_of(reader), (const char *)text, length);
    return true;
}

static int on_array(void *context)
{
    hs_json_reader *reader = context;
    hs_json_value *value = add_value(reader, HS_JSON_NESTED, NULL, 0);
    if (reader->depth == DEPTH_LIMIT)
        reader->limit_met = "32 levels of nesting in JSON";
    if (reader->limit_met)
        return false;
    reader->open[++reader->depth] = value;
    return true;
}

static int on_object(void *context)
{
    hs_json_reader *reader = context;
    const char *list = reader->open[reader->depth]->key;
    if (!reader->item_depth && !reader->key &&
        (list ? hs_equal(list, reader->list_key) : reader->depth == 1))
        reader->item_depth = reader->depth + 1;
    return on_array(reader);
}

static int on_close(void *context)
{
    hs_json_reader *reader = context;
    bool goes_on = true;
    if (reader->depth == reader->item_depth) {
        goes_on = reader->receive(reader->context, reader->open[reader->depth]);
        hs_arena_reset(&reader->item);
        reader->item_depth = 0;
        reader->item_count++;
    }
    reader->has_ended = --reader->depth == 0;
    const char *array = reader->item_depth ? reader->open[reader->depth]->key : NULL;
    if (array && reader->open[reader->depth + 1]->is_in_array && reader->repeating_key &&
        hs_equal(array, reader->repeating_key))
        reader->closed_at = yajl_get_bytes_consumed(reader->parser);
    return goes_on && !reader->has_ended;
}

bool hs_json_reader_restart(hs_json_reader *reader)
{
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,      NULL,
                                             on_number, on_string,  on_object, on_key,
                                             on_close,  on_array,   on_close};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, reader);
    if (!parser)
        return false;
    yajl_config(parser, yajl_dont_validate_strings, 1);
    if (reader->parser)
        yajl_free(reader->parser);
    hs_arena_reset(&reader->outline);
    hs_arena_reset(&reader->item);
    hs_arena_reset(&reader->repeats);
    *reader = (hs_json_reader){reader->list_key, reader->receive,       reader->context,
                               parser,           reader->outline,       reader->item,
                               reader->repeats,  reader->repeating_key, .open = {&reader->root}};
    return true;
}

hs_json_reader *hs_json_reader_create(const char *list_key, hs_json_item_receiver *receive,
                                      void *context)
{
    hs_json_reader *reader = calloc(1, sizeof *reader);
    if (reader)
        *reader = (hs_json_reader){list_key, receive, .context = context};
    if (reader && hs_json_reader_restart(reader))
        return reader;
    free(reader);
    return NULL;
}

void hs_json_reader_expect_repeats(hs_json_reader *reader, const char *array_key)
{
    reader->repeating_key = array_key;
}

static hs_json_value *copy_tree(hs_arena *arena, const hs_json_value *value)
{
    hs_json_value *copy = HS_NEW(arena, hs_json_value);
    if (!copy)
        return NULL;
    *copy = (hs_json_value){
        value->kind, value->is_in_array,
        .key = value->key ? hs_arena_string(arena, value->key) : NULL,
        .text = value->text ? hs_arena_copy(arena, value->text, strlen(value->text) + 1, 1) : NULL};
    for (const hs_json_value *member = value->first; member && !arena->failed;
         member = member->next)
        copy->last = *(copy->last ? &copy->last->next : &copy->first) = copy_tree(arena, member);
    return copy;
}

static bool parse(hs_json_reader *reader, const char *text, size_t length)
{
    reader->closed_at = 0;
    reader->rescanned += reader->unparsed;
    reader->unparsed += length;
    if (reader->unparsed >= TOKEN_LIMIT || reader->rescanned >= RESCAN_LIMIT)
        reader->limit_met = "32 MiB for a string in JSON, or less if it spans many lines";
    bool goes_on = !reader->limit_met && yajl_parse(reader->parser, (const unsigned char *)text,
                                                    length) == yajl_status_ok;
    if (!goes_on || length != 1 || *text != '\n')
        reader->awaits_element = goes_on && reader->closed_at && reader->closed_at + 1 == length &&
                                 text[length - 1] == ',';
    return goes_on;
}

/* A line of one element and its comma leaves the parser as it found it, so it need not see that
 * again. */
bool hs_json_reader_feed(hs_json_reader *reader, const char *text, size_t length)
{
    if (!reader->awaits_element || length < 2 || text[length - 1] != ',')
        return parse(reader, text, length);
    uint64_t hash = hs_hash(HS_HASH_START, text, length) | 1;
    const hs_json_value *known = hs_map_get(&reader->by_line, hash);
    if (known) {
        hs_json_value *value = add_value(reader, HS_JSON_NESTED, NULL, 0);
        if (value)
            *value = *known;
        return value;
    }
    const hs_json_value *array = reader->open[reader->depth], *before = array->last;
    size_t items = reader->item_count;
    if (!parse(reader, text, length))
        return false;
    bool is_one_element = reader->awaits_element && reader->item_count == items &&
                          reader->open[reader->depth] == array && before->next == array->last;
    hs_json_value *copy = is_one_element && reader->repeats.total < REPEATS_LIMIT
                              ? copy_tree(&reader->repeats, array->last)
                              : NULL;
    if (copy && !reader->repeats.failed &&
        hs_map_put(&reader->repeats, &reader->by_line, hash, copy))
        copy->line_hash = hash;
    return true;
}

const hs_json_value *hs_json_reader_outline(const hs_json_reader *reader)
{
    return reader->root.first;
}

bool hs_json_reader_has_ended(const hs_json_reader *reader)
{
    return reader->has_ended;
}

size_t hs_json_reader_bytes_taken(const hs_json_reader *reader)
{
    return yajl_get_bytes_consumed(reader->parser);
}

const char *hs_json_reader_limit_met(const hs_json_reader *reader)
{
    return reader->limit_met;
}

void hs_json_reader_free(hs_json_reader *reader)
{
    yajl_free(reader->parser);
    hs_arena_free(&reader->outline);
    hs_arena_free(&reader->item);
    hs_arena_free(&reader->repeats);
    free(reader);
}

const hs_json_value *hs_json_member(const hs_json_value *object, const char *key)
{
    for (const hs_json_value *member = object ? object->first : NULL; member; member = member->next)
        if (member->key && *member->key == *key && hs_equal(member->key, key))
            return member->kind == HS_JSON_NULL ? NULL : member;
    return NULL;
}

char *hs_json_text(const hs_json_value *object, const char *key)
{
    const hs_json_value *member = hs_json_member(object, key);
    return member ? member->text : NULL;
}

int64_t hs_json_integer(const hs_json_value *object, const char *key, int64_t otherwise)
{
    const char *text = hs_json_text(object, key);
    if (!text)
        return otherwise;
    return hs_after(text, "0x") ? (int64_t)strtoull(text, NULL, 16) : strtoll(text, NULL, 10);
}

bool hs_json_flag(const hs_json_value *object, const char *key)
{
    const char *text = hs_json_text(object, key);
    return text && hs_equal(text, "true");
}
