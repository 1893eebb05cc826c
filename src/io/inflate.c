#include "io/inflate.h"

#include <errno.h>
#include <lz4frame.h>
#include <lzma.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#define INPUT_SIZE ((size_t)128 << 10)
#define XZ_MEMORY_LIMIT ((uint64_t)256 << 20)
#define GZIP_WINDOW (15 + 16)

typedef enum { BROKEN, GOES_ON, STREAM_ENDED } outcome;

/* Each takes up to `*taken` bytes and gives up to `*given`, and sets both to what it did. */
typedef outcome codec(hs_inflater *state, const uint8_t *in, size_t *taken, uint8_t *out,
                      size_t *given);

struct hs_inflater {
    int fd;
    const char *name, *format;
    codec *decode;
    ZSTD_DCtx *zstd;
    LZ4F_dctx *lz4;
    z_stream gzip;
    lzma_stream xz;
    bool is_between_streams; /* one has ended whole, and no other has given a byte yet */
    bool skips_padding, has_tail;
    uint64_t position;
    size_t start, end;
    uint8_t input[INPUT_SIZE];
};

static outcome copy(hs_inflater *state, const uint8_t *in, size_t *taken, uint8_t *out,
                    size_t *given)
{
    (void)state;
    *taken = *given = *taken < *given ? *taken : *given;
    memcpy(out, in, *given);
    return GOES_ON;
}

static outcome decode_zstd(hs_inflater *state, const uint8_t *in, size_t *taken, uint8_t *out,
                           size_t *given)
{
    ZSTD_inBuffer from = {in, *taken, 0};
    ZSTD_outBuffer to = {out, *given, 0};
    if (!state->zstd && !(state->zstd = ZSTD_createDCtx()))
        return BROKEN;
    size_t wanted = ZSTD_decompressStream(state->zstd, &to, &from);
    *taken = from.pos;
    *given = to.pos;
    if (ZSTD_isError(wanted))
        return BROKEN;
    return wanted ? GOES_ON : STREAM_ENDED;
}

static outcome decode_gzip(hs_inflater *state, const uint8_t *in, size_t *taken, uint8_t *out,
                           size_t *given)
{
    z_stream *stream = &state->gzip;
    if (!stream->state && inflateInit2(stream, GZIP_WINDOW) != Z_OK)
        return BROKEN;
    stream->next_in = (Bytef *)in;
    stream->avail_in = (uInt)*taken;
    stream->next_out = out;
    stream->avail_out = *given < UINT32_MAX ? (uInt)*given : UINT32_MAX;
    int code = inflate(stream, Z_NO_FLUSH);
    *taken -= stream->avail_in;
    *given = (size_t)(stream->next_out - out);
    if (code == Z_STREAM_END)
        return inflateReset(stream) == Z_OK ? STREAM_ENDED : BROKEN;
    return code == Z_OK || code == Z_BUF_ERROR ? GOES_ON : BROKEN;
}

static outcome decode_xz(hs_inflater *state, const uint8_t *in, size_t *taken, uint8_t *out,
                         size_t *given)
{
    lzma_stream *stream = &state->xz;
    if (!stream->internal && lzma_stream_decoder(stream, XZ_MEMORY_LIMIT, 0) != LZMA_OK)
        return BROKEN;
    stream->next_in = in;
    stream->avail_in = *taken;
    stream->next_out = out;
    stream->avail_out = *given;
    lzma_ret code = lzma_code(stream, LZMA_RUN);
    *taken -= stream->avail_in;
    *given -= stream->avail_out;
    if (code != LZMA_STREAM_END)
        return code == LZMA_OK || code == LZMA_BUF_ERROR ? GOES_ON : BROKEN;
    lzma_end(stream);
    return STREAM_ENDED;
}

static outcome decode_lz4(hs_inflater *state, const uint8_t *in, size_t *taken, uint8_t *out,
                          size_t *given)
{
    if (!state->lz4 && LZ4F_isError(LZ4F_createDecompressionContext(&state->lz4, LZ4F_VERSION)))
        return BROKEN;
    size_t wanted = LZ4F_decompress(state->lz4, out, given, in, taken, NULL);
    if (LZ4F_isError(wanted))
        return BROKEN;
    return wanted ? GOES_ON : STREAM_ENDED;
}

/* Reads until there are `least` bytes at hand, or the file ends. */
static hs_error *refill(hs_inflater *state, size_t least)
{
    if (state->start == state->end)
        state->start = state->end = 0;
    while (state->end - state->start < least) {
        ssize_t got = read(state->fd, state->input + state->end, INPUT_SIZE - state->end);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return got < 0 ? hs_fail_errno(errno, NULL, "cannot read %s", state->name) : NULL;
        state->end += (size_t)got;
        state->position += (uint64_t)got;
    }
    return NULL;
}

hs_error *hs_inflater_open(int fd, const char *name, hs_inflater **inflater)
{
    static const struct {
        const char *magic, *format;
        codec *decode;
    } formats[] = {
        {"\x28\xb5\x2f\xfd", "zstd", decode_zstd}, {"\x50\x2a\x4d\x18", "zstd", decode_zstd},
        {"\x1f\x8b\x08", "gzip", decode_gzip},     {"\xfd\x37zX", "xz", decode_xz},
        {"\x04\x22\x4d\x18", "lz4", decode_lz4},   {"BZh", "bzip2", NULL},
        {"\x02\x21\x4c\x18", "lz4", NULL}};
    hs_inflater *state = *inflater = calloc(1, sizeof *state);
    if (!state)
        return hs_out_of_memory();
    state->fd = fd;
    state->name = name;
    state->decode = copy;
    HS_TRY(refill(state, 4));
    for (size_t i = 0; i < HS_COUNT(formats); i++)
        if (memcmp(state->input, formats[i].magic, strlen(formats[i].magic)) == 0) {
            state->format = formats[i].format;
            state->decode = formats[i].decode;
        }
    if (state->decode)
        return NULL;
    return hs_advise(hs_fail(HS_ERROR_UNSUPPORTED, NULL,
                             "%s is compressed in a %s format that is not read", name,
                             state->format),
                     "Unpack it first: %s -d %s", state->format, name);
}

void hs_inflater_close(hs_inflater **inflater)
{
    hs_inflater *state = *inflater;
    if (!state)
        return;
    ZSTD_freeDCtx(state->zstd);
    LZ4F_freeDecompressionContext(state->lz4);
    inflateEnd(&state->gzip);
    lzma_end(&state->xz);
    free(state);
    *inflater = NULL;
}

bool hs_inflater_is_plain(const hs_inflater *inflater)
{
    return !inflater->format;
}

uint64_t hs_inflater_position(const hs_inflater *inflater)
{
    return inflater->position;
}

hs_error *hs_inflater_check_tail(const hs_inflater *state)
{
    return !state->has_tail ? NULL
                            : hs_fail(HS_ERROR_BAD_INPUT, "If it holds dumps too, split the file.",
                                      "something else follows the %s data in %s, and was not read",
                                      state->format, state->name);
}

/* Archivers and block devices pad a file with zeros. No stream begins with one. */
static hs_error *skip_padding(hs_inflater *state)
{
    for (; state->skips_padding; state->start += state->skips_padding) {
        HS_TRY(refill(state, 1));
        state->skips_padding = state->start < state->end && !state->input[state->start];
    }
    return NULL;
}

hs_error *hs_inflate(hs_inflater *state, void *data, size_t size, size_t *got)
{
    for (*got = 0; *got < size && !state->has_tail;) {
        HS_TRY(skip_padding(state));
        HS_TRY(refill(state, 1));
        size_t taken = state->end - state->start, given = size - *got;
        outcome step = state->decode(state, state->input + state->start, &taken,
                                     (uint8_t *)data + *got, &given);
        /* What came out of a damaged stream may be wrong, but a whole one has been checked. */
        if (step == BROKEN && !state->is_between_streams)
            return hs_advise(
                hs_fail(HS_ERROR_BAD_INPUT, NULL,
                        "cannot unpack %s: its %s data is damaged, or needs too much memory",
                        state->name, state->format),
                "See what this says: %s -t %s", state->format, state->name);
        state->has_tail = step == BROKEN;
        if (state->has_tail || (!taken && !given))
            break;
        state->skips_padding = step == STREAM_ENDED;
        state->is_between_streams = step == STREAM_ENDED || (state->is_between_streams && !given);
        state->start += taken;
        *got += given;
    }
    return NULL;
}
