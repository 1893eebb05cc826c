/* The public ways to an analysis. */
#include "analysis/analysis.h"
#include "jvm/options.h"

hs_error *hs_analyze_with(const hs_dump *const *dumps, size_t count, const hs_options *options,
                          hs_analysis **analysis)
{
    return hs_run_analysis(dumps, count, options ? options->stuck_after : 0, analysis);
}

hs_error *hs_analyze(const hs_dump *const *dumps, size_t count, hs_analysis **analysis)
{
    return hs_analyze_with(dumps, count, NULL, analysis);
}
