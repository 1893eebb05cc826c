/* Descriptors, threads, metaspace or direct memory at their limit. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "base/quantities.h"
#include "model/labels.h"
#include "model/words.h"

static const struct {
    hs_resource_kind kind;
    bool is_size;
    const char *setting, *advice;
} limits[] = {
    {HS_DESCRIPTORS, false, "ulimit -n",
     "Close what is leaking; if all are needed, raise the limit on open files."},
    {HS_THREADS, false, NULL,
     "Bound or shut down the pools that make them; if all are needed, raise the limit."},
    {HS_METASPACE, true, NULL,
     "Look for class loaders that are made again and again: `hotstack histo` counts them."},
    {HS_DIRECT_MEMORY, true, "-XX:MaxDirectMemorySize",
     "Release direct buffers, or pool them; if all are needed, raise the limit."},
};

static void blame_largest_family(hs_jvm_analysis *jvm, hs_finding *finding)
{
    hs_groups families = hs_group_threads(&jvm->arena, &jvm->threads, hs_key_of_platform_family);
    if (!families.count)
        return;
    finding->threads = families.items->members;
    hs_say(jvm, "%zu of them are named like ", finding->threads.count);
    hs_say_thread(jvm, finding->threads.items[0]);
    hs_say(jvm, ", which is ");
    hs_say_doing(jvm, finding->threads.items[0]);
    hs_account_for(jvm, finding->threads.items[0], finding);
    hs_add_evidence(jvm, finding);
}

static void add_reservers(hs_jvm_analysis *jvm, hs_finding *finding)
{
    HS_EACH (thread, jvm->threads)
        if (hs_is_near_top(*thread, HS_ROLE_RESERVES_DIRECT_MEMORY))
            HS_PUSH(&jvm->arena, finding->threads, *thread);
    if (!finding->threads.count)
        return;
    hs_account_for(jvm, finding->threads.items[0], finding);
    hs_say_threads(jvm, &finding->threads);
    hs_say(jvm, " cannot get a buffer");
    hs_say_place(jvm, finding->threads.items[0]);
    hs_add_evidence(jvm, finding);
}

static void report(hs_jvm_analysis *jvm, const hs_resource *sign, size_t row)
{
    hs_quantity (*text)(int64_t) = limits[row].is_size ? hs_size_text : hs_count_text;
    hs_finding finding = {.severity = HS_SEVERITY_CRITICAL,
                          .is_proven = true,
                          .resource = sign,
                          .cause = hs_resource_words(sign->kind).name,
                          .advice = limits[row].advice};
    /* Buffers and classes that are garbage count until a collection, which the limit itself brings
     * about. */
    if (limits[row].is_size && sign->failures <= 0) {
        finding.is_proven = false;
        finding.severity = sign->queued > 0 ? HS_SEVERITY_CRITICAL : HS_SEVERITY_WARNING;
    }
    hs_say(jvm, "The JVM is at its limit of %s: %s of %s are in use",
           hs_resource_words(sign->kind).phrase, text(sign->used).text, text(sign->limit).text);
    finding.summary = hs_end_sentence(jvm);
    hs_add_facts(jvm, &finding, sign);
    if (sign->kind == HS_THREADS)
        blame_largest_family(jvm, &finding);
    if (sign->kind == HS_DIRECT_MEMORY && sign->queued > 0)
        add_reservers(jvm, &finding);
    hs_say(jvm, "The limit is that of %s",
           limits[row].setting ? limits[row].setting : hs_or_unknown(sign->name));
    if (sign->failures > 0)
        hs_say(jvm, ", and the JVM has thrown OutOfMemoryError for it");
    hs_add_evidence(jvm, &finding);
    hs_add_finding(jvm, finding);
}

static void detect(hs_jvm_analysis *jvm, bool is_memory)
{
    for (size_t row = 0; row < HS_COUNT(limits); row++) {
        const hs_resource *sign = hs_vital_sign(jvm->dump, limits[row].kind);
        if (sign && limits[row].is_size == is_memory && hs_is_at_limit(sign))
            report(jvm, sign, row);
    }
}

/* Threads wait because memory has run out; but descriptors and threads run out because others wait.
 */
void hs_detect_memory_limit(hs_jvm_analysis *jvm)
{
    detect(jvm, true);
}

void hs_detect_limit(hs_jvm_analysis *jvm)
{
    detect(jvm, false);
}
