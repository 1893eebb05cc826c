/* Putting a finding into words, and adding it to those of its JVM. */
#ifndef HS_ANALYSIS_SUMMARY_H
#define HS_ANALYSIS_SUMMARY_H

#include "analysis/findings.h"

/* Each of these adds to the sentence in hand. */
#define hs_say(jvm, ...) hs_buffer_format(&(jvm)->sentence, __VA_ARGS__)
/* "NAME", quoted. */
void hs_say_thread(hs_jvm_analysis *jvm, const hs_thread *thread);
/* One or two by name, and a pool by the pattern of its names. */
void hs_say_threads(hs_jvm_analysis *jvm, const hs_thread_set *threads);
/* " in Class.method", if it has a frame. */
void hs_say_place(hs_jvm_analysis *jvm, const hs_thread *thread);
/* "sleeping in Class.method" */
void hs_say_doing(hs_jvm_analysis *jvm, const hs_thread *thread);
/* Ends the sentence in hand, and gives it on one line. */
const char *hs_end_sentence(hs_jvm_analysis *jvm);
/* Makes the sentence in hand a piece of evidence. */
void hs_add_evidence(hs_jvm_analysis *jvm, hs_finding *finding);
void hs_add_facts(hs_jvm_analysis *jvm, hs_finding *finding, const hs_resource *resource);
/* The application's data, if `resource` has any. It may be NULL. */
void hs_add_value_evidence(hs_jvm_analysis *jvm, hs_finding *finding, const hs_resource *resource);
/* Likewise, for what a thread `fails_with` and `serves`. */
void hs_add_failure_evidence(hs_jvm_analysis *jvm, hs_finding *finding, const hs_resource *failure);
void hs_add_request_evidence(hs_jvm_analysis *jvm, hs_finding *finding, const hs_resource *request);

/* Adds a finding of the running detector's kind. Unless they are given, its summary is the sentence
 * in hand; its culprits are its threads; its frames are the first culprit's; and it is critical if
 * it is proven. Its key follows from the cause, and the resource or else the culprit. */
void hs_add_finding(hs_jvm_analysis *jvm, hs_finding finding);

#endif
