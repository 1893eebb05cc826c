#include "hotspot/meta/symbol_text.h"

#include "base/text.h"

/* constantPool.hpp, CPSlot: older VMs keep a flag in the lowest bit of a slot. */
#define SLOT_TAG UINT64_C(1)
#define SURROGATE_START 0xed /* the first byte of each half of a surrogate pair */

/* The slots follow the ConstantPool itself. */
hs_address hs_pool_symbol(hs_reader *reader, hs_address pool, uint64_t index)
{
    if (index == 0 || index >= hs_get(reader->vm, pool, reader->layout->constant_pool_length))
        return 0;
    return hs_word(reader->vm, pool + reader->layout->constant_pool_size + 8 * index) & ~SLOT_TAG;
}

/* The JVM writes each half of a pair on its own, which is not UTF-8. */
static void join_surrogates(char *text, size_t length)
{
    HS_AUTO_BUFFER hs_buffer joined = {0};
    for (const char *rest = text; rest < text + length;)
        hs_add_character(&joined, hs_decode_character(&rest, text + length));
    if (!joined.failed && joined.length < length)
        memcpy(text, hs_buffer_text(&joined), joined.length + 1);
}

char *hs_symbol_text(hs_reader *reader, hs_address symbol)
{
    size_t length =
        symbol ? (uint16_t)hs_get(reader->vm, symbol, reader->layout->symbol_length) : 0;
    char *text = length ? hs_arena_array(reader->results, length + 1, 1) : NULL;
    if (!text ||
        !hs_memory_read(&reader->vm->memory, symbol + reader->layout->symbol_body.at, text, length))
        return NULL;
    if (strlen(text) != length) /* the JVM's UTF-8 has no NUL byte */
        return NULL;
    if (memchr(text, SURROGATE_START, length))
        join_surrogates(text, length);
    return text;
}

bool hs_symbol_equals(hs_reader *reader, hs_address symbol, const char *text)
{
    char copy[HS_SYMBOL_COMPARISON_LIMIT];
    size_t length = strlen(text);
    return symbol && length <= sizeof copy &&
           hs_get(reader->vm, symbol, reader->layout->symbol_length) == length &&
           hs_memory_read(&reader->vm->memory, symbol + reader->layout->symbol_body.at, copy,
                          length) &&
           memcmp(copy, text, length) == 0;
}
