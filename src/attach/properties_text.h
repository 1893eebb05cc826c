/* The text that java.util.Properties.store writes. */
#ifndef HS_ATTACH_PROPERTIES_TEXT_H
#define HS_ATTACH_PROPERTIES_TEXT_H

#include "base/error.h"

/* Decodes `text`, which it cuts up, and visits the properties in order of key. */
hs_error *hs_visit_properties(char *text, hs_property_visitor *visit, void *context);

#endif
