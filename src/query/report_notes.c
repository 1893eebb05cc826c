#include "query/report_notes.h"

void hs_note_reader(const hs_reader *reader, hs_report *report)
{
    HS_EACH (loss, reader->losses)
        hs_report_add_gap(report, "%s", *loss);
    report->arena.failed |= reader->scratch.failed || (reader->results && reader->results->failed);
}

hs_error *hs_finish_report(const hs_snapshot *snapshot, hs_report *report)
{
    const hs_vm *vm = snapshot->vm;
    if (!hs_is_tested_vm(vm))
        hs_report_add_note(report, HS_UNTESTED_NOTE, vm->name, vm->version);
    hs_note_reader(&snapshot->reader, report);
    HS_EACH (note, snapshot->target->notes)
        hs_report_add_note(report, "%s", *note);
    const char *overrun = hs_describe_overrun(&report->arena, snapshot->pause, snapshot->limit);
    if (overrun)
        hs_report_add_note(report, "%s", overrun);
    if (snapshot->pause_count)
        hs_report_count_pause(report, snapshot->pause, snapshot->collecting_time);
    return report->arena.failed ? hs_out_of_memory() : NULL;
}
