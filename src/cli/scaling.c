/* leyden scaling: tables and a plot from the results of bench. It runs without MPI. */
#include "cli/job.h"
#include "cli/output/report.h"
#include "cli/scaling/sweep.h"
#include "cli/verbs.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool add_open_file(const char *path, int descriptor, scaling_sweep *sweep)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return FAILURE("cannot read %s: it is no regular file", path);
    const size_t size = (size_t)status.st_size;
    if (size == 0)
        return FAILURE("%s is empty", path);
    char *text = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (text == MAP_FAILED)
        return FAILURE("cannot read %s: %s", path, strerror(errno));
    const bool ok = size >= 2 && memcmp(text, "\x1F\x8B", 2) == 0
                        ? FAILURE("%s is gzipped: unpack it first", path)
                        : add_bench_result(path, text, size, sweep);
    munmap(text, size);
    return ok;
}

static bool add_file(const char *path, scaling_sweep *sweep)
{
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        return FAILURE("cannot read %s: %s", path, strerror(errno));
    const bool ok = add_open_file(path, descriptor, sweep);
    close(descriptor);
    return ok;
}

static bool write_files(const command_line *arguments, const scaling_sweep *sweep)
{
    static void (*const writers[NUM_RESULT_FILES])(const scaling_sweep *, FILE *) = {
        write_sweep_csv, write_stages_csv, write_sweep_figure};
    output_file files[NUM_RESULT_FILES] = {0};
    const bool ok = open_result_files(arguments, files);
    for (int i = 0; ok && i < NUM_RESULT_FILES; i++)
        writers[i](sweep, files[i].stream);
    return output_files_commit(ok, NUM_RESULT_FILES, files);
}

static bool print_table(const command_line *arguments, const scaling_sweep *sweep, FILE *table)
{
    print_sweep(sweep, table);
    fprintf(table, "\nwrote %s, %s and %s\n", arguments->prefixed_files[0],
            arguments->prefixed_files[1], arguments->prefixed_files[2]);
    return finish_table(table);
}

bool run_scaling(const command_line *arguments)
{
    scaling_sweep sweep = {0};
    FILE *table = NULL;
    bool ok = check_output_paths(arguments, NULL, &table);
    for (int i = 0; ok && i < arguments->num_results; i++)
        ok = add_file(arguments->results[i], &sweep);
    ok = ok && complete_sweep(&sweep) && write_files(arguments, &sweep) &&
         print_table(arguments, &sweep, table);
    sweep_free(&sweep);
    return ok;
}
