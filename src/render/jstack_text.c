/* jstack's text, in the dialect of the dump's JDK. */
#include "base/text.h"
#include "model/depth.h"
#include "model/words.h"
#include "render/formats.h"
#include "render/stack_text.h"

#include <inttypes.h>

/* In the largest unit that the JVM would use for it and that loses nothing. */
static void add_allocation(const hs_dump *dump, const hs_thread *thread, hs_buffer *out)
{
    int64_t count = thread->allocated_bytes, least = dump->release <= 11 ? 10 : 100;
    const char *unit = HS_SIZE_UNITS;
    for (; unit[1] && count % 1024 == 0 && count / 1024 >= least; unit++)
        count /= 1024;
    if (count >= 0)
        hs_buffer_format(out, "allocated=%" PRId64 "%c ", count, *unit);
    if (thread->defined_classes >= 0)
        hs_buffer_format(out, "defined_classes=%" PRId64 " ", thread->defined_classes);
}

/* There are thousands of headers, and a format costs several times as much as these. */
static void add_count(hs_buffer *out, const char *lead, int64_t count, const char *tail)
{
    hs_add_pair(out, lead, count < 0 ? "-" : "");
    hs_buffer_add_number(out, count < 0 ? -(uint64_t)count : (uint64_t)count);
    hs_buffer_add_string(out, tail);
}

static void add_text(hs_buffer *out, const char *lead, const char *text, const char *tail)
{
    hs_add_pair(out, lead, text);
    hs_buffer_add_string(out, tail);
}

static void add_ids(const hs_dump *dump, const hs_thread *thread, hs_buffer *out)
{
    if (thread->tid) {
        hs_add_address(out, "tid=", thread->tid);
        hs_buffer_add_char(out, ' ');
    }
    if (thread->nid >= 0 && dump->release >= 18) {
        add_count(out, "nid=", thread->nid, " ");
    } else if (thread->nid >= 0) {
        hs_buffer_add_string(out, "nid=0x");
        hs_buffer_add_hex(out, (uint64_t)thread->nid, 1);
        hs_buffer_add_char(out, ' ');
    }
}

static void add_header(const hs_dump *dump, const hs_thread *thread, hs_buffer *out)
{
    add_text(out, "\"", hs_or_unknown(thread->name), "\" ");
    if (thread->number >= 0)
        add_count(out, "#", thread->number, " ");
    if (thread->number >= 0 && thread->nid >= 0 && dump->release >= 19)
        add_count(out, "[", thread->nid, "] ");
    if (thread->is_daemon)
        hs_buffer_add_string(out, "daemon ");
    if (thread->priority >= 0)
        add_count(out, "prio=", thread->priority, " ");
    if (thread->has_os_priority)
        add_count(out, "os_prio=", thread->os_priority, " ");
    if (thread->cpu_ms >= 0)
        add_text(out, "cpu=", hs_decimal(thread->cpu_ms).text, "ms ");
    if (thread->elapsed_seconds >= 0)
        add_text(out, "elapsed=", hs_decimal(thread->elapsed_seconds).text, "s ");
    add_allocation(dump, thread, out);
    add_ids(dump, thread, out);
    if (thread->status)
        hs_add_pair(out, thread->status, " ");
    hs_buffer_add_string(out, dump->release > 9 ? " " : "");
    if (thread->is_java)
        hs_add_address(out, "[", thread->last_java_page);
    hs_buffer_add_string(out, thread->is_java ? "]\n" : "\n");
}

/* None of these lines could be taken for a frame, a lock or another thread. */
static void add_virtual_facts(const hs_thread *thread, hs_buffer *out)
{
    if (thread->carrier) {
        hs_buffer_add_string(out, "   Mounted on \"");
        hs_add_thread_label(out, thread->carrier);
        hs_buffer_format(out, "\" #%" PRId64 "\n", thread->carrier->number);
    }
    const hs_frame *frame = hs_pinning_frame(thread);
    if (thread->pin.reason)
        hs_buffer_format(out, "   Pinned by %s%s", hs_pin_words(thread->pin.reason).phrase,
                         frame ? "" : "\n");
    if (frame)
        hs_add_frame_line(frame, ", in ", out);
    if (thread->wait.owner || thread->wait.ended_owner) {
        hs_buffer_add_string(out, "   Waits for ");
        hs_add_wait(&thread->wait, out);
        hs_buffer_add_char(out, '\n');
    }
}

static void add_state(const hs_thread *thread, hs_buffer *out)
{
    hs_add_pair(out, "   java.lang.Thread.State: ", thread->state);
    if (thread->state_detail)
        add_text(out, " (", thread->state_detail, ")");
    hs_buffer_add_char(out, '\n');
}

void hs_add_entry_head(const hs_dump *dump, const hs_thread *thread, hs_buffer *out)
{
    const hs_thread *mounted = thread->mounted;
    if (thread->is_virtual)
        hs_buffer_format(out, "\"%s\" #%" PRId64 " virtual\n", hs_or_unknown(thread->name),
                         thread->number);
    else
        add_header(dump, thread, out);
    if (mounted)
        hs_buffer_format(out, "   Carrying virtual thread #%" PRId64 "\n", mounted->number);
    else if (thread->state)
        add_state(thread, out);
    if (thread->compile_task)
        hs_buffer_format(out, "   %s%s\n",
                         *thread->compile_task ? "Compiling: " : "No compile task",
                         thread->compile_task);
    if (thread->is_virtual)
        add_virtual_facts(thread, out);
}

static void add_stacks(const hs_dump *dump, const hs_thread *thread, hs_frame_lines *lines,
                       hs_buffer *out)
{
    const hs_thread *mounted = thread->mounted;
    hs_add_stack_of_many(dump, thread, lines, out);
    if (mounted && (mounted->frames.count || hs_end_is_failure(mounted->end))) {
        hs_buffer_format(out, "   Mounted virtual thread #%" PRId64 "\n", mounted->number);
        hs_add_stack_of_many(dump, mounted, lines, out);
    }
}

void hs_add_entry_stacks(const hs_dump *dump, const hs_thread *thread, hs_buffer *out)
{
    add_stacks(dump, thread, NULL, out);
}

void hs_add_synchronizers(const hs_thread *thread, hs_buffer *out)
{
    hs_buffer_add_string(out, "   Locked ownable synchronizers:\n");
    HS_EACH (held, thread->synchronizers)
        hs_buffer_format(out, "\t- <" HS_ADDRESS "> (a %s)\n", held->address,
                         hs_or_unknown(held->class_name));
    hs_buffer_add_string(out, thread->synchronizers.count ? "" : "\t- None\n");
}

static void add_thread(const hs_dump *dump, const hs_thread *thread, hs_frame_lines *lines,
                       hs_buffer *out)
{
    hs_add_entry_head(dump, thread, out);
    add_stacks(dump, thread, lines, out);
    hs_buffer_add_char(out, '\n');
    if (thread->has_synchronizers) {
        hs_add_synchronizers(thread, out);
        hs_buffer_add_char(out, '\n');
    }
}

/* Virtual threads are often nameless. */
static void add_quoted_name(const hs_thread *thread, hs_buffer *out)
{
    hs_buffer_add_char(out, '"');
    if (thread->is_virtual && thread->name && !*thread->name)
        hs_add_thread_label(out, thread);
    else
        hs_buffer_add_string(out, hs_or_unknown(thread->name));
    hs_buffer_add_char(out, '"');
}

static void add_wait(const hs_wait *wait, hs_buffer *out)
{
    const char *class_name = hs_or_unknown(wait->object.class_name);
    if (wait->kind == HS_WAIT_MONITOR)
        hs_buffer_format(out,
                         "  waiting to lock monitor " HS_ADDRESS " (object " HS_ADDRESS ", a %s)",
                         wait->monitor, wait->object.address, class_name);
    else
        hs_buffer_format(out, "  waiting for ownable synchronizer " HS_ADDRESS ", (a %s)",
                         wait->object.address, class_name);
    hs_buffer_add_string(out,
                         wait->in_jni ? "\n  in JNI, which is held by " : ",\n  which is held by ");
    if (wait->owner)
        add_quoted_name(wait->owner, out);
    else
        hs_buffer_format(out, "UNKNOWN_owner_addr=" HS_ADDRESS, wait->unknown_owner);
}

static void add_deadlock(const hs_dump *dump, const hs_deadlock *deadlock, hs_writer *writer)
{
    hs_buffer *out = &writer->text;
    bool is_spaced = dump->release >= 14;
    hs_buffer_add_string(out, "\nFound one Java-level deadlock:\n=============================");
    HS_EACH (thread, deadlock->threads) {
        hs_buffer_add_char(out, '\n');
        add_quoted_name(*thread, out);
        hs_buffer_add_string(out, ":\n");
        add_wait(&(*thread)->wait, out);
        hs_buffer_add_string(out, is_spaced ? "\n" : "");
    }
    hs_add_pair(out, is_spaced ? "\n" : "\n\n",
                "Java stack information for the threads listed above:\n"
                "===================================================\n");
    HS_EACH (thread, deadlock->threads) {
        add_quoted_name(*thread, out);
        hs_buffer_add_string(out, ":\n");
        hs_add_stack(dump, *thread, out);
        hs_writer_flush_some(writer);
    }
}

/* It stands before the threads, with no line that could be taken for one of theirs. */
static void add_crash(const hs_dump *dump, hs_buffer *out)
{
    hs_buffer_format(out, "Thread \"%s\" crashed with ", hs_or_unknown(dump->crash.thread->name));
    hs_add_on_one_line(
        out, dump->crash.signal ? dump->crash.signal : hs_or_unknown(dump->crash.reason), "");
    if (dump->crash.has_address)
        hs_buffer_format(out, " at the address " HS_ADDRESS, dump->crash.address);
    hs_buffer_add_string(out, ":\n");
    HS_EACH (frame, dump->crash.frames)
        hs_add_frame_line(frame, "\tin ", out);
    hs_buffer_add_char(out, '\n');
}

static void add_title(const hs_dump *dump, hs_buffer *out)
{
    if (dump->time)
        hs_add_pair(out, dump->time, "\n");
    hs_buffer_format(out, "Full thread dump %s (%s %s)", hs_or_unknown(dump->vm_name),
                     hs_or_unknown(dump->vm_version), hs_or_unknown(dump->vm_mode));
    if (dump->jdk) {
        hs_buffer_add_string(out, "\n                 JDK version: ");
        hs_add_on_one_line(out, dump->jdk, "");
    }
    hs_buffer_add_string(out, dump->jdk ? "\n\n" : ":\n\n");
}

static void add_caveat(const char *lead, const char *sentence, hs_buffer *out)
{
    hs_buffer_add_string(out, lead);
    hs_add_on_one_line(out, sentence, "");
    hs_buffer_add_char(out, '\n');
}

/* Standard error is not saved with the dump, and whoever reads it later must know too. */
static void add_caveats(const hs_dump *dump, const char *narrowing, hs_buffer *out)
{
    size_t start = out->length;
    if (dump->is_untested)
        hs_add_pair(out, HS_UNTESTED_LINE, "\n");
    HS_EACH (gap, dump->gaps)
        add_caveat(HS_GAP_LEAD, *gap, out);
    if (dump->has_gaps && !dump->gaps.count)
        add_caveat(HS_GAP_LEAD, HS_UNNAMED_GAP, out);
    HS_EACH (omission, dump->omissions)
        add_caveat(HS_OMISSION_LEAD, *omission, out);
    size_t depth_limit = hs_unapparent_depth_limit(dump);
    if (depth_limit)
        hs_buffer_format(out, HS_DEPTH_LEAD "%zu\n", depth_limit);
    if (narrowing)
        add_caveat(HS_GAP_LEAD, narrowing, out);
    hs_buffer_add_string(out, out->length > start ? "\n" : "");
}

void hs_render_text(const hs_dump *dump, hs_writer *writer)
{
    hs_buffer *out = &writer->text;
    hs_groups groups = hs_shown_threads(writer, dump);
    hs_frame_lines lines = {.arena = &writer->arena};
    add_title(dump, out);
    add_caveats(dump, hs_describe_narrowing(writer, dump, &groups), out);
    if (dump->crash.thread)
        add_crash(dump, out);
    HS_EACH (group, groups) {
        if (group->members.count > 1) {
            hs_buffer_format(out, "%zu threads with the same stack: ", group->members.count);
            hs_add_thread_labels(out, &group->members, 3);
            hs_buffer_add_char(out, '\n');
        }
        add_thread(dump, group->members.items[0], &lines, out);
        hs_writer_flush_some(writer);
    }
    size_t count = 0;
    HS_EACH (deadlock, dump->deadlocks)
        if (hs_is_any_selected(writer->view, &deadlock->threads)) {
            add_deadlock(dump, deadlock, writer);
            count++;
        }
    if (count)
        hs_buffer_format(out, "\nFound %zu deadlock%s.\n\n", count, hs_plural(count));
}
