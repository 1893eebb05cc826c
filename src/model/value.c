#include "model/value.h"

#include "base/map.h"
#include "base/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

hs_value *hs_new_value(hs_arena *arena, const char *name, const char *type)
{
    hs_value *value = HS_NEW(arena, hs_value);
    if (value)
        *value = (hs_value){.name = name, .type = type, .size = -1, .slot = -1};
    return value;
}

void hs_append_value(hs_value_list *list, hs_value *value)
{
    if (!value)
        return;
    *(list->last ? &list->last->next : &list->first) = value;
    list->last = value;
}

void hs_set_unavailable(hs_value *value, const char *reason)
{
    value->kind = HS_VALUE_UNAVAILABLE;
    value->text = reason;
}

/* The fewest digits that give the number back, without a point; and its power of ten. Both
 * conversions follow the same locale, whichever that is. */
static int find_digits(double number, bool is_float, char digits[static 24])
{
    char text[40];
    /* Only a number below the normal range has too few bits for that many digits. */
    double least_normal = is_float ? FLT_MIN : DBL_MIN;
    int usual = is_float ? 6 : 15;
    for (int count = fabs(number) < least_normal ? 2 : usual; count <= 17; count++) {
        snprintf(text, sizeof text, "%.*e", count - 1, number);
        if (is_float ? strtof(text, NULL) == (float)number : strtod(text, NULL) == number)
            break;
    }
    size_t length = 0;
    const char *next = text;
    for (; *next != 'e'; next++)
        if (*next >= '0' && *next <= '9')
            digits[length++] = *next;
    while (length > 1 && digits[length - 1] == '0')
        length--;
    digits[length] = '\0';
    return (int)strtol(next + 1, NULL, 10);
}

/* In the form of Double.toString, which is also JSON's for a finite number. */
const char *hs_float_text(hs_arena *arena, double number, bool is_float)
{
    if (isnan(number))
        return "NaN";
    if (isinf(number))
        return number > 0 ? "Infinity" : "-Infinity";
    char digits[24];
    const char *sign = signbit(number) ? "-" : "";
    int power = find_digits(number, is_float, digits), length = (int)strlen(digits);
    if (power < -3 || power >= 7)
        return hs_arena_format(arena, "%s%c.%sE%d", sign, *digits, length > 1 ? digits + 1 : "0",
                               power);
    if (power < 0)
        return hs_arena_format(arena, "%s0.%.*s%s", sign, -power - 1, "00", digits);
    if (length <= power + 1)
        return hs_arena_format(arena, "%s%s%.*s.0", sign, digits, power + 1 - length, "000000");
    return hs_arena_format(arena, "%s%.*s.%s", sign, power + 1, digits, digits + power + 1);
}

static int64_t integer_of(char descriptor, uint64_t bits)
{
    if (descriptor == 'B')
        return (int8_t)bits;
    if (descriptor == 'S')
        return (int16_t)bits;
    return descriptor == 'I' ? (int32_t)bits : (int64_t)bits;
}

void hs_set_primitive(hs_arena *arena, hs_value *value, char descriptor, uint64_t bits)
{
    HS_AUTO_BUFFER hs_buffer character = {0};
    union {
        uint64_t bits;
        float as_float;
        double as_double;
    } number = {bits};
    char digits[24];
    switch (descriptor) {
    case 'Z':
        value->kind = HS_VALUE_BOOLEAN;
        value->text = (uint8_t)bits ? "true" : "false";
        break;
    case 'C':
        hs_add_utf16(&character, &(uint16_t){(uint16_t)bits}, 1);
        value->kind = HS_VALUE_CHAR;
        value->text = hs_arena_string(arena, hs_buffer_text(&character));
        break;
    case 'F':
    case 'D':
        value->kind = HS_VALUE_FLOAT;
        value->text = hs_float_text(arena, descriptor == 'F' ? number.as_float : number.as_double,
                                    descriptor == 'F');
        break;
    default:
        snprintf(digits, sizeof digits, "%" PRId64, integer_of(descriptor, bits));
        value->kind = HS_VALUE_INTEGER;
        value->text = hs_arena_string(arena, digits);
    }
}

uint64_t hs_hash_values(uint64_t hash, const hs_value *first)
{
    for (const hs_value *value = first; value; value = value->next) {
        hash = hs_mix(hs_hash_text(hash, value->text), value->text ? value->kind : value->address);
        hash = hs_hash_values(hs_hash_values(hash, value->fields), value->elements);
    }
    return hash;
}
