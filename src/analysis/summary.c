#include "analysis/summary.h"

#include "analysis/activity.h"
#include "analysis/key_frames.h"
#include "analysis/wait_text.h"
#include "base/quantities.h"
#include "model/labels.h"

void hs_say_thread(hs_jvm_analysis *jvm, const hs_thread *thread)
{
    hs_say_threads(jvm, &(hs_thread_set){&thread, 1, 1});
}

void hs_say_threads(hs_jvm_analysis *jvm, const hs_thread_set *threads)
{
    hs_add_thread_names(&jvm->sentence, threads);
}

void hs_say_place(hs_jvm_analysis *jvm, const hs_thread *thread)
{
    const hs_frame *frame = hs_application_frame(thread, jvm->application);
    if (frame) {
        hs_say(jvm, " in ");
        hs_add_routine_label(&jvm->sentence, frame->routine);
    }
}

void hs_say_doing(hs_jvm_analysis *jvm, const hs_thread *thread)
{
    const hs_node *node = hs_node_of(&jvm->graph, thread);
    hs_add_doing(&jvm->sentence, thread, node ? node->kind : HS_NO_RESOURCE);
    hs_say_place(jvm, thread);
}

const char *hs_end_sentence(hs_jvm_analysis *jvm)
{
    HS_AUTO_BUFFER hs_buffer line = {0};
    hs_add_on_one_line(&line, hs_buffer_text(&jvm->sentence), "");
    if (!line.length || line.data[line.length - 1] != '.')
        hs_buffer_add_char(&line, '.');
    hs_buffer_truncate(&jvm->sentence, 0);
    jvm->arena.failed |= line.failed;
    return hs_arena_string(&jvm->arena, hs_buffer_text(&line));
}

void hs_add_evidence(hs_jvm_analysis *jvm, hs_finding *finding)
{
    const char *sentence = hs_end_sentence(jvm);
    HS_EACH (known, finding->evidence)
        if (strcmp(*known, sentence) == 0)
            return;
    HS_PUSH(&jvm->arena, finding->evidence, sentence);
}

void hs_add_facts(hs_jvm_analysis *jvm, hs_finding *finding, const hs_resource *resource)
{
    for (size_t i = 0; resource && i < resource->facts.count && i < HS_CHAIN_LIMIT; i++) {
        hs_say(jvm, "%s", resource->facts.items[i]);
        hs_add_evidence(jvm, finding);
    }
}

void hs_add_value_evidence(hs_jvm_analysis *jvm, hs_finding *finding, const hs_resource *resource)
{
    if (!resource || !resource->value)
        return;
    if (resource->kind == HS_PATTERN)
        hs_say(jvm, "The pattern is `%s`, and the input `%s`", hs_or_unknown(resource->name),
               resource->value);
    else
        hs_say(jvm, "The statement is `%s`", resource->value);
    hs_add_evidence(jvm, finding);
}

void hs_add_failure_evidence(hs_jvm_analysis *jvm, hs_finding *finding, const hs_resource *failure)
{
    if (!failure)
        return;
    hs_say(jvm, "One thread has just met %s", hs_or_unknown(failure->name));
    if (failure->failures > 1)
        hs_say(jvm, " %s%" PRId64 " times in a row", failure->limit < 0 ? "at least " : "",
               failure->failures);
    if (failure->value)
        hs_say(jvm, ", with the message `%s`", failure->value);
    hs_add_evidence(jvm, finding);
}

void hs_add_request_evidence(hs_jvm_analysis *jvm, hs_finding *finding, const hs_resource *request)
{
    if (!request || request->age < HS_LONG_SECONDS)
        return;
    hs_say(jvm, "A request");
    if (request->value)
        hs_say(jvm, " for `%s`", request->value);
    hs_say(jvm, " has had no answer for %s", hs_duration_text(request->age).text);
    hs_add_evidence(jvm, finding);
}

/* The critical ones first, by rank; then the larger; then as they were found: 1, 8, 27, 28 bits. */
static uint64_t order_of(const hs_finding *finding, size_t index)
{
    uint64_t most = (1 << 27) - 1, size = finding->culprits.count + finding->victims.count;
    return (uint64_t)(finding->severity != HS_SEVERITY_CRITICAL) << 63 |
           (uint64_t)finding->detector->rank << 55 | (most - (size < most ? size : most)) << 28 |
           (index & most);
}

static uint64_t hash_of_culprits(const hs_jvm_analysis *jvm, const hs_finding *finding)
{
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < finding->culprits.count && i < HS_CHAIN_LIMIT; i++) {
        const hs_thread *culprit = finding->culprits.items[i];
        const hs_frame *frame = hs_application_frame(culprit, jvm->application);
        bool moves = hs_activity_of(culprit) == HS_RUNNING;
        uint64_t hash = hs_mix(hs_key_of_family(culprit),
                               frame && !moves ? hs_routine_hash(frame->routine) : 0);
        least = hash < least ? hash : least;
    }
    return least;
}

/* Nothing goes into it that changes while the trouble lasts: no address, count or age. */
static uint64_t hash_of(const hs_jvm_analysis *jvm, const hs_finding *finding)
{
    const hs_resource *resource = finding->resource;
    if (resource && (resource->kind >= HS_FAILURE ||
                     (resource->name && resource->kind <= HS_POOL && !resource->is_inbound)))
        return hs_hash_text(HS_HASH_START, resource->name);
    return hash_of_culprits(jvm, finding);
}

/* Each replica has pipes of its own, and an address of its own for its ports. */
static uint64_t shared_key_of(const hs_jvm_analysis *jvm, const hs_finding *finding)
{
    const hs_resource *resource = finding->resource;
    uint64_t hash = hash_of(jvm, finding);
    if (resource && resource->kind == HS_PIPE)
        hash = hash_of_culprits(jvm, finding);
    else if (resource && resource->kind == HS_PORT && resource->name)
        hash = hs_hash_text(HS_HASH_START, strrchr(resource->name, ':'));
    return hs_hash_text(hash, finding->cause);
}

static const char *key_of(hs_jvm_analysis *jvm, const hs_finding *finding)
{
    uint64_t hash = hs_hash_text(hash_of(jvm, finding), finding->cause);
    size_t *twins = hs_map_get(&jvm->keys, hash);
    if (twins)
        hash = hs_mix(hash, ++*twins);
    else
        hs_map_put(&jvm->arena, &jvm->keys, hash, HS_NEW(&jvm->arena, size_t));
    return hs_arena_format(&jvm->arena, "%s-%08" PRIx64, finding->cause, hash >> 32);
}

/* A crash has its own copy of the frame at the fault. */
static void add_frame(hs_jvm_analysis *jvm, hs_finding *finding, const hs_frame *frame)
{
    size_t count = finding->frames.count;
    if (!count || frame->kind != HS_FRAME_NATIVE ||
        finding->frames.items[count - 1]->routine != frame->routine)
        HS_PUSH(&jvm->arena, finding->frames, frame);
}

static void choose_frames(hs_jvm_analysis *jvm, hs_finding *finding)
{
    const hs_frame *frames[HS_KEY_FRAME_LIMIT];
    size_t count = finding->culprits.count
                       ? hs_key_frames(finding->culprits.items[0], jvm->application, frames)
                       : 0;
    bool is_listed = !finding->frame;
    for (size_t i = 0; i < count; i++)
        is_listed |= frames[i] == finding->frame;
    if (!is_listed && finding->detector->flags & HS_OWN_FRAME_FIRST)
        HS_PUSH(&jvm->arena, finding->frames, finding->frame);
    for (size_t i = 0; i < count; i++)
        add_frame(jvm, finding, frames[i]);
    if (!is_listed && !(finding->detector->flags & HS_OWN_FRAME_FIRST))
        HS_PUSH(&jvm->arena, finding->frames, finding->frame);
    if (!finding->frame && count)
        finding->frame = hs_application_frame(finding->culprits.items[0], jvm->application);
}

void hs_add_finding(hs_jvm_analysis *jvm, hs_finding finding)
{
    finding.summary = finding.summary ? finding.summary : hs_end_sentence(jvm);
    finding.detector = jvm->detector;
    finding.cause = finding.cause ? finding.cause : jvm->detector->kind;
    if (!finding.culprits.count)
        finding.culprits = finding.threads;
    if (!finding.severity)
        finding.severity = finding.is_proven ? HS_SEVERITY_CRITICAL : HS_SEVERITY_WARNING;
    choose_frames(jvm, &finding);
    finding.key = key_of(jvm, &finding);
    finding.shared_key = shared_key_of(jvm, &finding);
    finding.order = order_of(&finding, jvm->findings.count);
    const hs_thread_set *sets[] = {&finding.threads, &finding.culprits, &finding.victims};
    for (size_t i = 0; i < HS_COUNT(sets); i++)
        HS_EACH (thread, *sets[i]) {
            hs_mark(jvm, &jvm->explained, *thread);
            if ((*thread)->carrier)
                hs_mark(jvm, &jvm->explained, (*thread)->carrier);
        }
    HS_PUSH(&jvm->arena, jvm->findings, finding);
}
