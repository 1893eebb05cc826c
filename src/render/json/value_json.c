#include "render/json/value_json.h"

#include "base/text.h"
#include "model/words.h"

static void add_value(hs_json *json, const char *key, const hs_value *value)
{
    hs_json_open(json, key, '{');
    hs_json_value_members(json, value);
    hs_json_close(json, '}');
}

void hs_json_values(hs_json *json, const char *key, const hs_value *first)
{
    hs_json_open(json, key, '[');
    for (const hs_value *value = first; value; value = value->next) {
        json->breaks_line = true;
        add_value(json, NULL, value);
    }
    hs_json_close(json, ']');
}

static void add_flag(hs_json *json, const char *key, bool is_set)
{
    if (is_set)
        hs_json_bool(json, key, true);
}

static void add_identity(hs_json *json, const hs_value *value)
{
    if (value->class_name)
        hs_json_string(json, "class", value->class_name);
    if (value->address)
        hs_json_address(json, "address", value->address);
    if (value->size >= 0)
        hs_json_count(json, "size", value->size);
    add_flag(json, "size_is_partial", value->is_size_partial);
    add_flag(json, "cut", value->is_cut);
    add_flag(json, "scalar_replaced", value->is_scalar_replaced);
    add_flag(json, "repeated", value->is_repeated);
    if (value->fields || (value->is_expanded && value->size < 0))
        hs_json_values(json, "fields", value->fields);
    if (value->elements || (value->is_expanded && value->size >= 0))
        hs_json_values(json, value->is_map ? "entries" : "elements", value->elements);
}

static void add_content(hs_json *json, const hs_value *value)
{
    switch (value->kind) {
    case HS_VALUE_UNAVAILABLE:
        hs_json_string(json, "unavailable", value->text);
        break;
    case HS_VALUE_BOOLEAN:
        hs_json_bool(json, "value", value->text && hs_equal(value->text, "true"));
        break;
    case HS_VALUE_INTEGER:
    case HS_VALUE_FLOAT:
        hs_json_number_text(json, "value", value->text);
        break;
    case HS_VALUE_OBJECT:
        hs_json_open(json, "value", '{');
        add_identity(json, value);
        hs_json_close(json, '}');
        return;
    default:
        hs_json_string(json, "value", value->text);
    }
    add_identity(json, value);
}

void hs_json_value_members(hs_json *json, const hs_value *value)
{
    if (value->name)
        hs_json_string(json, "name", value->name);
    if (value->type)
        hs_json_string(json, "type", value->type);
    if (value->key)
        add_value(json, "key", value->key);
    add_content(json, value);
    if (value->kind != HS_VALUE_UNAVAILABLE)
        hs_json_string(json, "kind", hs_value_words(value->kind).name);
    if (value->slot >= 0)
        hs_json_count(json, "slot", value->slot);
    add_flag(json, "argument", value->is_argument);
}
