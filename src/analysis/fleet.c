#include "analysis/fleet.h"

#include "base/sort.h"

bool hs_is_fleet(const hs_analysis *analysis)
{
    size_t count = analysis->unreached.count;
    HS_EACH (jvm, analysis->jvms)
        count += !jvm->is_ending;
    return count > 1;
}

static bool is_worse(const hs_finding *finding, const hs_finding *other)
{
    if (finding->severity != other->severity)
        return finding->severity > other->severity;
    return finding->victims.count > other->victims.count;
}

static void add_findings(hs_arena *arena, hs_fleet *fleet, hs_map *by_key,
                         const hs_jvm_analysis *entry, const hs_jvm_analysis *whole)
{
    HS_EACH (finding, entry->findings) {
        hs_shared_trouble *trouble = hs_map_get(by_key, finding->shared_key);
        if (!trouble) {
            trouble =
                hs_map_put(arena, by_key, finding->shared_key, HS_NEW(arena, hs_shared_trouble));
            if (!trouble || !HS_PUSH(arena, fleet->troubles, trouble))
                return;
        }
        if (trouble->last != whole)
            HS_PUSH(arena, trouble->jvms, entry);
        trouble->last = whole;
        if (!trouble->finding || is_worse(finding, trouble->finding)) {
            trouble->finding = finding;
            trouble->example = entry;
        }
    }
}

/* The critical ones first; then the commoner; then as they were met: 1, 31 and 32 bits. */
static void sort_troubles(hs_fleet *fleet)
{
    for (size_t i = 0; i < fleet->troubles.count; i++) {
        hs_shared_trouble *trouble = fleet->troubles.items[i];
        trouble->order = (uint64_t)(trouble->finding->severity != HS_SEVERITY_CRITICAL) << 63 |
                         (uint64_t)(fleet->jvm_count - trouble->jvms.count) << 32 | i;
    }
    HS_SORT_POINTERS(fleet->troubles, order);
}

/* That of POD/CONTAINER is the pod's. */
static uint64_t key_of_host(const char *host)
{
    return hs_hash(HS_HASH_START, host, strcspn(host, "/"));
}

hs_fleet hs_fold_jvms(hs_arena *arena, const hs_analysis *analysis)
{
    hs_fleet fleet = {0};
    hs_map by_key = {0}, hosts = {0};
    HS_EACH (jvm, analysis->jvms) {
        if (jvm->is_ending)
            continue;
        fleet.jvm_count++;
        if (jvm->dump->host)
            hs_map_put(arena, &hosts, key_of_host(jvm->dump->host), jvm);
        add_findings(arena, &fleet, &by_key, jvm, jvm);
        if (jvm->ending)
            add_findings(arena, &fleet, &by_key, &analysis->jvms.items[jvm->ending], jvm);
        else if (!jvm->findings.count && jvm->unseen.count)
            HS_PUSH(arena, fleet.inconclusive, jvm);
        else if (!jvm->findings.count)
            HS_PUSH(arena, fleet.healthy, jvm);
    }
    fleet.has_one_jvm_per_host = hosts.count == fleet.jvm_count;
    HS_EACH (other, analysis->unreached)
        fleet.has_one_jvm_per_host &= !hs_map_get(&hosts, key_of_host(other->host));
    sort_troubles(&fleet);
    return fleet;
}

hs_error *hs_analysis_name_hosts(hs_analysis *analysis, const char *noun)
{
    analysis->host_noun = hs_arena_string(&analysis->arena, noun);
    return analysis->arena.failed ? hs_out_of_memory() : NULL;
}

hs_error *hs_analysis_add_unreached(hs_analysis *analysis, const char *host, const char *cause)
{
    hs_arena *arena = &analysis->arena;
    HS_PUSH(arena, analysis->unreached,
            (hs_unreached){hs_arena_string(arena, host), hs_arena_string(arena, cause),
                           hs_arena_format(arena, "%s could not be read: %s", host, cause)});
    return arena->failed ? hs_out_of_memory() : NULL;
}
