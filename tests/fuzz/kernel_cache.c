/* The target that reads a compiled kernel from the cache. */
#include "engine/forces/kernel_cache.h"
#include "harness.h"

#include <glob.h>
#include <stdlib.h>

bool fuzz_kernel_cache(const uint8_t *data, size_t size)
{
    static const char source[] = "__global__ void law() {}", binary[] = "a few bytes of code";
    static glob_t files;
    static byte_string sample;
    if (!sample.bytes) {
        EXPECT(setenv("LEYDEN_CACHE_DIR", path_of("cache"), 1) == 0);
        EXPECT_SUCCESS(write_cached_kernel(source, binary, sizeof binary));
        EXPECT(glob(path_of("cache/*"), 0, NULL, &files) == 0);
        sample = read_file(files.gl_pathv[0]);
    }
    write_edited_file(files.gl_pathv[0], sample, data, size);
    void *kernel = read_cached_kernel(source);
    const bool is_found = kernel != NULL;
    free(kernel);
    return is_found;
}
