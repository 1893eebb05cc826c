#include "render/value_text.h"

#include "base/text.h"
#include "model/labels.h"
#include "model/words.h"

#include <inttypes.h>

#define INDENT "    "

/* These end a line, or turn the direction of what follows. */
static bool is_layout_control(uint32_t character)
{
    return (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void hs_add_escaped(hs_buffer *out, const char *text, char quote)
{
    static const char specials[] = "\n\r\t", letters[] = "nrt";
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character = hs_decode_character(&text, end);
        const char *special =
            character && character < ' ' ? strchr(specials, (int)character) : NULL;
        if (special)
            hs_buffer_format(out, "\\%c", letters[special - specials]);
        else if (quote && (character == (uint32_t)quote || character == '\\'))
            hs_buffer_format(out, "\\%c", (int)character);
        else if (character < ' ' || (character >= 0x7f && character < 0xa0) ||
                 is_layout_control(character))
            hs_buffer_format(out, "\\u%04" PRIx32, character);
        else
            hs_add_character(out, character);
    }
}

static void add_quoted(hs_buffer *out, const char *text, char quote)
{
    hs_buffer_add_char(out, quote);
    hs_add_escaped(out, text, quote);
    hs_buffer_add_char(out, quote);
}

static void add_name(hs_buffer *out, const char *before, const char *name, const char *after)
{
    hs_buffer_add_string(out, before);
    hs_add_escaped(out, hs_or_unknown(name), 0);
    hs_buffer_add_string(out, after);
}

static void add_object(hs_buffer *out, const hs_value *value)
{
    if (value->is_scalar_replaced)
        hs_buffer_add_string(out, "<scalar replaced>");
    else
        hs_buffer_format(out, "<" HS_ADDRESS ">", value->address);
    add_name(out, " (a ", value->class_name, "");
    if (value->size >= 0)
        hs_buffer_format(out, ", %s %" PRId64 "%s",
                         hs_ends_with(hs_or_unknown(value->class_name), "[]") ? "length" : "size",
                         value->size, value->is_size_partial ? " or more" : "");
    hs_buffer_add_string(out, value->is_repeated ? ", shown elsewhere)" : ")");
}

void hs_add_value(hs_buffer *out, const hs_value *value)
{
    const char *text = hs_or_unknown(value->text);
    switch (value->kind) {
    case HS_VALUE_UNAVAILABLE:
        add_name(out, "<unavailable: ", text, ">");
        break;
    case HS_VALUE_NULL:
        hs_buffer_add_string(out, "null");
        break;
    case HS_VALUE_CHAR:
        add_quoted(out, text, '\'');
        break;
    case HS_VALUE_STRING:
        add_quoted(out, text, '"');
        if (value->is_cut)
            hs_buffer_format(out, "... (cut; %" PRId64 " characters in all)", value->size);
        break;
    case HS_VALUE_ENUM:
        add_name(out, "", value->class_name, ".");
        add_name(out, "", text, "");
        break;
    case HS_VALUE_CLASS:
        add_name(out, "class ", text, "");
        break;
    case HS_VALUE_OBJECT:
        add_object(out, value);
        break;
    default:
        add_name(out, "", text, "");
    }
}

static void add_declaration(hs_buffer *out, const hs_value *value)
{
    if (value->type)
        add_name(out, "", value->type, " ");
    if (value->name)
        add_name(out, "", value->name, " = ");
}

/* With the members of a scalar replaced object, which has no address to inspect them by. */
static void add_on_one_line(hs_buffer *out, const hs_value *value)
{
    hs_add_value(out, value);
    const hs_value *first = value->fields ? value->fields : value->elements;
    for (const hs_value *member = first; member; member = member->next) {
        hs_buffer_add_string(out, member == first ? " {" : ", ");
        if (member->name)
            add_name(out, "", member->name, " = ");
        add_on_one_line(out, member);
    }
    if (first)
        hs_buffer_add_string(out, value->is_cut ? ", ...}" : "}");
}

void hs_add_locals(hs_buffer *out, const hs_value *first)
{
    for (const hs_value *local = first; local; local = local->next) {
        hs_buffer_add_string(out,
                             local->is_argument ? "\t- " HS_ARGUMENT_LEAD : "\t- " HS_LOCAL_LEAD);
        add_declaration(out, local);
        add_on_one_line(out, local);
        hs_buffer_add_char(out, '\n');
    }
}

static void indent(hs_buffer *out, unsigned level)
{
    for (unsigned i = 0; i < level; i++)
        hs_buffer_add_string(out, INDENT);
}

static void add_members(hs_writer *writer, const hs_value *value, unsigned level);

static void add_tree(hs_writer *writer, const hs_value *value, unsigned level)
{
    hs_add_value(&writer->text, value);
    hs_buffer_add_char(&writer->text, '\n');
    hs_writer_flush_some(writer);
    add_members(writer, value, level + 1);
}

static void add_element(hs_writer *writer, const hs_value *element, int64_t index, unsigned level)
{
    hs_buffer *out = &writer->text;
    const hs_value *key = element->key;
    indent(out, level);
    if (!key) {
        hs_buffer_format(out, "[%" PRId64 "] = ", index);
    } else if (key->fields || key->elements) {
        add_tree(writer, key, level);
        indent(out, level);
        hs_buffer_add_string(out, "=> ");
    } else {
        hs_add_value(out, key);
        hs_buffer_add_string(out, " => ");
    }
    add_tree(writer, element, level);
}

static void add_members(hs_writer *writer, const hs_value *value, unsigned level)
{
    hs_buffer *out = &writer->text;
    for (const hs_value *field = value->fields; field; field = field->next) {
        indent(out, level);
        add_declaration(out, field);
        add_tree(writer, field, level);
    }
    int64_t count = 0;
    for (const hs_value *element = value->elements; element; element = element->next)
        add_element(writer, element, count++, level);
    if (!value->is_expanded || !value->is_cut)
        return;
    indent(out, level);
    if (value->size > count)
        hs_buffer_format(out, "... and %" PRId64 " more\n", value->size - count);
    else
        hs_buffer_add_string(out, "... (cut)\n");
}

void hs_add_value_tree(hs_writer *writer, const hs_value *value)
{
    add_declaration(&writer->text, value);
    add_tree(writer, value, 0);
}
