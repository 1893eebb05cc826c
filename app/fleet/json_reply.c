#include "fleet/json_reply.h"

#include <unistd.h>

#define BLOCK_SIZE 65536

hs_error *fleet_bad_reply(void)
{
    return hs_fail(HS_ERROR_PROTOCOL, NULL, "its reply is not the JSON that was asked for");
}

bool fleet_refuse_item(void *context, const hs_json_value *item)
{
    (void)context, (void)item;
    return false;
}

hs_error *fleet_read_json(int file, const char *list_key, hs_json_item_receiver *take_item,
                          hs_json_item_receiver *take_outline, void *context)
{
    hs_json_reader *reader = hs_json_reader_create(list_key, take_item, context);
    if (!reader)
        return hs_out_of_memory();
    char block[BLOCK_SIZE];
    ssize_t got;
    for (off_t at = 0; (got = pread(file, block, sizeof block, at)) > 0 &&
                       hs_json_reader_feed(reader, block, (size_t)got);)
        at += got;
    bool is_valid =
        hs_json_reader_has_ended(reader) && take_outline(context, hs_json_reader_outline(reader));
    hs_json_reader_free(reader);
    return is_valid ? NULL : fleet_bad_reply();
}

const char *fleet_keep_member(hs_arena *arena, const hs_json_value *object, const char *key)
{
    const char *text = hs_json_text(object, key);
    return text ? hs_arena_string(arena, text) : "";
}
