#include "analysis/roles.h"

#include "base/text.h"

#include <pthread.h>

#define ADDRESS_OF(name) &(name),
static const hs_rules *const libraries[] = {HS_LIBRARIES(ADDRESS_OF)};

typedef struct {
    const char *class_name, *method;
    size_t class_length;
    bool is_package;
} pattern;

/* The rules of all libraries, by role: each frame of a dump is matched several times. */
static pattern patterns[HS_COUNT(libraries) * HS_RULE_LIMIT];
static size_t first_of_role[HS_ROLE_COUNT + 1];
static pthread_once_t indexing = PTHREAD_ONCE_INIT;

static pattern pattern_of(const hs_rule *rule)
{
    return (pattern){rule->class_name, rule->method, strlen(rule->class_name),
                     hs_ends_with(rule->class_name, ".")};
}

static void index_rules(void)
{
    size_t count = 0;
    for (hs_role role = 0; role < HS_ROLE_COUNT; role++) {
        for (size_t i = 0; i < HS_COUNT(libraries); i++)
            HS_EACH (rule, *libraries[i])
                if (rule->role == role)
                    patterns[count++] = pattern_of(rule);
        first_of_role[role + 1] = count;
    }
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

static bool has_role(const hs_routine *routine, hs_role role)
{
    if (!routine->class_name)
        return false;
    for (size_t i = first_of_role[role]; i < first_of_role[role + 1]; i++)
        if (matches(&patterns[i], routine))
            return true;
    return false;
}

bool hs_frame_has_role(const hs_frame *frame, hs_role role)
{
    pthread_once(&indexing, index_rules);
    return has_role(frame->routine, role);
}

bool hs_stack_has_role(const hs_thread *thread, hs_role role)
{
    pthread_once(&indexing, index_rules);
    HS_EACH (frame, thread->frames)
        if (has_role(frame->routine, role))
            return true;
    return false;
}
