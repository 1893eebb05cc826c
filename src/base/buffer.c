#include "base/buffer.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUFFER_LIMIT ((size_t)1 << 30)

char *hs_buffer_reserve(hs_buffer *buffer, size_t size)
{
    if (buffer->failed || size > BUFFER_LIMIT - buffer->length) {
        buffer->failed = true;
        return NULL;
    }
    size_t needed = buffer->length + size + 1;
    if (needed > buffer->capacity || !buffer->data) {
        size_t capacity = needed > buffer->capacity * 2 ? needed + 128 : buffer->capacity * 2;
        char *data = realloc(buffer->data, capacity);
        if (!data) {
            buffer->failed = true;
            return NULL;
        }
        buffer->data = data;
        buffer->capacity = capacity;
        data[buffer->length] = '\0';
    }
    return buffer->data + buffer->length;
}

void hs_buffer_commit(hs_buffer *buffer, size_t size)
{
    hs_buffer_truncate(buffer, buffer->length + size);
}

void hs_buffer_truncate(hs_buffer *buffer, size_t length)
{
    buffer->length = length;
    if (buffer->data)
        buffer->data[length] = '\0';
}

void hs_buffer_add_number(hs_buffer *buffer, uint64_t number)
{
    char digits[20], *start = digits + sizeof digits;
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    hs_buffer_add(buffer, start, (size_t)(digits + sizeof digits - start));
}

void hs_buffer_add_hex(hs_buffer *buffer, uint64_t number, size_t width)
{
    char digits[16], *start = digits + sizeof digits;
    size_t count = 0;
    do
        *--start = "0123456789abcdef"[number % 16];
    while (++count < sizeof digits && ((number /= 16) || count < width));
    hs_buffer_add(buffer, start, count);
}

void hs_buffer_format(hs_buffer *buffer, const char *format, ...)
{
    size_t size = 128;
    for (char *room; (room = hs_buffer_reserve(buffer, size));) {
        va_list values;
        va_start(values, format);
        int length = vsnprintf(room, size + 1, format, values);
        va_end(values);
        if (length < 0 || (size_t)length <= size) {
            hs_buffer_commit(buffer, length < 0 ? 0 : (size_t)length);
            return;
        }
        size = (size_t)length;
    }
}

const char *hs_buffer_text(const hs_buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

static int append(void *context, const char *data, size_t size)
{
    hs_buffer *buffer = context;
    hs_buffer_add(buffer, data, size);
    return buffer->failed ? ENOMEM : 0;
}

hs_sink hs_buffer_sink(hs_buffer *buffer)
{
    return (hs_sink){append, buffer};
}

void hs_buffer_free(hs_buffer *buffer)
{
    free(buffer->data);
    *buffer = (hs_buffer){0};
}

hs_error *hs_sink_write(hs_sink sink, const char *data, size_t size)
{
    int number = size ? sink.write(sink.context, data, size) : 0;
    if (number == 0)
        return NULL;
    char scratch[128];
    return hs_fail(HS_ERROR_OUTPUT, NULL, "cannot write the output: %s",
                   strerror_r(number, scratch, sizeof scratch));
}
