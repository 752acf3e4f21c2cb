/* leyden's own binary files. */
#include "io/stored_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored numbers are little-endian");

enum { MAGIC_SIZE = 8 };

static leyden_status system_failure(const stored_file *file, const char *verb)
{
    return FAIL(LEYDEN_ERROR_FILE, "%s: cannot %s the %s: %s", file->path, verb, file->kind->name,
                strerror(errno));
}

leyden_status stored_write(stored_file *file, const void *data, size_t bytes)
{
    if (fwrite(data, 1, bytes, file->stream) != bytes)
        return system_failure(file, "write");
    file->checksum = crc32_z(file->checksum, data, bytes);
    return LEYDEN_SUCCESS;
}

leyden_status stored_read(stored_file *file, void *data, size_t bytes)
{
    if (fread(data, 1, bytes, file->stream) != bytes)
        return ferror(file->stream) ? system_failure(file, "read")
                                    : FAIL(LEYDEN_ERROR_FILE, "%s: the %s is truncated", file->path,
                                           file->kind->name);
    file->checksum = crc32_z(file->checksum, data, bytes);
    return LEYDEN_SUCCESS;
}

leyden_status stored_check_target(const stored_kind *kind, const char *path)
{
    char start[MAGIC_SIZE];
    struct stat present;
    FILE *stream = stat(path, &present) == 0 && S_ISREG(present.st_mode) ? fopen(path, "rb") : NULL;
    if (!stream)
        return LEYDEN_SUCCESS;
    const size_t length = fread(start, 1, sizeof start, stream);
    (void)fclose(stream);
    if (memcmp(start, kind->magic, length) != 0)
        return FAIL(LEYDEN_ERROR_FILE,
                    "%s: this is another kind of file than a %s, so it is left as it is", path,
                    kind->name);
    return LEYDEN_SUCCESS;
}

leyden_status stored_create(stored_file *file, const stored_kind *kind, const char *path)
{
    *file = (stored_file){.kind = kind, .path = path};
    struct stat present;
    if (stat(path, &present) == 0 && !S_ISREG(present.st_mode))
        return FAIL(LEYDEN_ERROR_FILE, "%s: cannot write the %s: that is no regular file", path,
                    kind->name);
    const size_t size = strlen(path) + 64;
    TRY_ALLOCATE(file->draft_path, malloc(size));
    for (int attempt = 0; attempt < 100 && !file->stream; attempt++) {
        (void)snprintf(file->draft_path, size, "%s.%ld-%d.part", path, (long)getpid(), attempt);
        file->stream = fopen(file->draft_path, "wbx");
    }
    if (!file->stream)
        return system_failure(file, "write");
    TRY(stored_write(file, kind->magic, MAGIC_SIZE));
    return stored_write(file, &kind->version, sizeof kind->version);
}

leyden_status stored_open(stored_file *file, const stored_kind *kind, const char *path)
{
    *file = (stored_file){.kind = kind, .path = path, .stream = fopen(path, "rb")};
    if (!file->stream)
        return system_failure(file, "read");
    char magic[MAGIC_SIZE];
    TRY(stored_read(file, magic, sizeof magic));
    if (memcmp(magic, kind->magic, sizeof magic) != 0)
        return FAIL(LEYDEN_ERROR_FILE, "%s: this is no %s of leyden's", path, kind->name);
    TRY(stored_read(file, &file->version, sizeof file->version));
    if (file->version < 1 || file->version > kind->version)
        return FAIL(LEYDEN_ERROR_FILE,
                    "%s: the %s has format version %llu, and this leyden reads up to version %llu",
                    path, kind->name, (unsigned long long)file->version,
                    (unsigned long long)kind->version);
    return LEYDEN_SUCCESS;
}

static leyden_status finish_writing(stored_file *file)
{
    const uint32_t checksum = (uint32_t)file->checksum;
    TRY(stored_write(file, &checksum, sizeof checksum));
    if (fflush(file->stream) != 0 || fsync(fileno(file->stream)) != 0 ||
        rename(file->draft_path, file->path) != 0)
        return system_failure(file, "write");
    return LEYDEN_SUCCESS;
}

static leyden_status finish_reading(stored_file *file)
{
    const uint32_t expected = (uint32_t)file->checksum;
    uint32_t checksum = 0;
    TRY(stored_read(file, &checksum, sizeof checksum));
    if (checksum != expected || fgetc(file->stream) != EOF)
        return FAIL(LEYDEN_ERROR_FILE, "%s: the %s is damaged: its checksum is wrong", file->path,
                    file->kind->name);
    return LEYDEN_SUCCESS;
}

leyden_status stored_close(stored_file *file, leyden_status status)
{
    if (file->stream) {
        if (status == LEYDEN_SUCCESS)
            status = file->draft_path ? finish_writing(file) : finish_reading(file);
        (void)fclose(file->stream);
        if (status != LEYDEN_SUCCESS && file->draft_path)
            (void)remove(file->draft_path);
    }
    free(file->draft_path);
    *file = (stored_file){0};
    return status;
}
