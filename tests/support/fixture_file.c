/* One temporary file for a test to write a reader's input into, or for leyden to write. */
#include "fixture_file.h"

#include "allocation.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

static char folder[512], path[sizeof folder + 16];

void create_fixture_folder(void)
{
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/leyden-XXXXXX", parent && *parent ? parent : "/tmp");
    ck_assert_msg(mkdtemp(folder) != NULL, "cannot create %s", folder);
    (void)snprintf(path, sizeof path, "%s/fixture", folder);
}

void remove_fixture_folder(void)
{
    (void)unlink(path);
    (void)rmdir(folder);
}

const char *write_fixture(const void *bytes, size_t size)
{
    /* Truncating a file makes some file systems flush it, which is slow. */
    (void)unlink(path);
    FILE *file = fopen(path, "wb");
    const size_t written = file ? fwrite(bytes, 1, size, file) : 0;
    ck_assert_msg(file && fclose(file) == 0 && written == size, "cannot write %s", path);
    return path;
}

unsigned char *gzip_bytes(const void *bytes, size_t size, size_t *gzipped_size)
{
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)size};
    ck_assert_int_eq(deflateInit2(&stream, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY),
                     Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, size);
    unsigned char *gzipped = allocate_zeros(stream.avail_out, 1);
    stream.next_out = gzipped;
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    *gzipped_size = stream.total_out;
    ck_assert_int_eq(deflateEnd(&stream), Z_OK);
    return gzipped;
}

const char *fixture_path(void)
{
    return path;
}

unsigned char *read_fixture(size_t *size)
{
    struct stat status = {0};
    ck_assert_msg(stat(path, &status) == 0, "there is no %s", path);
    *size = (size_t)status.st_size;
    unsigned char *bytes = allocate_zeros(status.st_size, 1);
    FILE *file = fopen(path, "rb");
    const size_t found = file ? fread(bytes, 1, *size, file) : 0;
    ck_assert_msg(file && fclose(file) == 0 && found == *size, "cannot read %s", path);
    return bytes;
}
