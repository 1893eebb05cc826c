#include "render/fleet_words.h"

#include "model/labels.h"
#include "render/headline.h"

/* Of the troubles that the summary names: those that JVMs share, and the others. */
#define NAMED_LIMIT 3

hs_fleet_report hs_begin_fleet_report(const hs_analysis *analysis, hs_writer *writer)
{
    hs_fleet fleet = hs_fold_jvms(&writer->arena, analysis);
    return (hs_fleet_report){writer, analysis, fleet,
                             analysis->host_noun && fleet.has_one_jvm_per_host};
}

const char *hs_name_in_fleet(const hs_fleet_report *report, const hs_jvm_analysis *jvm)
{
    return report->counts_hosts ? jvm->dump->host
                                : hs_or_unknown(hs_full_origin(report->writer, jvm->dump));
}

static const char *noun_of(const hs_fleet_report *report)
{
    return report->counts_hosts ? report->analysis->host_noun : "JVM";
}

/* The cause, where it has a name that replicas share. */
static bool add_named_cause(const hs_resource *resource, bool is_one, hs_buffer *out)
{
    const char *ending = is_one ? "s" : "";
    if (!resource || !resource->name || resource->is_inbound)
        return false;
    switch (resource->kind) {
    case HS_SOCKET:
    case HS_FILE:
        hs_buffer_format(out, "wait%s for ", ending);
        break;
    case HS_CONNECT:
        hs_buffer_add_string(out, "cannot connect to ");
        break;
    case HS_NAME_LOOKUP:
        hs_buffer_format(out, "wait%s for the address of ", ending);
        break;
    case HS_FILE_LOCK:
        hs_buffer_format(out, "wait%s for a lock on ", ending);
        break;
    case HS_POOL:
        hs_buffer_format(out, "wait%s for the pool ", ending);
        break;
    case HS_FAILURE:
        hs_buffer_format(out, "keep%s failing with ", ending);
        break;
    default:
        return false;
    }
    hs_add_on_one_line(out, resource->name, "");
    return true;
}

static void add_predicate(const hs_shared_trouble *trouble, hs_buffer *out)
{
    const hs_finding *finding = trouble->finding;
    bool is_one = trouble->jvms.count == 1;
    if (add_named_cause(finding->resource, is_one, out))
        return;
    hs_buffer_format(out, "%s %s", is_one ? "has" : "have", finding->detector->phrase);
    if (finding->frame && !(finding->resource && finding->resource->kind >= HS_PORT)) {
        hs_buffer_add_string(out, " in ");
        hs_add_routine_label(out, finding->frame->routine);
    }
}

static const char *keep(const hs_fleet_report *report, hs_buffer *text)
{
    hs_arena *arena = &report->writer->arena;
    arena->failed |= text->failed;
    return hs_arena_string(arena, hs_buffer_text(text));
}

const char *hs_trouble_sentence(const hs_fleet_report *report, const hs_shared_trouble *trouble)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    size_t count = trouble->jvms.count;
    hs_buffer_format(&text, "%zu %s%s ", count, noun_of(report), hs_plural(count));
    add_predicate(trouble, &text);
    return keep(report, &text);
}

static void begin_clause(hs_buffer *out)
{
    hs_buffer_add_string(out, out->length ? "; " : "");
}

/* The first count says of how many. */
static void add_count(const hs_fleet_report *report, size_t count, bool *has_total, hs_buffer *out)
{
    size_t total =
        report->fleet.jvm_count + (report->counts_hosts ? report->analysis->unreached.count : 0);
    begin_clause(out);
    hs_buffer_format(out, "%zu ", count);
    if (!*has_total)
        hs_buffer_format(out, "of %zu %s%s ", total, noun_of(report), hs_plural(total));
    *has_total = true;
}

static void add_verdict(const hs_fleet_report *report, size_t count, const char *verdict,
                        bool *has_total, hs_buffer *out)
{
    if (!count)
        return;
    add_count(report, count, has_total, out);
    hs_buffer_format(out, "%s %s", count == 1 ? "is" : "are", verdict);
}

const char *hs_fleet_summary(const hs_fleet_report *report)
{
    const hs_fleet *fleet = &report->fleet;
    HS_AUTO_BUFFER hs_buffer text = {0};
    size_t shared = 0, lone = 0, unreached = report->analysis->unreached.count;
    bool has_total = false;
    HS_EACH (trouble, fleet->troubles)
        if ((*trouble)->jvms.count > 1 && shared < NAMED_LIMIT) {
            shared++;
            add_count(report, (*trouble)->jvms.count, &has_total, &text);
            add_predicate(*trouble, &text);
        }
    add_verdict(report, fleet->healthy.count, "healthy", &has_total, &text);
    HS_EACH (trouble, fleet->troubles)
        if ((*trouble)->jvms.count == 1 && lone < NAMED_LIMIT) {
            lone++;
            begin_clause(&text);
            hs_add_on_one_line(&text, hs_name_in_fleet(report, (*trouble)->example), "");
            hs_buffer_add_string(&text, fleet->jvm_count > 1 ? " alone " : " ");
            add_predicate(*trouble, &text);
        }
    size_t others = fleet->troubles.count - shared - lone;
    if (others)
        hs_buffer_format(&text, "; there %s %zu more trouble%s", others == 1 ? "is" : "are", others,
                         hs_plural(others));
    add_verdict(report, fleet->inconclusive.count, "inconclusive", &has_total, &text);
    if (unreached)
        hs_buffer_format(&text, "; %zu %s%s could not be read%s", unreached,
                         report->analysis->host_noun ? report->analysis->host_noun : "host",
                         hs_plural(unreached), report->counts_hosts ? "" : " whole");
    hs_buffer_add_char(&text, '.');
    return keep(report, &text);
}
