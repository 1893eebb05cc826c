/* A reply that is one JSON document. */
#ifndef FLEET_JSON_REPLY_H
#define FLEET_JSON_REPLY_H

#include "base/arena.h"
#include "io/json_reader.h"

/* Reads the whole file. Each object in an array called `list_key` goes to `take_item`, and then the
 * rest to `take_outline`. If either gives false, the reply is bad. */
hs_error *fleet_read_json(int file, const char *list_key, hs_json_item_receiver *take_item,
                          hs_json_item_receiver *take_outline, void *context);
/* For a document that has no list. */
hs_json_item_receiver fleet_refuse_item;
hs_error *fleet_bad_reply(void);
/* "" if there is none. */
const char *fleet_keep_member(hs_arena *arena, const hs_json_value *object, const char *key);

#endif
