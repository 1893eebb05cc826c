/* One screen of `top`: which of its parts get how many rows. */
#include "analysis/activity.h"
#include "analysis/wait_text.h"
#include "model/labels.h"
#include "render/busiest.h"
#include "render/reports/pool_table.h"
#include "render/reports/screen_line.h"
#include "render/reports/short_stack.h"
#include "render/reports/vitals_line.h"

#define PIPED_POOLS 10
#define PIPED_VITALS_WIDTH 79
#define NARROW_COLUMNS 59

/* The rows from which on a screen has each of these, beside a thread and its shortest stack. */
#define ROWS_FOR_TITLE 6
#define ROWS_FOR_HEADING 7
#define ROWS_FOR_POOLS 9
#define ROWS_FOR_BLANK_LINES 30
/* For so many rows of the screen there is one more pool, and one more row in each stack. */
#define ROWS_PER_POOL 5
#define ROWS_PER_FRAME 8

typedef struct {
    hs_writer *writer;
    size_t rows, columns;
    size_t left; /* of the rows */
    hs_list_layout layout;
} screen;

typedef struct {
    const hs_thread *thread;
    bool has_wait_row; /* what it waits on does not fit after its name */
    hs_short_stack stack;
} entry;

typedef HS_LIST(entry) entries;

static const char *find_main_class(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if (hs_is_main(*thread) && (*thread)->frames.count)
            return (*thread)->frames.items[(*thread)->frames.count - 1].routine->class_name;
    return NULL;
}

static bool is_held_up(const hs_thread *thread)
{
    return thread->waits_on || thread->wait.kind != HS_WAIT_NONE;
}

static void add_wait(hs_buffer *out, const hs_thread *thread)
{
    hs_add_situation(out, thread, NULL);
    if (thread->wait.owner) {
        hs_buffer_add_string(out, ", held by ");
        hs_add_thread_label(out, thread->wait.owner);
    }
}

/* With no newline. */
static void add_head(const screen *shown, const hs_thread *thread, bool with_wait)
{
    hs_buffer *out = &shown->writer->text;
    hs_add_busiest_row(out, thread, shown->layout);
    if (with_wait && is_held_up(thread)) {
        hs_buffer_add_string(out, ": ");
        add_wait(out, thread);
    }
}

static bool needs_wait_row(const screen *shown, const hs_thread *thread)
{
    hs_buffer *out = &shown->writer->text;
    size_t start = out->length;
    add_head(shown, thread, true);
    bool is_too_wide = hs_line_width(out, start) > shown->columns;
    hs_buffer_truncate(out, start);
    return is_too_wide && is_held_up(thread);
}

static bool lengthen(screen *shown, hs_short_stack *stack, size_t room)
{
    size_t before = stack->rows;
    bool has_grown = hs_lengthen_stack(stack, room < shown->left ? room : shown->left);
    shown->left -= stack->rows - before;
    return has_grown;
}

/* Takes threads for as long as their shortest stacks fit. The first is taken in any case. */
static entries choose_entries(screen *shown, const hs_thread_set *threads, const char *main_class)
{
    hs_arena *arena = &shown->writer->arena;
    size_t depth = shown->rows / ROWS_PER_FRAME;
    entries chosen = {0};
    for (size_t i = 0; i < threads->count && shown->left; i++) {
        const hs_thread *thread = threads->items[i];
        if (i && !hs_is_worth_listing(thread, shown->writer->view) && !is_held_up(thread))
            continue;
        entry next = {thread, needs_wait_row(shown, thread),
                      hs_shorten_stack(arena, thread, main_class, shown->left - 1)};
        if (i && !next.stack.is_shown)
            break;
        shown->left -= 1 + next.stack.rows;
        next.has_wait_row &= shown->left > 0;
        shown->left -= next.has_wait_row;
        while (next.stack.rows < depth && lengthen(shown, &next.stack, depth - next.stack.rows))
            continue;
        HS_PUSH(arena, chosen, next);
    }
    return chosen;
}

static void share_spare_rows(screen *shown, const entries *chosen)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        HS_EACH (one, *chosen)
            has_grown |= lengthen(shown, &one->stack, SIZE_MAX);
    }
}

static void add_entry(const screen *shown, const entry *one)
{
    hs_buffer *out = &shown->writer->text;
    size_t start = out->length;
    add_head(shown, one->thread, !one->has_wait_row);
    hs_fit_line(out, start, shown->columns);
    if (one->has_wait_row) {
        start = out->length;
        hs_buffer_add_string(out, "\t- ");
        add_wait(out, one->thread);
        hs_fit_line(out, start, shown->columns);
    }
    hs_add_short_stack(out, &one->stack, shown->columns);
}

static void end_row(screen *shown, size_t start)
{
    hs_fit_line(&shown->writer->text, start, shown->columns);
    shown->left--;
}

static void add_blank_line(screen *shown)
{
    if (shown->rows >= ROWS_FOR_BLANK_LINES)
        end_row(shown, shown->writer->text.length);
}

static void add_threads(screen *shown, const hs_dump *dump, const hs_thread_set *threads)
{
    hs_buffer *out = &shown->writer->text;
    size_t start = out->length;
    if (!threads->count && shown->left) {
        hs_buffer_add_string(out, "No thread matches.");
        end_row(shown, start);
    } else if (shown->rows >= ROWS_FOR_HEADING) {
        hs_add_busiest_heading(out, shown->layout);
        end_row(shown, start);
    }
    entries chosen = choose_entries(shown, threads, find_main_class(dump));
    share_spare_rows(shown, &chosen);
    HS_EACH (one, chosen)
        add_entry(shown, one);
}

static void add_pools(screen *shown, const hs_thread_set *threads, size_t limit)
{
    size_t rows = hs_render_pools(shown->writer, threads, limit, shown->columns,
                                  shown->layout == HS_LIST_NARROW);
    shown->left -= rows;
    if (rows)
        add_blank_line(shown);
}

hs_error *hs_dump_render_top(const hs_dump *dump, const hs_report *vitals, const hs_report *earlier,
                             const hs_view *view, size_t rows, size_t columns, hs_sink sink)
{
    if (view->format != HS_FORMAT_TEXT)
        return hs_dump_render_view(dump, view, sink);
    hs_view all = *view;
    all.busiest = SIZE_MAX;
    hs_writer writer = {.sink = sink, .view = view->busiest ? view : &all};
    screen shown = {.writer = &writer,
                    .rows = rows ? rows : SIZE_MAX,
                    .columns = rows && columns ? columns : SIZE_MAX};
    shown.left = shown.rows;
    shown.layout = shown.columns < NARROW_COLUMNS ? HS_LIST_NARROW : HS_LIST_ON_SCREEN;
    if (shown.rows >= ROWS_FOR_TITLE) {
        hs_add_busiest_title(&writer.text, dump);
        end_row(&shown, 0);
    }
    shown.left -= hs_add_vitals_line(&writer.text, dump, vitals, earlier,
                                     rows ? shown.columns : PIPED_VITALS_WIDTH);
    add_blank_line(&shown);
    hs_thread_set threads = hs_select_threads(&writer.arena, dump, &all);
    if (shown.rows >= ROWS_FOR_POOLS)
        add_pools(&shown, &threads, rows ? rows / ROWS_PER_POOL : PIPED_POOLS);
    if (rows)
        add_threads(&shown, dump, &threads);
    else
        hs_render_busiest_list(dump, &writer);
    return hs_writer_finish(&writer);
}
