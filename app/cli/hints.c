#include "cli/hints.h"

static const char *flag_for(hs_remedy remedy)
{
    switch (remedy) {
    case HS_REMEDY_READ_FROM_OUTSIDE:
        return " with -F";
    case HS_REMEDY_ASK_THE_JVM:
        return " (leave out -F)";
    case HS_REMEDY_MORE_TIME:
        return " with --timeout";
    case HS_REMEDY_NAME_THE_CORE:
        return " with --core FILE";
    case HS_REMEDY_SYSROOT:
        return " with --sysroot DIR";
    case HS_REMEDY_LIST_JVMS:
        return " with `hotstack list`";
    case HS_REMEDY_NONE:
        break;
    }
    return "";
}

void cli_add_hint(hs_buffer *text, const hs_error *error)
{
    const char *hint = hs_error_hint(error);
    if (!hint)
        return;
    size_t start = 0, end;
    hs_remedy remedy;
    for (size_t i = 0; (remedy = hs_error_remedy(error, i, &end)) != HS_REMEDY_NONE; i++) {
        hs_buffer_add(text, hint + start, end - start);
        hs_buffer_add_string(text, flag_for(remedy));
        start = end;
    }
    hs_buffer_add_string(text, hint + start);
}
