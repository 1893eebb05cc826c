#include "analysis/roles.h"

#include "base/text.h"

#include <pthread.h>
#include <stdatomic.h>

#define ADDRESS_OF(name) &(name),
static const hs_java_library *const libraries[] = {HS_LIBRARIES(ADDRESS_OF)};

typedef struct {
    const char *class_name, *method;
    size_t class_length;
    bool is_package;
} pattern;

/* The rules of all libraries, by role: each frame of a dump is matched several times. */
static pattern patterns[HS_COUNT(libraries) * HS_RULE_LIMIT];
static size_t first_of_role[HS_ROLE_COUNT + 1];
/* By the first byte of a method's name: a bit for each role that such a method may have. */
static uint64_t roles_by_initial[UINT8_MAX + 1];
#define ANY_WAIT HS_ROLE_COUNT /* beside the roles, in a routine's `known_misses` */
_Static_assert(ANY_WAIT < 64, "each role needs a bit");
static struct wait_pattern {
    pattern frame;
    const hs_wait_rule *rule;
} wait_patterns[HS_COUNT(libraries) * HS_RULE_LIMIT];
static size_t wait_count;
static atomic_bool is_indexed;

static void note_initials(const hs_rule *rule)
{
    uint64_t bit = UINT64_C(1) << rule->role;
    roles_by_initial[(uint8_t)*rule->method] |= bit;
    for (size_t initial = 0; !*rule->method && initial <= UINT8_MAX; initial++)
        roles_by_initial[initial] |= bit;
}

static pattern pattern_of(const char *class_name, const char *method)
{
    return (pattern){class_name, method, strlen(class_name), hs_ends_with(class_name, ".")};
}

static void index_rules(void)
{
    size_t count = 0;
    for (hs_role role = 0; role < HS_ROLE_COUNT; role++) {
        for (size_t i = 0; i < HS_COUNT(libraries); i++)
            HS_EACH (rule, libraries[i]->rules)
                if (rule->role == role) {
                    patterns[count++] = pattern_of(rule->class_name, rule->method);
                    note_initials(rule);
                }
        first_of_role[role + 1] = count;
    }
    for (size_t i = 0; i < HS_COUNT(libraries); i++)
        HS_EACH (rule, libraries[i]->waits)
            wait_patterns[wait_count++] =
                (struct wait_pattern){pattern_of(rule->class_name, rule->method), rule};
    is_indexed = true;
}

static void ensure_index(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!is_indexed) /* saves a call for each frame */
        pthread_once(&once, index_rules);
}

static inline bool matches(const pattern *wanted, const hs_routine *routine)
{
    const char *name = routine->class_name;
    if (wanted->is_package)
        return *name == *wanted->class_name &&
               strncmp(name, wanted->class_name, wanted->class_length) == 0 &&
               hs_after(routine->name, wanted->method);
    return hs_after(routine->name, wanted->method) && hs_ends_with(name, wanted->class_name);
}

/* Many frames share a routine, and most match nothing. A dump may be analyzed by several threads.
 */
static inline bool is_known_miss(const hs_routine *routine, unsigned bit)
{
    return __atomic_load_n(&routine->known_misses, __ATOMIC_RELAXED) >> bit & 1;
}

static void note_miss(const hs_routine *routine, unsigned bit)
{
    __atomic_fetch_or((uint64_t *)&routine->known_misses, UINT64_C(1) << bit, __ATOMIC_RELAXED);
}

static inline bool has_role(const hs_routine *routine, hs_role role)
{
    if (!routine->class_name || !(roles_by_initial[(uint8_t)*routine->name] >> role & 1) ||
        is_known_miss(routine, role))
        return false;
    for (size_t i = first_of_role[role]; i < first_of_role[role + 1]; i++)
        if (matches(&patterns[i], routine))
            return true;
    note_miss(routine, role);
    return false;
}

bool hs_frame_has_role(const hs_frame *frame, hs_role role)
{
    ensure_index();
    return has_role(frame->routine, role);
}

bool hs_stack_has_role(const hs_thread *thread, hs_role role)
{
    ensure_index();
    HS_EACH (frame, thread->frames)
        if (has_role(frame->routine, role))
            return true;
    return false;
}

const hs_thread *hs_thread_with_role(const hs_dump *dump, hs_role role)
{
    HS_EACH (thread, dump->threads)
        if (hs_stack_has_role(*thread, role))
            return *thread;
    return NULL;
}

const hs_wait_rule *hs_wait_rule_of(const hs_frame *frame, hs_resource_kind first,
                                    hs_resource_kind last)
{
    ensure_index();
    const hs_wait_rule *best = NULL;
    if (!frame->routine->class_name || is_known_miss(frame->routine, ANY_WAIT))
        return NULL;
    bool matches_any = false;
    for (size_t i = 0; i < wait_count; i++) {
        const hs_wait_rule *rule = wait_patterns[i].rule;
        if (!matches(&wait_patterns[i].frame, frame->routine))
            continue;
        matches_any = true;
        if (rule->kind >= first && rule->kind <= last && (!best || rule->kind < best->kind))
            best = rule;
    }
    if (!matches_any)
        note_miss(frame->routine, ANY_WAIT);
    return best;
}

hs_wait_match hs_match_anywhere(const hs_thread *thread, hs_resource_kind kind, size_t from)
{
    for (size_t i = from; i < thread->frames.count; i++) {
        const hs_wait_rule *rule = hs_wait_rule_of(&thread->frames.items[i], kind, kind);
        if (rule)
            return (hs_wait_match){rule, i};
    }
    return (hs_wait_match){0};
}
