/* Finding the JDK's own classes by name. */
#ifndef HS_HOTSPOT_META_BOOT_CLASSES_H
#define HS_HOTSPOT_META_BOOT_CLASSES_H

#include "hotspot/meta/classes.h"

/* For a class that has only static fields. NULL unless it had been loaded at the first call. */
const hs_class *hs_boot_class(hs_reader *reader, const char *name);

#endif
