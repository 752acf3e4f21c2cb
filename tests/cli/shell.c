/* Runs the real program from a shell, in a scratch folder, as its users do. */
#include "shell.h"

#include "../support/allocation.h"
#include "../support/main.h"

#include <check.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char tests_folder[PATH_MAX];
static char scratch_folder[PATH_MAX + 32];
static char *output;
static char *errors;

/* Reads to the end, because files in /proc do not know their size. */
static char *read_all(const char *path, size_t *length)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file != NULL, "cannot read %s", path);
    char *text = NULL;
    FILE *copy = open_memstream(&text, length);
    ck_assert_ptr_nonnull(copy);
    for (int c = getc(file); c != EOF; c = getc(file))
        putc(c, copy);
    fclose(copy);
    fclose(file);
    return text;
}

char *read_text_file(const char *path)
{
    size_t length = 0;
    return read_all(path, &length);
}

int count_occurrences(const char *text, const char *part)
{
    int count = 0;
    for (const char *found = strstr(text, part); found; found = strstr(found + 1, part))
        count++;
    return count;
}

/* The script gets the environment that this process started with. MPI_Init has since added
 * variables that would make the program take itself for a rank of this job. */
static int run_script(char *script, char *command)
{
    size_t length = 0;
    char *variables = read_all("/proc/self/environ", &length);
    char **environment = allocate_zeros((int64_t)length + 1, sizeof(char *));
    for (size_t at = 0, count = 0; at < length; at += strlen(variables + at) + 1)
        environment[count++] = variables + at;

    char *backend = test_backend() == LEYDEN_BACKEND_CUDA ? "cuda" : "cpu";
    char launcher[] = MPIEXEC;
    char *arguments[] = {"sh", "-c", script, "sh", tests_folder, launcher, backend, command, NULL};
    pid_t child = 0;
    int status = -1;
    if (posix_spawn(&child, "/bin/sh", NULL, NULL, arguments, environment) == 0)
        waitpid(child, &status, 0);
    free(environment);
    free(variables);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

shell_result shell(const char *format, ...)
{
    char command[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    const int status = run_script("set -a; . \"$1/launcher.env\"; TESTS=$1 PATH=$1/..:$PATH "
                                  "MPIEXEC=$2 BACKEND=$3 LC_ALL=C; "
                                  "(eval \"$4\") </dev/null >.output 2>.errors",
                                  command);
    free(output);
    free(errors);
    output = read_text_file(".output");
    errors = read_text_file(".errors");
    return (shell_result){status, output, errors};
}

void enter_scratch_folder(void)
{
    ck_assert_ptr_nonnull(realpath("/proc/self/exe", tests_folder));
    *strrchr(tests_folder, '/') = '\0';
    snprintf(scratch_folder, sizeof scratch_folder, "%s/scratch-XXXXXX", tests_folder);
    ck_assert_ptr_nonnull(mkdtemp(scratch_folder));
    ck_assert_int_eq(chdir(scratch_folder), 0);
    assert_ran(shell("for f in system state; do cp \"$TESTS/capacitor.$f.xml\" $f.xml; done"));
}

void leave_scratch_folder(void)
{
    ck_assert_int_eq(chdir(tests_folder), 0);
    ck_assert_int_eq(run_script("rm -r \"$4\"", scratch_folder), 0);
}
