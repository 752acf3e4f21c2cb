/* Compiled kernels on disk. The body of a file is two sizes, the source and the binary. */
#include "engine/forces/kernel_cache.h"

#include "io/stored_file.h"
#include "mpi/ranks.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_BINARY_BYTES = 1 << 28 };

static const stored_kind kernel_kind = {"LEYDENKC", "compiled kernel", 1};

/* False if there is no cache. */
static bool find_path(const char *source, char path[PATH_MAX])
{
    static const char *const places[][2] = {
        {"LEYDEN_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/leyden"}, {"HOME", "/.cache/leyden"}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *folder = getenv(places[i][0]);
        if (folder && (*folder || i == 0))
            return *folder &&
                   snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 ".kernel", folder, places[i][1],
                            extend_fingerprint(0, source, strlen(source))) < PATH_MAX;
    }
    return false;
}

static leyden_status read_body(stored_file *file, const char *path, const char *source,
                               char **binary)
{
    const size_t length = strlen(source);
    uint64_t sizes[2] = {0, 0};
    TRY(stored_open(file, &kernel_kind, path));
    TRY(stored_read(file, sizes, sizeof sizes));
    if (sizes[0] != length || sizes[1] > MAX_BINARY_BYTES)
        return LEYDEN_ERROR_FILE;
    *binary = malloc((sizes[1] > length ? sizes[1] : length) + 1);
    if (!*binary)
        return LEYDEN_ERROR_MEMORY;
    TRY(stored_read(file, *binary, length));
    return memcmp(*binary, source, length) == 0 ? stored_read(file, *binary, sizes[1])
                                                : LEYDEN_ERROR_FILE;
}

void *read_cached_kernel(const char *source)
{
    char path[PATH_MAX], *binary = NULL;
    stored_file file = {0};
    if (find_path(source, path) &&
        stored_close(&file, read_body(&file, path, source, &binary)) == LEYDEN_SUCCESS)
        return binary;
    free(binary);
    return NULL;
}

/* A folder that cannot be made shows when the file is opened. */
static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static leyden_status write_body(stored_file *file, const char *path, const char *source,
                                const void *binary, size_t bytes)
{
    const uint64_t sizes[2] = {strlen(source), bytes};
    TRY(stored_create(file, &kernel_kind, path));
    TRY(stored_write(file, sizes, sizeof sizes));
    TRY(stored_write(file, source, sizes[0]));
    return stored_write(file, binary, bytes);
}

leyden_status write_cached_kernel(const char *source, const void *binary, size_t bytes)
{
    char path[PATH_MAX];
    if (!find_path(source, path))
        return LEYDEN_SUCCESS;
    make_folders(path);
    stored_file file = {0};
    return stored_close(&file, write_body(&file, path, source, binary, bytes));
}
