/* Runs the real program from a shell, in a scratch folder, as its users do. */
#ifndef TESTS_CLI_SHELL_H
#define TESTS_CLI_SHELL_H

/** A fixture. The folder becomes the working directory, and holds the capacitor of config/ as
 *  system.xml and state.xml. */
void enter_scratch_folder(void);
void leave_scratch_folder(void);

typedef struct {
    int status;
    const char *output;
    const char *errors;
} shell_result;

/** Runs a command in which `leyden` is the program, `$MPIEXEC N` starts N ranks and $BACKEND is the
 *  backend under test. The texts live until the next call. */
shell_result shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** The start of a command for the capacitor, after the verb. */
#define CAPACITOR " system.xml --state state.xml --backend $BACKEND "

#define assert_ran(call)                                                                           \
    do {                                                                                           \
        const shell_result ran = (call);                                                           \
        ck_assert_msg(ran.status == 0, "exit status %d: %.900s", ran.status, ran.errors);          \
    } while (0)

#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part) != NULL, "no \"%s\" in: %.900s", part, text)

/** All of a file, with a null after it. Release it with free(). */
char *read_text_file(const char *path);

int count_occurrences(const char *text, const char *part);

#endif
