#include "hotspot/values/near_names.h"

#include "base/text.h"

void hs_offer_name(hs_near_names *near, const char *name, size_t distance)
{
    size_t place = 0;
    for (; place < near->count && near->items[place].distance <= distance; place++)
        if (hs_equal(near->items[place].name, name))
            return;
    if (place == HS_NEAR_NAME_LIMIT)
        return;
    near->count += near->count < HS_NEAR_NAME_LIMIT;
    memmove(near->items + place + 1, near->items + place,
            (near->count - 1 - place) * sizeof *near->items);
    near->items[place].name = name;
    near->items[place].distance = distance;
}

const char *hs_list_near_names(hs_arena *arena, const hs_near_names *near, size_t slack)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    size_t count = 0;
    while (count < near->count && near->items[count].distance - near->items[0].distance <= slack)
        count++;
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            hs_buffer_add_string(&text, i + 1 < count ? ", " : " or ");
        hs_buffer_add_string(&text, near->items[i].name);
    }
    return hs_arena_string(arena, hs_buffer_text(&text));
}
