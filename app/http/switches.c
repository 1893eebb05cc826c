#include "http/switches.h"

#include "hotstack.h"

const serve_switch serve_switches[] = {
    {"locks", HS_DUMP_LOCKS},       {"mixed", HS_DUMP_MIXED},
    {"force", HS_DUMP_FORCE},       {"virtual", HS_DUMP_VIRTUAL},
    {"extended", HS_DUMP_EXTENDED}, {"no-fallback", HS_DUMP_NO_FALLBACK},
    {"locals", HS_DUMP_LOCALS},     {NULL, 0}};
