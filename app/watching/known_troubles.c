#include "watching/known_troubles.h"

#include "base/clock.h"
#include "base/quantities.h"
#include "base/text.h"

#include <stdio.h>

#define SETTLING_TIME (2 * HS_SECOND) /* for which a trouble must be gone */
#define FIRST_RETRY (5 * HS_SECOND)
#define LONGEST_RETRY (300 * HS_SECOND)
/* One that keeps coming back must not push all other incidents out. */
#define FOLDER_LIMIT 3
#define FOLDER_PERIOD (3600 * HS_SECOND)

// NOLINTBEGIN(bugprone-macro-parentheses): `trouble` is a declarator
#define EACH_TROUBLE(trouble, troubles)                                                            \
    for (__auto_type trouble = &(troubles)->items[0];                                              \
         trouble < (troubles)->items + (troubles)->count; trouble++)
// NOLINTEND(bugprone-macro-parentheses)

static int64_t culprit_of(const hs_finding *finding)
{
    const hs_thread *thread = hs_finding_culprit(finding, 0);
    return thread ? hs_thread_id(thread) : -1;
}

/* A culprit that goes from one slow step to the next changes the key, but not the trouble. */
static watch_trouble *find_known(watch_troubles *troubles, const hs_finding *finding)
{
    EACH_TROUBLE (trouble, troubles)
        if (hs_equal(trouble->key, hs_finding_key(finding)))
            return trouble;
    EACH_TROUBLE (trouble, troubles)
        if (trouble->is_open && !trouble->finding && trouble->culprit > 0 &&
            trouble->culprit == culprit_of(finding) &&
            hs_equal(trouble->kind, hs_finding_kind(finding)))
            return trouble;
    return NULL;
}

/* NULL if all places are taken by troubles that go on. */
static watch_trouble *add_unknown(watch_troubles *troubles, const hs_finding *finding)
{
    watch_trouble *place = NULL;
    EACH_TROUBLE (trouble, troubles)
        if (!trouble->is_open && (!place || trouble->since < place->since))
            place = trouble;
    if (troubles->count < WATCH_TROUBLE_LIMIT)
        place = &troubles->items[troubles->count++];
    if (place) {
        *place = (watch_trouble){0};
        snprintf(place->key, sizeof place->key, "%s", hs_finding_key(finding));
    }
    return place;
}

static void open_trouble(watch_trouble *trouble)
{
    trouble->is_open = trouble->is_new = true;
    trouble->severity = 0;
    trouble->since = hs_now();
    if (!trouble->folder_count || trouble->since - trouble->counted_since > FOLDER_PERIOD) {
        trouble->folder_count = 0;
        trouble->counted_since = trouble->since;
    }
    trouble->wants_folder = trouble->folder_count < FOLDER_LIMIT;
}

const char *watch_match_findings(watch_troubles *troubles, const hs_analysis *analysis)
{
    const char *kind = NULL;
    const hs_finding *finding;
    EACH_TROUBLE (trouble, troubles)
        trouble->finding = NULL;
    for (size_t i = 0; i < WATCH_TROUBLE_LIMIT && (finding = hs_analysis_finding(analysis, i));
         i++) {
        watch_trouble *trouble = find_known(troubles, finding);
        if ((!trouble && !(trouble = add_unknown(troubles, finding))) || trouble->finding)
            continue;
        if (!trouble->is_open)
            open_trouble(trouble);
        trouble->finding = finding;
        trouble->kind = hs_finding_kind(finding);
        trouble->culprit = culprit_of(finding);
        trouble->absent_since = 0;
        trouble->is_worse = hs_finding_severity(finding) > trouble->severity;
        if (trouble->is_worse)
            trouble->severity = hs_finding_severity(finding);
        if (trouble->wants_folder && !kind)
            kind = trouble->kind;
    }
    return kind;
}

static watch_event event_of(const watch_troubles *troubles, const watch_trouble *trouble,
                            const char *name)
{
    return (watch_event){name,
                         troubles->pid,
                         .key = trouble->key,
                         trouble->kind,
                         trouble->severity,
                         trouble->finding ? hs_finding_summary(trouble->finding) : NULL};
}

static void end_trouble(watch_troubles *troubles, watch_trouble *trouble, int64_t end,
                        const char *how)
{
    trouble->is_open = trouble->wants_folder = false;
    trouble->finding = NULL;
    watch_log_event(troubles->log, event_of(troubles, trouble, "ended"),
                    "the trouble [%s] has ended%s, %s after it was found", trouble->kind, how,
                    hs_duration_text(hs_seconds(end - trouble->since)).text);
}

static void log_presence(watch_troubles *troubles, watch_trouble *trouble,
                         const watch_folder *folder)
{
    watch_event event = event_of(troubles, trouble, "incident");
    if (trouble->wants_folder && folder) {
        trouble->wants_folder = false;
        trouble->folder_count++;
        event.folder = folder->path;
        watch_log_event(troubles->log, event, "incident %s", folder->path);
    } else if (trouble->is_new) {
        event.name = "found";
        watch_log_event(troubles->log, event, "%s",
                        trouble->wants_folder ? "found, with no folder yet"
                                              : "found again, and given no further folder");
    } else if (trouble->is_worse) {
        event.name = "worse";
        watch_log_event(troubles->log, event, "it has become worse");
    }
    trouble->is_new = false;
}

static void recheck_by(watch_troubles *troubles, int64_t time)
{
    if (!troubles->recheck_at || time < troubles->recheck_at)
        troubles->recheck_at = time;
}

void watch_log_changes(watch_troubles *troubles, const hs_analysis *analysis,
                       const watch_folder *folder)
{
    /* A pause can make the kernel forget the age of a wait, which then has to grow again. */
    int64_t now = hs_now(),
            settling =
                SETTLING_TIME + (hs_analysis_unseen(analysis, 0) ? troubles->stuck_after : 0);
    bool lacks_folder = false;
    troubles->recheck_at = 0;
    EACH_TROUBLE (trouble, troubles) {
        if (trouble->finding) {
            log_presence(troubles, trouble, folder);
            lacks_folder |= trouble->wants_folder;
        } else if (trouble->is_open) {
            trouble->absent_since = trouble->absent_since ? trouble->absent_since : now;
            if (now - trouble->absent_since >= settling)
                end_trouble(troubles, trouble, trouble->absent_since, "");
            else
                recheck_by(troubles, trouble->absent_since + settling);
        }
    }
    if (!lacks_folder) {
        troubles->retry_after = 0;
        return;
    }
    if (troubles->retry_after < LONGEST_RETRY)
        troubles->retry_after += troubles->retry_after ? troubles->retry_after : FIRST_RETRY;
    recheck_by(troubles, now + troubles->retry_after);
}

bool watch_has_open_trouble(const watch_troubles *troubles)
{
    EACH_TROUBLE (trouble, troubles)
        if (trouble->is_open)
            return true;
    return false;
}

void watch_end_troubles(watch_troubles *troubles)
{
    EACH_TROUBLE (trouble, troubles)
        if (trouble->is_open)
            end_trouble(troubles, trouble, hs_now(), " with the JVM");
}
