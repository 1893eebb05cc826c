#include "render/json/resource_json.h"

#include "base/text.h"
#include "model/words.h"

/* Most members do not apply to any one kind, so what is unknown is left out. */
static void add_member(hs_json *json, const hs_resource_member *member, const void *field)
{
    if (member->type == HS_MEMBER_TEXT && *(const char *const *)field)
        hs_json_string(json, member->key, *(const char *const *)field);
    else if (member->type == HS_MEMBER_COUNT && *(const int64_t *)field >= 0)
        hs_json_count(json, member->key, *(const int64_t *)field);
    else if (member->type == HS_MEMBER_DECIMAL && *(const double *)field >= 0)
        hs_json_number_text(json, member->key, hs_fine_decimal(*(const double *)field).text);
    else if (member->type == HS_MEMBER_FLAG && *(const bool *)field)
        hs_json_bool(json, member->key, true);
}

void hs_json_resource(hs_json *json, const char *key, const hs_resource *resource)
{
    if (!resource)
        return;
    hs_json_open(json, key, '{');
    hs_json_string(json, "kind", hs_resource_words(resource->kind).name);
    if (resource->identity)
        hs_json_address(json, "identity", resource->identity);
    for (const hs_resource_member *member = hs_resource_members; member->key; member++)
        add_member(json, member, (const char *)resource + member->offset);
    if (resource->last_sender)
        hs_json_string(json, "last_sender", hs_sender_words(resource->last_sender).name);
    if (resource->holders.count) {
        hs_json_open(json, "holder_ids", '[');
        HS_EACH (id, resource->holders)
            hs_json_count(json, NULL, *id);
        hs_json_close(json, ']');
    }
    if (resource->facts.count) {
        hs_json_open(json, "facts", '[');
        HS_EACH (fact, resource->facts)
            hs_json_string(json, NULL, *fact);
        hs_json_close(json, ']');
    }
    hs_json_close(json, '}');
}

void hs_json_resources(hs_json *json, const char *key, const hs_resources *resources)
{
    if (!resources->count)
        return;
    hs_json_open(json, key, '[');
    HS_EACH (resource, *resources)
        hs_json_resource(json, NULL, resource);
    hs_json_close(json, ']');
}
