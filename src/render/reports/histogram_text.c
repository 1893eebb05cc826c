#include "base/quantities.h"
#include "base/text.h"
#include "model/descriptors.h"
#include "render/reports/report_formats.h"
#include "render/value_text.h"

#include <inttypes.h>

void hs_render_class_table(const hs_report *report, hs_writer *writer)
{
    const hs_histogram *all = &report->histogram;
    hs_buffer *out = &writer->text;
    hs_buffer_format(out, "%6s %14s %14s %6s  %s\n", "num", "instances", "bytes", "share", "class");
    HS_EACH (count, report->classes) {
        hs_buffer_format(out, "%5td: %14" PRId64 " %14" PRId64 " %6s  ",
                         count - report->classes.items + 1, count->instances, count->bytes,
                         hs_share_text((double)count->bytes, (double)all->bytes).text);
        hs_add_escaped(out, count->name, 0);
        hs_buffer_add_char(out, '\n');
        hs_writer_flush_some(writer);
    }
    hs_buffer_format(out, "%-6s %14" PRId64 " %14" PRId64 "\n\nThe counts are %s. %s\n", "Total",
                     all->instances, all->bytes, all->is_exact ? "exact" : "approximate",
                     all->counts_garbage ? "Garbage that has not been collected is counted too."
                                         : "Garbage is not counted, only what can be reached.");
}

/* As in source code; and if `is_short`, without the package. */
static void add_class(hs_writer *writer, const char *name, bool is_short)
{
    name = hs_source_name(&writer->arena, name);
    hs_add_escaped(
        &writer->text,
        is_short && strrchr(name, '.') && !strchr(name, '/') ? strrchr(name, '.') + 1 : name, 0);
}

/* Without the JDK's packages, which everyone knows. */
static void add_step(hs_buffer *out, const char *step)
{
    if (hs_after(step, "java."))
        while (*step >= 'a' && *step <= 'z' && strchr(step, '.'))
            step = strchr(step, '.') + 1;
    hs_buffer_add_string(out, " -> ");
    hs_add_escaped(out, step, 0);
}

static void add_keeper(hs_writer *writer, const hs_keeper *keeper, int64_t heap_bytes)
{
    hs_buffer *out = &writer->text;
    bool is_thread = hs_equal(keeper->kind, "thread");
    hs_buffer_add_string(out, is_thread ? "  thread \"" : "  ");
    hs_add_escaped(out, keeper->root, is_thread ? '"' : 0);
    hs_buffer_add_string(out, is_thread ? "\"" : "");
    for (const char *const *step = keeper->path; *step; step++)
        add_step(out, *step);
    hs_buffer_format(out, " -> %s ", hs_count_text(keeper->kept.instances).text);
    add_class(writer, keeper->kept.name, true);
    hs_buffer_format(out, ", %s of the heap\n      %s",
                     hs_share_text((double)keeper->bytes, (double)heap_bytes).text,
                     hs_size_text(keeper->bytes).text);
    for (size_t i = 0; i < keeper->class_count; i++) {
        hs_buffer_format(out, "%s %s ", i ? "," : ":",
                         hs_count_text(keeper->classes[i].instances).text);
        add_class(writer, keeper->classes[i].name, false);
        hs_buffer_format(out, " (%s)", hs_size_text(keeper->classes[i].bytes).text);
    }
    hs_buffer_add_char(out, '\n');
}

void hs_render_keepers(const hs_report *report, hs_writer *writer)
{
    hs_buffer *out = &writer->text;
    int64_t reached = report->reached_bytes, counted = report->histogram.bytes;
    if (!report->has_sought_keepers)
        return;
    if (reached < counted - counted / 50)
        hs_buffer_format(
            out,
            "Static fields, threads and the other roots were found to reach %s of those bytes.\n",
            hs_share_text((double)reached, (double)counted).text);
    if (report->keepers.count)
        hs_buffer_add_string(out, "\nWhat keeps them:\n");
    else if (hs_report_is_complete(report))
        hs_buffer_add_string(out,
                             "\nNo one static field or thread keeps 5% of what can be reached.\n");
    HS_EACH (keeper, report->keepers)
        add_keeper(writer, keeper, reached > counted ? reached : counted);
}
