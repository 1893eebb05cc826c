#include "model/descriptors.h"

#include "base/buffer.h"

size_t hs_descriptor_length(const char *descriptor)
{
    size_t length = strspn(descriptor, "[");
    if (descriptor[length] == 'L')
        length += strcspn(descriptor + length, ";");
    return length + (descriptor[length] != '\0');
}

static const char *primitive_name(char descriptor)
{
    static const char *const names[] = {"Zboolean", "Bbyte", "Cchar",  "Sshort",
                                        "Iint",     "Jlong", "Ffloat", "Ddouble"};
    for (size_t i = 0; i < HS_COUNT(names); i++)
        if (*names[i] == descriptor)
            return names[i] + 1;
    return "void";
}

const char *hs_type_name(hs_arena *arena, const char *descriptor)
{
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions;
    if (!dimensions && *element != 'L')
        return primitive_name(*element);
    HS_AUTO_BUFFER hs_buffer name = {0};
    if (*element == 'L')
        hs_buffer_add(&name, element + 1, strcspn(element + 1, ";"));
    else
        hs_buffer_add_string(&name, primitive_name(*element));
    /* Before the number of a hidden class, the slash is meant. */
    for (size_t i = 0; i < name.length; i++)
        if (name.data[i] == '/' && (name.data[i + 1] < '0' || name.data[i + 1] > '9'))
            name.data[i] = '.';
    for (size_t i = 0; i < dimensions; i++)
        hs_buffer_add_string(&name, "[]");
    return hs_arena_string(arena, hs_buffer_text(&name));
}

const char *hs_source_name(hs_arena *arena, const char *class_name)
{
    return *class_name == '[' ? hs_type_name(arena, class_name) : class_name;
}

size_t hs_primitive_size(char descriptor)
{
    switch (descriptor) {
    case 'J':
    case 'D':
        return 8;
    case 'I':
    case 'F':
        return 4;
    case 'C':
    case 'S':
        return 2;
    default:
        return 1;
    }
}
