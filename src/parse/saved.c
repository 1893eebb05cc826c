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
} log_router;

static void open_router(log_router *router, const char *name, hs_dump_receiver *receive,
                        void *context)
{
    *router = (log_router){0};
    hs_open_log(&router->others,
                &(hs_builder){name, receive, context, .dump_count = &router->dump_count});
}

static hs_error *choose_parser(log_router *router, const char *line)
{
    const char *pod = hs_after(line, POD_PREFIX);
    size_t length = pod ? strcspn(pod, "]") : 0;
    router->current = &router->others;
    if (!length || length > POD_NAME_LIMIT)
        return NULL;
    uint64_t key = hs_hash(HS_HASH_START, pod, length);
    if ((router->current = hs_map_get(&router->by_pod, key)))
        return NULL;
    hs_builder like = router->others.builder;
    if (router->pods.count == POD_LIMIT)
        return hs_fail(HS_ERROR_BAD_INPUT, "Split it, and read the parts.",
                       "%s is beyond the limit of %zu pods", like.name, POD_LIMIT);
    hs_log_parser *parser =
        hs_map_put(&router->arena, &router->by_pod, key, HS_NEW(&router->arena, hs_log_parser));
    if (!parser || !HS_PUSH(&router->arena, router->pods, parser))
        return hs_out_of_memory();
    like.pod = hs_arena_text(&router->arena, pod, length);
    hs_open_log(router->current = parser, &like);
    return NULL;
}

static hs_error *route_line(void *context, hs_line line)
{
    log_router *router = context;
    if (!router->current || !router->current->is_continued)
        HS_TRY(choose_parser(router, line.text));
    return hs_take_log_line(router->current, line);
}

static hs_error *close_router(log_router *router, hs_error *error)
{
    error = hs_close_log(&router->others, error);
    HS_EACH (parser, router->pods)
        error = hs_close_log(*parser, error);
    hs_arena_free(&router->arena);
    if (error || router->dump_count)
        return error;
    _Static_assert(HS_JSON_DEPTH_LIMIT == 32, "the hint names it");
    return hs_fail(HS_ERROR_BAD_INPUT,
                   "It takes the text of jstack, jcmd, kill -3, jhsdb or a management tool; "
                   "or their JSON, nested up to 32 levels. Name a piped core as "
                   "one" HS_REMEDY_END_NAME_THE_CORE ".",
                   "no thread dump was found in %s", router->others.builder.name);
}

hs_error *hs_read_dumps(int fd, const char *name, hs_dump_receiver *receive, void *context)
{
    HS_AUTO_INFLATER hs_inflater *input = NULL;
    HS_TRY(hs_inflater_open(fd, name, &input));
    log_router router;
    open_router(&router, name, receive, context);
    HS_TRY(close_router(&router, hs_read_lines(input, route_line, &router)));
    return hs_inflater_check_tail(input);
}

static void keep_last(void *context, hs_dump *dump)
{
    hs_dump **last = context;
    hs_dump_free(*last);
    *last = dump;
}

static hs_error *free_dump_on_error(hs_error *error, hs_dump **dump)
{
    if (error)
        keep_last(dump, NULL);
    return error;
}

hs_error *hs_read_dump(int fd, const char *name, hs_dump **dump)
{
    *dump = NULL;
    return free_dump_on_error(hs_read_dumps(fd, name, keep_last, dump), dump);
}

hs_error *hs_parse_dump(hs_buffer *text, const char *name, hs_dump **dump)
{
    log_router router;
    open_router(&router, name, keep_last, dump);
    *dump = NULL;
    return free_dump_on_error(
        close_router(&router, hs_split_lines(text->data, text->length, route_line, &router)), dump);
}
