/* The cache of compiled kernels, which needs no GPU. */
#include "suite.h"

#include "support/assertions.h"
#include "support/fixture_file.h"

#include "engine/forces/kernel_cache.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char source[] = "// a source", binary[] = "a binary\0with a zero";

/* The cache is the fixture's path, which starts as nothing. */
static void use_fixture_as_cache(void)
{
    create_fixture_folder();
    ck_assert_int_eq(setenv("LEYDEN_CACHE_DIR", fixture_path(), 1), 0);
}

static const char *in_fixture(const char *rest)
{
    static char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s%s", fixture_path(), rest);
    return path;
}

/* Gives the last of them too. */
static size_t count_files(const char *pattern, char last[PATH_MAX])
{
    glob_t found = {0};
    const size_t count = glob(in_fixture(pattern), 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    if (count > 0)
        (void)snprintf(last, PATH_MAX, "%s", found.gl_pathv[count - 1]);
    globfree(&found);
    return count;
}

static void remove_cache(void)
{
    static const char *const patterns[] = {"/.cache/*/*", "/.cache/*", "/.cache", "/*/*", "/*", ""};
    char path[PATH_MAX];
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        while (count_files(patterns[i], path) > 0)
            ck_assert_int_eq(remove(path), 0);
    remove_fixture_folder();
}

static bool cache_has(const char *text, const void *expected, size_t bytes)
{
    void *found = read_cached_kernel(text);
    const bool is_there = found != NULL;
    if (found && memcmp(found, expected, bytes) != 0)
        ck_abort_msg("the cache gave another binary");
    free(found);
    return is_there;
}

static bool has_binary(void)
{
    return cache_has(source, binary, sizeof binary);
}

static leyden_status store_binary(void)
{
    return write_cached_kernel(source, binary, sizeof binary);
}

START_TEST(each_source_finds_its_own_binary)
{
    char path[PATH_MAX];
    ck_assert(!has_binary());
    assert_success(store_binary());
    ck_assert(has_binary());
    ck_assert(!cache_has("// a sourcf", "", 0));
    assert_success(write_cached_kernel("// a sourcf", "x", 1));
    ck_assert(cache_has("// a sourcf", "x", 1) && has_binary());
    ck_assert_uint_eq(count_files("/*", path), 2);
}
END_TEST

START_TEST(the_file_of_another_source_is_not_trusted_for_its_name)
{
    char own[PATH_MAX], other[PATH_MAX];
    assert_success(store_binary());
    ck_assert_uint_eq(count_files("/*", own), 1);
    ck_assert_int_eq(remove(own), 0);
    assert_success(write_cached_kernel("// a sourcf", binary, sizeof binary));
    ck_assert_uint_eq(count_files("/*", other), 1);
    ck_assert_int_eq(rename(other, own), 0);
    ck_assert(!has_binary());
}
END_TEST

static void flip_bit(const char *path, long place, int bit)
{
    FILE *file = fopen(path, "r+b");
    if (!file || fseek(file, place, SEEK_SET) != 0)
        abort();
    const int byte = fgetc(file);
    if (byte == EOF || fseek(file, place, SEEK_SET) != 0 || fputc(byte ^ 1 << bit, file) == EOF ||
        fclose(file) != 0)
        abort();
}

START_TEST(a_damaged_or_truncated_file_is_a_miss_and_is_replaced)
{
    char path[PATH_MAX];
    struct stat whole;
    assert_success(store_binary());
    ck_assert_uint_eq(count_files("/*", path), 1);
    ck_assert_int_eq(stat(path, &whole), 0);
    for (long place = 0; place < whole.st_size; place++) {
        flip_bit(path, place, (int)(place % 7));
        ck_assert_msg(!has_binary(), "damage to byte %ld went unnoticed", place);
        flip_bit(path, place, (int)(place % 7));
    }
    ck_assert(has_binary());
    for (long size = whole.st_size + 1; size >= 0; size--) {
        ck_assert_int_eq(truncate(path, size), 0);
        ck_assert_msg(has_binary() == (size == whole.st_size), "%ld bytes", size);
    }
    assert_success(store_binary());
    ck_assert(has_binary());
}
END_TEST

/* A file stands in its way, which stops root too. */
START_TEST(a_folder_that_cannot_be_written_is_a_miss_and_is_named)
{
    write_fixture("x", 1);
    assert_status(store_binary(), LEYDEN_ERROR_FILE);
    assert_message_has(fixture_path());
    ck_assert(!has_binary());
}
END_TEST

START_TEST(the_environment_says_where_the_cache_is)
{
    char path[PATH_MAX];
    ck_assert_int_eq(setenv("HOME", fixture_path(), 1) |
                         setenv("XDG_CACHE_HOME", fixture_path(), 1) |
                         setenv("LEYDEN_CACHE_DIR", "", 1),
                     0);
    assert_success(store_binary());
    ck_assert(!has_binary() && count_files("", path) == 0);
    ck_assert_int_eq(unsetenv("LEYDEN_CACHE_DIR"), 0);
    assert_success(store_binary());
    ck_assert(has_binary() && count_files("/leyden/*.kernel", path) == 1);
    ck_assert_int_eq(setenv("XDG_CACHE_HOME", "", 1), 0);
    assert_success(store_binary());
    ck_assert(has_binary() && count_files("/.cache/leyden/*.kernel", path) == 1);
}
END_TEST

/* Once a process has written the file, it must find it whole ever after. */
static bool write_and_read_often(void)
{
    static char large[1 << 16];
    for (size_t i = 0; i < sizeof large; i++)
        large[i] = (char)(i % 101);
    bool is_right = true;
    for (int round = 0; round < 20 && is_right; round++) {
        is_right =
            round % 5 != 0 || write_cached_kernel(source, large, sizeof large) == LEYDEN_SUCCESS;
        void *found = read_cached_kernel(source);
        is_right &= found && memcmp(found, large, sizeof large) == 0;
        free(found);
    }
    return is_right;
}

START_TEST(many_processes_may_share_a_folder_that_is_not_there_yet)
{
    enum { PROCESSES = 8 };
    pid_t children[PROCESSES];
    char path[PATH_MAX];
    ck_assert_int_eq(setenv("LEYDEN_CACHE_DIR", in_fixture("/deeper"), 1), 0);
    for (int i = 0; i < PROCESSES; i++)
        if ((children[i] = fork()) == 0)
            _exit(write_and_read_often() ? EXIT_SUCCESS : EXIT_FAILURE);
    for (int i = 0; i < PROCESSES; i++) {
        int status = -1;
        ck_assert(children[i] > 0 && waitpid(children[i], &status, 0) == children[i]);
        ck_assert_int_eq(status, 0);
    }
    ck_assert_uint_eq(count_files("/deeper/*", path), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("kernel_cache");
    TCase *tests = tcase_create("kernel_cache");
    tcase_add_checked_fixture(tests, use_fixture_as_cache, remove_cache);
    tcase_add_test(tests, each_source_finds_its_own_binary);
    tcase_add_test(tests, the_file_of_another_source_is_not_trusted_for_its_name);
    tcase_add_test(tests, a_damaged_or_truncated_file_is_a_miss_and_is_replaced);
    tcase_add_test(tests, a_folder_that_cannot_be_written_is_a_miss_and_is_named);
    tcase_add_test(tests, the_environment_says_where_the_cache_is);
    tcase_add_test(tests, many_processes_may_share_a_folder_that_is_not_there_yet);
    suite_add_tcase(suite, tests);
    return suite;
}
