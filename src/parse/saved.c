/* Reads saved dumps, with a parser for each log that the input holds. */
#include "parse/saved.h"

#include "base/text.h"
#include "parse/log.h"

#define POD_LIMIT HS_SAVED_DUMP_LIMIT /* each may have a dump in hand */
#define POD_PREFIX "[pod/"
#define POD_NAME_LIMIT 512

/* `kubectl logs --prefix` interleaves the lines of several pods, so each gets a parser. */
typedef struct {
    hs_arena arena;
    hs_log_parser others; /* for the lines of no pod */
    hs_map by_pod;
    HS_LIST(hs_log_parser *) pods;
    hs_log_parser *current;
    size_t dump_count;
} switchboard;

static void open_switchboard(switchboard *board, const char *name, hs_dump_receiver *receive,
                             void *context)
{
    *board = (switchboard){0};
    hs_open_log(&board->others,
                &(hs_builder){name, receive, context, .dump_count = &board->dump_count});
}

static hs_error *choose_parser(switchboard *board, const char *line)
{
    const char *pod = hs_after(line, POD_PREFIX);
    size_t length = pod ? strcspn(pod, "]") : 0;
    board->current = &board->others;
    if (!length || length > POD_NAME_LIMIT)
        return NULL;
    uint64_t key = hs_hash(HS_HASH_START, pod, length);
    if ((board->current = hs_map_get(&board->by_pod, key)))
        return NULL;
    hs_builder like = board->others.builder;
    if (board->pods.count == POD_LIMIT)
        return hs_fail(HS_ERROR_BAD_INPUT, "Split it, and read the parts.",
                       "%s is beyond the limit of %zu pods", like.name, POD_LIMIT);
    hs_log_parser *parser =
        hs_map_put(&board->arena, &board->by_pod, key, HS_NEW(&board->arena, hs_log_parser));
    if (!parser || !HS_PUSH(&board->arena, board->pods, parser))
        return hs_out_of_memory();
    like.pod = hs_arena_text(&board->arena, pod, length);
    hs_open_log(board->current = parser, &like);
    return NULL;
}

static hs_error *route_line(void *context, hs_line line)
{
    switchboard *board = context;
    if (!board->current || !board->current->is_continued)
        HS_TRY(choose_parser(board, line.text));
    return hs_take_log_line(board->current, line);
}

static hs_error *conclude(switchboard *board, hs_error *error)
{
    error = hs_close_log(&board->others, error);
    HS_EACH (parser, board->pods)
        error = hs_close_log(*parser, error);
    hs_arena_free(&board->arena);
    if (error || board->dump_count)
        return error;
    _Static_assert(HS_JSON_DEPTH_LIMIT == 32, "the hint names it");
    return hs_fail(HS_ERROR_BAD_INPUT,
                   "It takes the text of jstack, jcmd, kill -3, jhsdb or a management tool; "
                   "or their JSON, nested up to 32 levels. Name a piped core with --core.",
                   "no thread dump was found in %s", board->others.builder.name);
}

hs_error *hs_read_dumps(int fd, const char *name, hs_dump_receiver *receive, void *context)
{
    HS_AUTO_INFLATER hs_inflater *input = NULL;
    HS_TRY(hs_inflater_open(fd, name, &input));
    switchboard board;
    open_switchboard(&board, name, receive, context);
    HS_TRY(conclude(&board, hs_read_lines(input, route_line, &board)));
    return hs_inflater_check_tail(input);
}

static void keep_last(void *context, hs_dump *dump)
{
    hs_dump **last = context;
    hs_dump_free(*last);
    *last = dump;
}

static hs_error *unless_failed(hs_error *error, hs_dump **dump)
{
    if (error)
        keep_last(dump, NULL);
    return error;
}

hs_error *hs_read_dump(int fd, const char *name, hs_dump **dump)
{
    *dump = NULL;
    return unless_failed(hs_read_dumps(fd, name, keep_last, dump), dump);
}

hs_error *hs_parse_dump(hs_buffer *text, const char *name, hs_dump **dump)
{
    switchboard board;
    open_switchboard(&board, name, keep_last, dump);
    *dump = NULL;
    return unless_failed(
        conclude(&board, hs_split_lines(text->data, text->length, route_line, &board)), dump);
}
