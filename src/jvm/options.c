#include "jvm/options.h"

#include "base/clock.h"

#include <stdlib.h>

/* Programs have these on their own stacks, at the size that their header gave. */
_Static_assert(sizeof(hs_sink) == 16, "a released struct must not grow");
_Static_assert(sizeof(hs_view) == 48, "a released struct must not grow: add to hs_options");
_Static_assert(sizeof(hs_core_options) == 32, "a released struct must not grow: add to hs_options");
_Static_assert(sizeof(hs_record_options) == 56,
               "a released struct must not grow: add to hs_options");

hs_error *hs_options_create(hs_options **options)
{
    *options = calloc(1, sizeof **options);
    return *options ? NULL : hs_out_of_memory();
}

void hs_options_free(hs_options *options)
{
    if (options)
        hs_arena_free(&options->arena);
    free(options);
}

static hs_error *set_text(hs_options *options, const char **option, const char *text)
{
    *option = text ? hs_arena_string(&options->arena, text) : NULL;
    return options->arena.failed ? hs_out_of_memory() : NULL;
}

hs_error *hs_options_set_executable(hs_options *options, const char *path)
{
    return set_text(options, &options->core.executable, path);
}

hs_error *hs_options_set_sysroot(hs_options *options, const char *directory)
{
    return set_text(options, &options->core.sysroot, directory);
}

void hs_options_set_progress(hs_options *options, hs_progress_report *report, void *context)
{
    options->core.progress = report;
    options->core.context = context;
}

void hs_options_set_timeout(hs_options *options, double seconds)
{
    options->timeout = hs_timeout(seconds);
}

void hs_options_set_unmasked(hs_options *options, bool is_unmasked)
{
    options->is_unmasked = is_unmasked;
}

void hs_options_set_depth(hs_options *options, unsigned depth)
{
    options->depth = depth;
    options->has_depth = true;
}

void hs_options_set_stuck_after(hs_options *options, double seconds)
{
    options->stuck_after = seconds > 0 ? seconds : 0;
}
