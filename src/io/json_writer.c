#include "io/json_writer.h"

#include "base/text.h"

#include <inttypes.h>

static void begin_value(hs_json *json, const char *key)
{
    if (json->has_key) {
        json->has_key = false;
        return;
    }
    if (json->needs_comma)
        hs_buffer_add_char(json->out, ',');
    if (json->needs_comma || json->breaks_line)
        hs_buffer_add_char(json->out, json->breaks_line ? '\n' : ' ');
    json->needs_comma = true;
    json->breaks_line = false;
    if (key) {
        hs_buffer_add_char(json->out, '"');
        hs_buffer_add_string(json->out, key);
        hs_buffer_add_string(json->out, "\": ");
    }
}

static void add_literal(hs_json *json, const char *key, const char *literal)
{
    begin_value(json, key);
    hs_buffer_add_string(json->out, literal);
}

void hs_json_open(hs_json *json, const char *key, char bracket)
{
    begin_value(json, key);
    hs_buffer_add_char(json->out, bracket);
    json->needs_comma = false;
}

void hs_json_close(hs_json *json, char bracket)
{
    hs_buffer_add_char(json->out, bracket);
    json->needs_comma = true;
}

/* Without its '<', no text can end the element of a page that holds it. */
static bool is_plain(const hs_json *json, char byte)
{
    return byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\' &&
           (byte != '<' || !json->is_in_page);
}

void hs_json_string(hs_json *json, const char *key, const char *text)
{
    add_literal(json, key, text ? "\"" : "null");
    if (!text)
        return;
    for (const char *end = text + strlen(text); text < end;) {
        const char *start = text;
        while (is_plain(json, *text))
            text++;
        hs_buffer_add(json->out, start, (size_t)(text - start));
        if (text == end)
            break;
        uint32_t character = hs_decode_character(&text, end);
        if (character == '"' || character == '\\')
            hs_buffer_format(json->out, "\\%c", (int)character);
        else if (character < 0xa0 || character == 0x2028 || character == 0x2029)
            hs_buffer_format(json->out, "\\u%04" PRIx32, character);
        else
            hs_add_character(json->out, character);
    }
    hs_buffer_add_char(json->out, '"');
}

void hs_json_count(hs_json *json, const char *key, int64_t number)
{
    add_literal(json, key, number < 0 ? "null" : "");
    if (number >= 0)
        hs_buffer_add_number(json->out, (uint64_t)number);
}

void hs_json_signed(hs_json *json, const char *key, int number)
{
    begin_value(json, key);
    hs_buffer_format(json->out, "%d", number);
}

void hs_json_decimal(hs_json *json, const char *key, double number)
{
    add_literal(json, key, number >= 0 ? hs_decimal(number).text : "null");
}

void hs_json_address(hs_json *json, const char *key, uint64_t address)
{
    add_literal(json, key, address ? "" : "null");
    if (address)
        hs_buffer_format(json->out, "\"0x%016" PRIx64 "\"", address);
}

void hs_json_bool(hs_json *json, const char *key, bool value)
{
    add_literal(json, key, value ? "true" : "false");
}

/* Gives NULL unless there is a digit. */
static const char *skip_digits(const char *text)
{
    size_t count = strspn(text, "0123456789");
    return count ? text + count : NULL;
}

static bool is_number(const char *text)
{
    text += *text == '-';
    text = *text == '0' ? text + 1 : skip_digits(text);
    if (text && *text == '.')
        text = skip_digits(text + 1);
    if (text && (*text == 'E' || *text == 'e'))
        text = skip_digits(text + 1 + (text[1] == '-' || text[1] == '+'));
    return text && !*text;
}

void hs_json_number_text(hs_json *json, const char *key, const char *text)
{
    (text && is_number(text) ? add_literal : hs_json_string)(json, key, text);
}

void hs_json_key(hs_json *json, const char *key)
{
    hs_json_string(json, NULL, key);
    hs_buffer_add_string(json->out, ": ");
    json->has_key = true;
}
