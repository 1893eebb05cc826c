#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REMEDY_LIMIT 4
#define LAST_REMEDY HS_REMEDY_LIST_JVMS

struct hs_error {
    hs_error_code code;
    char message[2048];
    char hint[1024];
    struct {
        hs_remedy remedy;
        size_t end; /* of its words in the hint */
    } remedies[REMEDY_LIMIT];
    size_t remedy_count;
};

_Static_assert(HS_REMEDY_READ_FROM_OUTSIDE == 1 && HS_REMEDY_ASK_THE_JVM == 2 &&
                   HS_REMEDY_MORE_TIME == 3 && HS_REMEDY_NAME_THE_CORE == 4 &&
                   HS_REMEDY_SYSROOT == 5 && HS_REMEDY_LIST_JVMS == 6,
               "each HS_REMEDY_END is the byte with its remedy's value");

static hs_error out_of_memory = {.code = HS_ERROR_NO_MEMORY,
                                 .message = "out of memory",
                                 .hint =
                                     "Raise the memory limit of this process or its container."};

static void add_remedy(hs_error *error, hs_remedy remedy, size_t end)
{
    if (error->remedy_count == REMEDY_LIMIT || end >= sizeof error->hint)
        return;
    error->remedies[error->remedy_count].remedy = remedy;
    error->remedies[error->remedy_count++].end = end;
}

hs_error *hs_add_hint(hs_error *error, const char *hint)
{
    if (error == &out_of_memory)
        return error;
    size_t length = strlen(error->hint);
    for (const char *next = hint; *next && length + 1 < sizeof error->hint; next++)
        if ((unsigned char)*next <= LAST_REMEDY)
            add_remedy(error, (hs_remedy)*next, length);
        else
            error->hint[length++] = *next;
    error->hint[length] = '\0';
    return error;
}

hs_error *hs_add_hint_of(hs_error *error, const hs_error *other)
{
    if (error == &out_of_memory)
        return error;
    size_t length = strlen(error->hint);
    snprintf(error->hint + length, sizeof error->hint - length, "%s", other->hint);
    for (size_t i = 0; i < other->remedy_count; i++)
        add_remedy(error, other->remedies[i].remedy, length + other->remedies[i].end);
    return error;
}

hs_error *hs_out_of_memory(void)
{
    return &out_of_memory;
}

__attribute__((format(printf, 3, 0))) static hs_error *create(hs_error_code code, const char *hint,
                                                              const char *format, va_list values)
{
    hs_error *error = malloc(sizeof *error);
    if (!error)
        return &out_of_memory;
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, values);
    error->hint[0] = '\0';
    error->remedy_count = 0;
    return hs_add_hint(error, hint ? hint : "");
}

hs_error *hs_fail(hs_error_code code, const char *hint, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    hs_error *error = create(code, hint, format, values);
    va_end(values);
    return error;
}

hs_error *hs_fail_errno(int number, const char *hint, const char *format, ...)
{
    bool denied = number == EACCES || number == EPERM;
    va_list values;
    va_start(values, format);
    hs_error *error = create(denied ? HS_ERROR_PERMISSION : HS_ERROR_SYSTEM, hint, format, values);
    va_end(values);
    if (error != &out_of_memory) {
        char scratch[128];
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, ": %s",
                 strerror_r(number, scratch, sizeof scratch));
    }
    return error;
}

hs_error *hs_advise(hs_error *error, const char *format, ...)
{
    if (error == &out_of_memory)
        return error;
    va_list values;
    va_start(values, format);
    vsnprintf(error->hint, sizeof error->hint, format, values);
    va_end(values);
    error->remedy_count = 0;
    return error;
}

hs_error_code hs_error_get_code(const hs_error *error)
{
    return error->code;
}

const char *hs_error_message(const hs_error *error)
{
    return error->message;
}

const char *hs_error_hint(const hs_error *error)
{
    return error->hint[0] ? error->hint : NULL;
}

hs_remedy hs_error_remedy(const hs_error *error, size_t index, size_t *end)
{
    if (index >= error->remedy_count)
        return HS_REMEDY_NONE;
    if (end)
        *end = error->remedies[index].end;
    return error->remedies[index].remedy;
}

bool hs_error_suggests(const hs_error *error, hs_remedy remedy)
{
    for (size_t i = 0; i < error->remedy_count; i++)
        if (error->remedies[i].remedy == remedy)
            return true;
    return false;
}

void hs_error_free(hs_error *error)
{
    if (error != &out_of_memory)
        free(error);
}

void hs_error_release(hs_error **error)
{
    hs_error_free(hs_error_take(error));
}
