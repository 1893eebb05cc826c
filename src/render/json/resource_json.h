/* A resource as the JSON of docs/json.md. */
#ifndef HS_RENDER_JSON_RESOURCE_JSON_H
#define HS_RENDER_JSON_RESOURCE_JSON_H

#include "io/json_writer.h"
#include "model/resource.h"

/* Each writes nothing if there is none. */
void hs_json_resource(hs_json *json, const char *key, const hs_resource *resource);
void hs_json_resources(hs_json *json, const char *key, const hs_resources *resources);

#endif
