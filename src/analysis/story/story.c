#include "analysis/story/story.h"

#include "analysis/activity.h"
#include "model/words.h"

static bool is_suspect(const hs_node *node)
{
    return node->is_suspect;
}

static bool is_vital(const hs_node *node)
{
    return node->is_suspect && (hs_is_main(node->thread) || hs_is_event_loop(node->thread) ||
                                hs_stack_has_role(node->thread, HS_ROLE_RUNS_SCHEDULED) ||
                                hs_stack_has_role(node->thread, HS_ROLE_RUNS_HOOKS));
}

static hs_severity severity_of(hs_jvm_analysis *jvm, const hs_trouble *trouble)
{
    const hs_node *root = trouble->roots.items[0];
    bool is_wide = trouble->stalled_pool || hs_members_that(jvm, trouble, is_vital).count ||
                   hs_members_that(jvm, trouble, is_suspect).count + !root->is_suspect > 1;
    return trouble->is_proven || trouble->is_cycle || (root->waited >= 0 && is_wide)
               ? HS_SEVERITY_CRITICAL
               : HS_SEVERITY_WARNING;
}

static const char *cause_of(const hs_trouble *trouble)
{
    const hs_node *root = trouble->roots.items[0];
    if (trouble->is_cycle)
        return "cycle";
    if (hs_waits_for_lock(root))
        return "lock";
    if (root->failure)
        return "failure";
    if (root->kind)
        return hs_resource_words(root->kind).name;
    return hs_activity_of(root->thread) == HS_RUNNING ? "cpu" : "wait";
}

/* The story starts at the largest crowd; but not at threads that merely wait for the others. */
static const hs_obstacle *choose_start(const hs_trouble *trouble)
{
    const hs_obstacle *start = hs_largest_obstacle(trouble, is_suspect);
    return trouble->is_cycle || (start && !start->next) ? NULL : start;
}

void hs_report_trouble(hs_jvm_analysis *jvm, hs_trouble *trouble, hs_finding finding)
{
    const hs_node *root = trouble->roots.items[0];
    const hs_obstacle *start = choose_start(trouble);
    hs_say_chain(jvm, trouble, start);
    finding.summary = hs_end_sentence(jvm);
    finding.culprits = hs_threads_of(jvm, &trouble->roots);
    finding.victims = hs_threads_of(jvm, &trouble->victims);
    finding.threads = finding.threads.count ? finding.threads : finding.culprits;
    finding.is_proven = trouble->is_proven;
    finding.severity = severity_of(jvm, trouble);
    finding.cause = cause_of(trouble);
    finding.resource = root->failure ? root->failure : root->thread->waits_on;
    finding.advice = finding.advice ? finding.advice : hs_advice_for(jvm, trouble);
    if (trouble->is_cycle && !finding.chain.count)
        finding.chain = finding.culprits;
    bool lacks_chain = !finding.chain.count;
    for (const hs_node *node = start ? start->next : NULL;
         lacks_chain && node && finding.chain.count < HS_CHAIN_LIMIT; node = hs_next_node(node))
        HS_PUSH(&jvm->arena, finding.chain, node->thread);
    hs_gather_evidence(jvm, trouble, start, &finding);
    trouble->is_reported = true;
    hs_add_finding(jvm, finding);
}
