/* A stream of bytes from a file or pipe, gzipped or not. It calls inflate itself, because gzread
 * can take a stream that is cut off for one that has ended. */
#include "io/text/input_file.h"

#include "status.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BUFFER_SIZE = 1 << 16, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

enum { UNPACKED_MEBIBYTES = 256, UNPACKED_KIBIBYTES_PER_ENTRY = 64 };

struct input_file {
    FILE *source;
    z_stream stream; /* its next_in and avail_in serve plain files too */
    bool gzipped, inside_member, failed, cut_off;
    long long unpacked, num_entries; /* since the start of the file or the frame */
    unsigned char peeked[MAX_PEEK_SIZE];
    size_t num_peeked, next_peeked;
    unsigned char buffer[BUFFER_SIZE];
    char path[];
};

static leyden_status system_failure(const char *path, int code)
{
    char reason[128] = "cannot be read";
    (void)strerror_r(code, reason, sizeof reason);
    return FAIL(LEYDEN_ERROR_FILE, "%s: %s", path, reason);
}

static leyden_status refill(input_file *file)
{
    file->stream.next_in = file->buffer;
    file->stream.avail_in = (uInt)fread(file->buffer, 1, BUFFER_SIZE, file->source);
    return ferror(file->source) ? system_failure(file->path, errno) : LEYDEN_SUCCESS;
}

static leyden_status start_reading(input_file *file, const char *text)
{
    file->source = text ? fmemopen((void *)text, strlen(text), "r") : fopen(file->path, "rb");
    if (!file->source)
        return system_failure(file->path, errno);
    TRY(refill(file));
    if (file->stream.avail_in == 0)
        return FAIL(LEYDEN_ERROR_FILE, "%s: the file is empty", file->path);
    if (file->buffer[0] == 0x1f && file->buffer[1] == 0x8b) {
        if (inflateInit2(&file->stream, GZIP_WINDOW_BITS) != Z_OK)
            return FAIL(LEYDEN_ERROR_MEMORY, "%s: no memory to unzip it", file->path);
        file->gzipped = true;
    }
    return LEYDEN_SUCCESS;
}

leyden_status input_file_open(const char *path, input_file **file)
{
    return input_file_open_text(path, NULL, file);
}

leyden_status input_file_open_text(const char *path, const char *text, input_file **file)
{
    const size_t path_size = strlen(path) + 1;
    *file = calloc(1, sizeof **file + path_size);
    if (!*file)
        return FAIL(LEYDEN_ERROR_MEMORY, "%s: no memory to read it", path);
    memcpy((*file)->path, path, path_size);
    const leyden_status status = start_reading(*file, text);
    if (status != LEYDEN_SUCCESS) {
        input_file_close(*file);
        *file = NULL;
    }
    return status;
}

static void copy_some(z_stream *stream)
{
    const uInt count = stream->avail_in < stream->avail_out ? stream->avail_in : stream->avail_out;
    memcpy(stream->next_out, stream->next_in, count);
    stream->next_in += count;
    stream->avail_in -= count;
    stream->next_out += count;
    stream->avail_out -= count;
}

static long long allowance(const input_file *file)
{
    return (UNPACKED_MEBIBYTES * 1024LL + UNPACKED_KIBIBYTES_PER_ENTRY * file->num_entries) * 1024;
}

/* A gzip file is any number of members, one after another. */
static leyden_status inflate_some(input_file *file)
{
    if (file->unpacked > allowance(file))
        return FAIL(LEYDEN_ERROR_FILE,
                    "%s: %lld bytes are unpacked for only %lld atoms and coefficients, and the "
                    "limit is %d MiB and %d KiB for each: if the file is sound, unzip it",
                    file->path, file->unpacked, file->num_entries, UNPACKED_MEBIBYTES,
                    UNPACKED_KIBIBYTES_PER_ENTRY);
    const uInt room = file->stream.avail_out;
    const int result = inflate(&file->stream, Z_NO_FLUSH);
    file->unpacked += room - file->stream.avail_out;
    file->inside_member = result != Z_STREAM_END;
    if (result == Z_OK || (result == Z_STREAM_END && inflateReset(&file->stream) == Z_OK))
        return LEYDEN_SUCCESS;
    file->cut_off = result == Z_BUF_ERROR;
    if (file->cut_off)
        return FAIL(LEYDEN_ERROR_FILE, "%s: the file is truncated: its gzip stream ends early",
                    file->path);
    if (result == Z_MEM_ERROR)
        return FAIL(LEYDEN_ERROR_MEMORY, "%s: no memory to unzip it", file->path);
    return FAIL(LEYDEN_ERROR_FILE, "%s: the gzip stream is corrupt (%s)", file->path,
                file->stream.msg ? file->stream.msg : "unknown cause");
}

static leyden_status fill_output(input_file *file)
{
    z_stream *stream = &file->stream;
    while (stream->avail_out > 0) {
        if (stream->avail_in == 0 && !feof(file->source))
            TRY(refill(file));
        if (stream->avail_in == 0 && !file->inside_member)
            break;
        if (file->gzipped)
            TRY(inflate_some(file));
        else
            copy_some(stream);
    }
    return LEYDEN_SUCCESS;
}

leyden_status input_file_read(input_file *file, void *bytes, size_t size, size_t *count)
{
    const size_t waiting = file->num_peeked - file->next_peeked;
    const size_t repeated = waiting < size ? waiting : size;
    memcpy(bytes, file->peeked + file->next_peeked, repeated);
    file->next_peeked += repeated;

    file->stream.next_out = (unsigned char *)bytes + repeated;
    file->stream.avail_out = (uInt)(size - repeated);
    const leyden_status status = fill_output(file);
    file->failed = status != LEYDEN_SUCCESS;
    *count = size - file->stream.avail_out;
    file->stream.next_out = NULL;
    return status;
}

/* A stream that is cut off fails again in the read that gets there. */
leyden_status input_file_peek(input_file *file, const unsigned char **bytes, size_t *count)
{
    unsigned char first[MAX_PEEK_SIZE];
    const leyden_status status = input_file_read(file, first, sizeof first, count);
    if (status != LEYDEN_SUCCESS && (!file->cut_off || *count == 0))
        return status;
    memcpy(file->peeked, first, *count);
    file->num_peeked = *count;
    file->next_peeked = 0;
    file->failed = file->cut_off = false;
    *bytes = file->peeked;
    return LEYDEN_SUCCESS;
}

const char *input_file_path(const input_file *file)
{
    return file->path;
}

void input_file_count_entries(input_file *file, int count)
{
    file->num_entries += count;
}

void input_file_start_frame(input_file *file)
{
    file->unpacked = file->num_entries = 0;
}

bool input_file_is_cut_off(const input_file *file)
{
    return file->cut_off;
}

leyden_status input_file_explain(input_file *file, leyden_status failure)
{
    unsigned char bytes[BUFFER_SIZE / 4];
    size_t count = sizeof bytes;
    while (file->gzipped && !file->failed && count == sizeof bytes &&
           file->unpacked + BUFFER_SIZE < allowance(file))
        TRY(input_file_read(file, bytes, sizeof bytes, &count));
    return failure;
}

void input_file_close(input_file *file)
{
    if (!file)
        return;
    if (file->gzipped)
        (void)inflateEnd(&file->stream);
    if (file->source)
        (void)fclose(file->source);
    free(file);
}
