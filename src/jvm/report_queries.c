#include "jvm/report_queries.h"

hs_error *hs_new_jvm_report(const hs_jvm *jvm, hs_report_kind kind, hs_report **report)
{
    *report = hs_report_create(kind, jvm->source, hs_jvm_pid(jvm));
    return *report ? NULL : hs_out_of_memory();
}

hs_error *hs_run_report_query(hs_jvm *jvm, hs_query *query, hs_report *report)
{
    hs_error *error = hs_run_query(jvm, query);
    if (!error && jvm->core.is_truncated)
        hs_report_add_gap(report, "what the truncated core lacks may be missing here");
    if (jvm->source != HS_SOURCE_PROCESS)
        return error;
    if (!error) /* one that has exited meanwhile reads as if it had nothing */
        return hs_process_refresh(&jvm->peer.process);
    return hs_error_get_code(error) == HS_ERROR_NOT_JVM ? hs_explain_unreadable(jvm, error) : error;
}

hs_error *hs_drop_report_on_error(hs_report **report, hs_error *error)
{
    if (error) {
        hs_report_free(*report);
        *report = NULL;
    }
    return error;
}
