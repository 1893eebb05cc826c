/* Values as JSON. */
#ifndef HS_RENDER_JSON_VALUE_JSON_H
#define HS_RENDER_JSON_VALUE_JSON_H

#include "io/json_writer.h"

void hs_json_value_members(hs_json *json, const hs_value *value);
/* An array of `first` and those that follow it. */
void hs_json_values(hs_json *json, const char *key, const hs_value *first);

#endif
