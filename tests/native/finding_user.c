/* usage: finding-user PID. Prints the first finding, through the public header alone. */
#include <hotstack.h>

#include <stdio.h>
#include <stdlib.h>

static void print_finding(const hs_finding *finding)
{
    printf("%s %s\n%s\n%s\n",
           hs_finding_severity(finding) == HS_SEVERITY_CRITICAL ? "critical" : "warning",
           hs_finding_is_proven(finding) ? "proved" : "likely", hs_finding_key(finding),
           hs_finding_advice(finding));
    for (size_t i = 0; hs_finding_culprit(finding, i); i++)
        printf("culprit %s\n", hs_thread_name(hs_finding_culprit(finding, i)));
    for (size_t i = 0; hs_finding_victim(finding, i); i++)
        printf("victim %s\n", hs_thread_name(hs_finding_victim(finding, i)));
    for (size_t i = 0; hs_finding_frame_at(finding, i); i++)
        printf("frame %s\n", hs_frame_method(hs_finding_frame_at(finding, i)));
    for (size_t i = 0; hs_finding_evidence(finding, i); i++)
        printf("evidence %s\n", hs_finding_evidence(finding, i));
}

int main(int argc, char **argv)
{
    hs_jvm *jvm = NULL;
    hs_dump *dump = NULL;
    hs_options *options = NULL;
    hs_analysis *analysis = NULL;
    hs_error *error = hs_jvm_open(argc > 1 ? (pid_t)strtol(argv[1], NULL, 10) : -1, &jvm);
    if (!error)
        error = hs_jvm_survey(jvm, HS_DUMP_VITALS, 0.25, &dump);
    if (!error && !(error = hs_options_create(&options))) {
        hs_options_set_stuck_after(options, 1);
        error = hs_analyze_with((const hs_dump *[]){dump}, 1, options, &analysis);
    }
    if (error)
        fprintf(stderr, "%s\n", hs_error_message(error));
    else if (hs_analysis_finding(analysis, 0))
        print_finding(hs_analysis_finding(analysis, 0));
    int status = error != NULL;
    hs_error_free(error);
    hs_analysis_free(analysis);
    hs_options_free(options);
    hs_dump_free(dump);
    hs_jvm_close(jvm);
    return status;
}
