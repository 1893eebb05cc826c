/* Threads that wait for each other. */
#include "analysis/detectors.h"
#include "analysis/story/story.h"

/* A thread that is in its own way, and a cycle through a class or a carrier, have other kinds. */
static bool is_deadlock(const hs_trouble *trouble)
{
    bool has_two_obstacles = false;
    HS_EACH (node, trouble->roots) {
        if (!trouble->is_cycle || (*node)->kind == HS_CLASS || (*node)->obstacle->is_carriers)
            return false;
        has_two_obstacles |= (*node)->obstacle != trouble->roots.items[0]->obstacle;
    }
    return has_two_obstacles;
}

void hs_detect_deadlock(hs_jvm_analysis *jvm)
{
    /* Those that the dump has itself keep their order. */
    HS_EACH (deadlock, jvm->dump->deadlocks) {
        hs_thread_set cycle = hs_cycle_of(deadlock);
        const hs_node *node = hs_node_of(&jvm->graph, cycle.items[0]);
        if (node && node->trouble && hs_is_open(node->trouble) && is_deadlock(node->trouble))
            hs_report_trouble(jvm, node->trouble, (hs_finding){.threads = cycle, .chain = cycle});
    }
    HS_EACH (trouble, jvm->graph.troubles)
        if (hs_is_open(*trouble) && is_deadlock(*trouble))
            hs_report_trouble(jvm, *trouble, (hs_finding){0});
}
