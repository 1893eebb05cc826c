/* The public ways to vital signs and to objects. */
#include "jvm/options.h"
#include "jvm/report_queries.h"
#include "query/inspect_query.h"
#include "query/vitals_query.h"

#define DEFAULT_DEPTH 2
#define DEPTH_LIMIT 100

hs_error *hs_jvm_vitals(hs_jvm *jvm, const hs_options *options, hs_report **report)
{
    HS_TRY(hs_new_jvm_report(jvm, HS_REPORT_VITALS, report));
    hs_vitals_query query = hs_new_vitals_query(*report, options && options->is_unmasked);
    return hs_drop_report_on_error(report, hs_run_report_query(jvm, &query.base, *report));
}

hs_error *hs_jvm_inspect(hs_jvm *jvm, const char *path, const hs_options *options,
                         hs_report **report)
{
    unsigned depth = options && options->has_depth ? options->depth : DEFAULT_DEPTH;
    HS_TRY(hs_new_jvm_report(jvm, HS_REPORT_INSPECTION, report));
    hs_inspect_query query =
        hs_new_inspect_query(*report, path, depth < DEPTH_LIMIT ? depth : DEPTH_LIMIT);
    hs_error *error = hs_run_report_query(jvm, &query.base, *report);
    hs_inspect_query_free(&query);
    return hs_drop_report_on_error(report, error);
}
