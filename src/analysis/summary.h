/* Putting a finding into words, and adding it to those of its JVM. */
#ifndef HS_ANALYSIS_SUMMARY_H
#define HS_ANALYSIS_SUMMARY_H

#include "analysis/findings.h"

/* Each of these adds to the sentence in hand. */
#define hs_say(jvm, ...) hs_buffer_format(&(jvm)->sentence, __VA_ARGS__)
/* "NAME", quoted. */
void hs_say_thread(hs_jvm_analysis *jvm, const hs_thread *thread);
/* One or two by name, and more by their count. */
void hs_say_threads(hs_jvm_analysis *jvm, const hs_thread_set *threads);
/* " in Class.method", if it has a frame. */
void hs_say_place(hs_jvm_analysis *jvm, const hs_thread *thread);
/* "is sleeping in Class.method" */
void hs_say_doing(hs_jvm_analysis *jvm, const hs_thread *thread);

/* Adds a finding of the running detector's kind, with the sentence in hand as its summary. Unless
 * they are given, the culprit is the last of the chain, or else the first thread; and the frame is
 * the culprit's. */
void hs_add_finding(hs_jvm_analysis *jvm, hs_finding finding);

#endif
