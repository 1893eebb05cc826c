/* The public calls that write something out. Each chooses one of the formats. */
#include "analysis/analysis.h"
#include "analysis/fleet.h"
#include "render/formats.h"

static hs_error *check_format(hs_format format)
{
    switch (format) { /* with no default, so that the compiler asks for each new format */
    case HS_FORMAT_TEXT:
    case HS_FORMAT_JSON:
    case HS_FORMAT_COLLAPSED:
    case HS_FORMAT_HTML:
        return NULL;
    }
    return hs_fail(HS_ERROR_ARGUMENT, NULL, "there is no format %d", (int)format);
}

hs_error *hs_dump_render_view(const hs_dump *dump, const hs_view *view, hs_sink sink)
{
    HS_TRY(check_format(view->format));
    if (view->format == HS_FORMAT_HTML || view->format == HS_FORMAT_COLLAPSED) {
        hs_analysis *analysis;
        HS_TRY(hs_run_analysis(&dump, 1, 0, &analysis));
        hs_error *error = hs_analysis_render(analysis, view, sink);
        hs_analysis_free(analysis);
        return error;
    }
    hs_writer writer = {.sink = sink, .view = view};
    if (view->format == HS_FORMAT_JSON)
        hs_render_json(dump, &writer);
    else if (view->busiest)
        hs_render_busiest(dump, &writer);
    else
        hs_render_text(dump, &writer);
    return hs_writer_finish(&writer);
}

hs_error *hs_dump_render(const hs_dump *dump, hs_format format, hs_sink sink)
{
    return hs_dump_render_view(dump, &(hs_view){.format = format}, sink);
}

hs_error *hs_analysis_render(const hs_analysis *analysis, const hs_view *view, hs_sink sink)
{
    HS_TRY(check_format(view->format));
    hs_writer writer = {.sink = sink, .view = view};
    if (view->format == HS_FORMAT_TEXT) {
        (hs_is_fleet(analysis) ? hs_render_fleet : hs_render_findings)(analysis, &writer);
    } else if (view->format == HS_FORMAT_JSON) {
        hs_render_findings_json(analysis, &writer);
    } else if (view->format == HS_FORMAT_HTML) {
        hs_render_report_page(analysis, &writer);
    } else {
        HS_AUTO_PROFILE hs_profile profile = {0};
        HS_EACH (jvm, analysis->jvms)
            HS_EACH (dump, jvm->dumps)
                hs_profile_dump(&writer, *dump, &profile);
        hs_render_collapsed(&profile, &writer);
    }
    return hs_writer_finish(&writer);
}

hs_error *hs_profile_render(const hs_profile *profile, hs_format format, hs_sink sink)
{
    HS_TRY(check_format(format));
    if (format == HS_FORMAT_JSON)
        return hs_fail(HS_ERROR_ARGUMENT, NULL,
                       "a profile is written as collapsed stacks or as HTML");
    hs_writer writer = {.sink = sink};
    if (format == HS_FORMAT_HTML)
        hs_render_profile_page(profile, &writer);
    else
        hs_render_collapsed(profile, &writer);
    return hs_writer_finish(&writer);
}
