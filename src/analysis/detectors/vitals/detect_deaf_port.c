/* A server that takes no connections, or does not read those that it has taken. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "analysis/detectors/vitals/deaf_port.h"
#include "analysis/unseen.h"
#include "base/quantities.h"
#include "base/text.h"
#include "model/labels.h"

/* An excerpt may lack either thread. */
static const char *find_missing_thread(const hs_jvm_analysis *jvm, const hs_thread **remaining)
{
    const hs_thread *poller = hs_thread_with_role(jvm->dump, HS_ROLE_POLLS_FOR_ACCEPTOR);
    if (jvm->dump->has_gaps || hs_is_excerpt(jvm->dump) ||
        hs_thread_with_role(jvm->dump, HS_ROLE_RUNS_HOOKS))
        return NULL;
    *remaining = poller ? poller : hs_thread_with_role(jvm->dump, HS_ROLE_ACCEPTS_FOR_POLLER);
    if (poller)
        return hs_thread_with_role(jvm->dump, HS_ROLE_ACCEPTS) ? NULL : "acceptor";
    return *remaining ? "poller" : NULL;
}

static void say_backlog(hs_jvm_analysis *jvm, const hs_resource *port)
{
    int64_t count = port->queued > 0 ? port->queued : port->used;
    if (port->queued > 0)
        hs_say(jvm, "Nobody accepts connections on port %s: ", hs_or_unknown(port->name));
    else
        hs_say(jvm, "Nobody reads the connections that were accepted on port %s: ",
               hs_or_unknown(port->name));
    hs_say(jvm, "%" PRId64 " %s waiting", count, count == 1 ? "is" : "are");
    if (port->silence >= 0)
        hs_say(jvm, ", for up to %s", hs_duration_text(port->silence).text);
}

static bool is_deaf(const hs_jvm_analysis *jvm, const hs_resource *port)
{
    return port->kind == HS_PORT &&
           (port->silence >= jvm->stuck_after ||
            (port->queued >= HS_MANY_WAITERS && port->silence >= HS_LONG_SECONDS));
}

/* The one thread that has its server socket in hand, or NULL. */
static const hs_thread *find_busy_acceptor(const hs_jvm_analysis *jvm, const hs_resource *port)
{
    const char *colon = strrchr(hs_or_unknown(port->name), ':');
    int number = colon && port->queued > 0 ? hs_parse_count(colon + 1) : -1;
    const hs_thread *found = NULL;
    HS_EACH (thread, jvm->threads) {
        if (number <= 0 || (*thread)->accepts_on != number)
            continue;
        if (found)
            return NULL;
        found = *thread;
    }
    return found;
}

static const hs_thread *find_acceptor_at_limit(const hs_jvm_analysis *jvm, const hs_resource *port)
{
    return port->queued > 0 ? hs_thread_with_role(jvm->dump, HS_ROLE_AWAITS_ROOM_TO_ACCEPT) : NULL;
}

bool hs_has_unexplained_backlog(const hs_jvm_analysis *jvm)
{
    HS_EACH (port, jvm->dump->vital_signs)
        if (is_deaf(jvm, port) && !find_acceptor_at_limit(jvm, port) &&
            !find_busy_acceptor(jvm, port))
            return true;
    return false;
}

/* The sentence in hand is its summary. */
static void report_port(hs_jvm_analysis *jvm, const hs_resource *port)
{
    const hs_thread *acceptor = find_acceptor_at_limit(jvm, port);
    hs_finding finding = {
        .summary = hs_end_sentence(jvm), .severity = HS_SEVERITY_CRITICAL, .resource = port};
    if (acceptor) {
        HS_PUSH(&jvm->arena, finding.threads, acceptor);
        hs_say_thread(jvm, acceptor);
        hs_say(jvm, " waits for a connection to close: the server is at its connection limit");
        finding.advice = "Find what keeps connections open, such as requests that are never "
                         "completed, before you raise maxConnections.";
    } else if ((acceptor = find_busy_acceptor(jvm, port))) {
        HS_PUSH(&jvm->arena, finding.threads, acceptor);
        hs_say(jvm, "Its server socket is in the hands of ");
        hs_say_thread(jvm, acceptor);
        hs_say(jvm, ", which is ");
        hs_say_doing(jvm, acceptor);
        finding.advice = "Do nothing on the accepting thread but hand each connection to another.";
    } else {
        hs_say(jvm, "Its %s thread is missing, has died, or is busy with something else",
               port->queued > 0 ? "acceptor" : "poller or selector");
        finding.advice = "Look for the thread that should: in the log if it has ended, and else "
                         "among the other threads.";
    }
    hs_add_evidence(jvm, &finding);
    hs_add_finding(jvm, finding);
}

/* Beside a critical finding it is a symptom, and so becomes evidence of that. */
void hs_detect_deaf_port(hs_jvm_analysis *jvm)
{
    const hs_thread *remaining = NULL;
    const char *missing = find_missing_thread(jvm, &remaining);
    if (missing) {
        hs_finding finding = {.severity = HS_SEVERITY_CRITICAL,
                              .advice = "Restart, and look in the log for the error that ended it, "
                                        "often an OutOfMemoryError."};
        HS_PUSH(&jvm->arena, finding.threads, remaining);
        hs_say(jvm, "The server's %s thread is missing: it has died, so no request is served",
               missing);
        finding.summary = hs_end_sentence(jvm);
        hs_say_thread(jvm, remaining);
        hs_say(jvm, " is there, but cannot serve without it");
        hs_add_evidence(jvm, &finding);
        hs_add_finding(jvm, finding);
    }
    size_t count = jvm->findings.count, worst = 0;
    for (size_t i = 1; i < count; i++)
        worst = jvm->findings.items[i].order < jvm->findings.items[worst].order ? i : worst;
    HS_EACH (port, jvm->dump->vital_signs) {
        if (!is_deaf(jvm, port))
            continue;
        say_backlog(jvm, port);
        if (count && jvm->findings.items[worst].severity == HS_SEVERITY_CRITICAL) {
            hs_add_evidence(jvm, &jvm->findings.items[worst]);
            continue;
        }
        report_port(jvm, port);
    }
}
