#include "watching/incident.h"

#include "base/clock.h"
#include "base/error.h"

void watch_extend_series(watch_series *series, hs_dump *dump, int64_t span)
{
    int64_t now = hs_now();
    if (series->count == WATCH_SERIES_LIMIT) {
        size_t dropped = now - series->taken_at[1] >= span ? 0 : WATCH_SERIES_LIMIT - 1;
        hs_dump_free(series->dumps[dropped]);
        series->count--;
        for (size_t i = dropped; i < series->count; i++) {
            series->dumps[i] = series->dumps[i + 1];
            series->taken_at[i] = series->taken_at[i + 1];
        }
    }
    series->taken_at[series->count] = now;
    series->dumps[series->count++] = dump;
}

void watch_free_series(watch_series *series)
{
    while (series->count)
        hs_dump_free(series->dumps[--series->count]);
}

static hs_error *render_page(const void *analysis, hs_sink sink)
{
    return hs_analysis_render(analysis, &(hs_view){.format = HS_FORMAT_HTML}, sink);
}

static hs_error *render_findings(const void *analysis, hs_sink sink)
{
    return hs_analysis_render(analysis, &(hs_view){.format = HS_FORMAT_JSON}, sink);
}

static hs_error *render_vitals(const void *report, hs_sink sink)
{
    return hs_report_render(report, HS_FORMAT_JSON, sink);
}

static hs_error *render_dump(const void *dump, hs_sink sink)
{
    return hs_dump_render(dump, HS_FORMAT_JSON, sink);
}

hs_error *watch_write_incident(watch_store *store, pid_t pid, const char *kind,
                               const watch_series *series, const hs_analysis *analysis,
                               const hs_report *vitals, watch_folder *folder)
{
    static const char *const earlier[WATCH_SERIES_LIMIT - 1] = {"dump-before-1.json",
                                                                "dump-before-2.json"};
    watch_file files[3 + WATCH_SERIES_LIMIT] = {{"report.html", render_page, analysis},
                                                {"findings.json", render_findings, analysis}};
    size_t count = 2;
    if (vitals)
        files[count++] = (watch_file){"vitals.json", render_vitals, vitals};
    for (size_t i = 0; i < series->count; i++)
        files[count++] = (watch_file){
            i < HS_COUNT(earlier) && i + 1 < series->count ? earlier[i] : "dump-event.json",
            render_dump, series->dumps[i]};
    return watch_add_folder(store, pid, kind, files, count, folder);
}
