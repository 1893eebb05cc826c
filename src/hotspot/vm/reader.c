#include "hotspot/vm/reader.h"

#include "base/text.h"

#include <stdio.h>

#define SENTENCE_SIZE 256
static bool is_noted(const hs_reader *reader, const char *sentence)
{
    HS_EACH (known, reader->losses)
        if (hs_equal(*known, sentence))
            return true;
    return false;
}

void hs_lose(hs_reader *reader, const char *sentence)
{
    reader->loss_count++;
    if (!is_noted(reader, sentence))
        HS_PUSH(&reader->scratch, reader->losses, sentence);
}

void hs_lose_to_missing_name(hs_reader *reader, const char *name, const char *consequence)
{
    char sentence[SENTENCE_SIZE];
    snprintf(sentence, sizeof sentence, "the JVM's tables lack %s, so %s", name, consequence);
    hs_lose(reader,
            is_noted(reader, sentence) ? sentence : hs_arena_string(&reader->scratch, sentence));
}

void hs_reader_free(hs_reader *reader)
{
    hs_arena_free(&reader->scratch);
}
