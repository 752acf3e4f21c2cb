/* Writes a file so that it is either whole or as it was before: beside it, and then by renaming. */
#include "cli/output/file.h"

#include "cli/job.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_OPEN_FILES = 16 };

/* The temporary files that exist, for the signal handler. */
static _Atomic(const char *) temporaries[MAX_OPEN_FILES];

static void replace_temporary(const char *old, const char *new)
{
    for (int i = 0; i < MAX_OPEN_FILES; i++) {
        if (temporaries[i] == old) {
            temporaries[i] = new;
            return;
        }
    }
}

void remove_temporaries(void)
{
    for (int i = 0; i < MAX_OPEN_FILES; i++) {
        const char *path = temporaries[i];
        if (path)
            unlink(path);
    }
}

static void end_by_signal(int number)
{
    remove_temporaries();
    raise(number);
}

void remove_temporaries_on_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = SA_RESETHAND};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction old;
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
    }
}

static bool cannot_write(const char *path, int error)
{
    return FAILURE("cannot write %s: %s", path, strerror(error));
}

static bool same_file(const struct stat *first, const struct stat *second)
{
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

bool is_standard_output(const char *path)
{
    struct stat named;
    struct stat standard;
    return strcmp(path, "-") == 0 ||
           (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            same_file(&named, &standard));
}

/* Puts a name in the place of a path's last component, or of all of it if the name is absolute. */
static bool replace_name(char path[PATH_MAX], const char *name)
{
    const char *slash = strrchr(path, '/');
    const size_t kept = slash && name[0] != '/' ? (size_t)(slash - path) + 1 : 0;
    if (kept + strlen(name) >= PATH_MAX)
        return false;
    memcpy(path + kept, name, strlen(name) + 1);
    return true;
}

/* Unlike realpath(), this follows a link to a file that does not exist yet. */
static bool follow_links(output_file *file)
{
    char link[PATH_MAX];
    const char *name = file->path;
    for (int i = 0; i < MAX_LINKS; i++) {
        if (!replace_name(file->target, name))
            return cannot_write(file->path, ENAMETOOLONG);
        const ssize_t length = readlink(file->target, link, sizeof link - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT || cannot_write(file->path, errno);
        link[length] = '\0';
        name = link;
    }
    return cannot_write(file->path, ELOOP);
}

static mode_t mode_of_a_new_file(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_temporary(output_file *file, mode_t mode)
{
    if (!follow_links(file))
        return false;
    memcpy(file->temporary, file->target, sizeof file->temporary);
    if (!replace_name(file->temporary, ".leyden-XXXXXX"))
        return cannot_write(file->path, ENAMETOOLONG);
    replace_temporary(NULL, file->temporary); /* first, as a signal may come once the file exists */
    const int descriptor = mkstemp(file->temporary);
    if (descriptor >= 0) {
        fchmod(descriptor, mode); /* Some file systems have no modes. */
        file->stream = fdopen(descriptor, "w");
    }
    if (file->stream)
        return true;
    const int error = errno;
    if (descriptor >= 0) {
        close(descriptor);
        unlink(file->temporary);
    }
    replace_temporary(file->temporary, NULL);
    return cannot_write(file->path, error);
}

bool output_file_open(const char *path, output_file *file)
{
    *file = (output_file){.path = path};
    struct stat old;
    if (is_standard_output(path)) {
        file->stream = stdout;
        return true;
    }
    if (stat(path, &old) != 0)
        return open_temporary(file, mode_of_a_new_file());
    if (S_ISREG(old.st_mode))
        return open_temporary(file, old.st_mode & 0777);
    file->stream = fopen(path, "w");
    return file->stream || cannot_write(path, errno);
}

/* The folder in which a file would be made, and its name there, which lives in `file`. */
static const char *locate(output_file *file, struct stat *folder)
{
    if (!follow_links(file))
        return NULL;
    memcpy(file->temporary, file->target, sizeof file->temporary);
    if (!replace_name(file->temporary, ".") || stat(file->temporary, folder) != 0)
        return NULL;
    const char *slash = strrchr(file->target, '/');
    return slash ? slash + 1 : file->target;
}

bool is_same_file(const char *first, const char *second)
{
    struct stat found[2];
    if (stat(first, &found[0]) == 0 && stat(second, &found[1]) == 0)
        return same_file(&found[0], &found[1]) && !S_ISCHR(found[0].st_mode);
    output_file files[2] = {{.path = first}, {.path = second}};
    const char *names[2] = {locate(&files[0], &found[0]), locate(&files[1], &found[1])};
    return names[0] && names[1] && same_file(&found[0], &found[1]) &&
           strcmp(names[0], names[1]) == 0;
}

bool check_output_path(const char *path)
{
    struct stat old;
    if (is_standard_output(path))
        return true;
    if (stat(path, &old) == 0) {
        if (S_ISDIR(old.st_mode))
            return cannot_write(path, EISDIR);
        if (access(path, W_OK) != 0)
            return cannot_write(path, errno);
        /* Opening a pipe for a trial would end its reader. */
        if (!S_ISREG(old.st_mode))
            return true;
    }
    output_file trial = {.path = path};
    if (!open_temporary(&trial, 0600))
        return false;
    output_file_discard(&trial);
    return true;
}

bool output_file_check(output_file *file)
{
    return (fflush(file->stream) == 0 && !ferror(file->stream)) ||
           cannot_write(file->path, errno != 0 ? errno : EIO);
}

void output_file_discard(output_file *file)
{
    if (!file->stream)
        return;
    if (file->stream != stdout)
        fclose(file->stream);
    file->stream = NULL;
    if (file->temporary[0] != '\0')
        unlink(file->temporary);
    replace_temporary(file->temporary, NULL);
}

bool output_file_commit(output_file *file)
{
    const bool replaces = file->temporary[0] != '\0';
    int error = 0;
    if (fflush(file->stream) != 0 || ferror(file->stream))
        error = errno != 0 ? errno : EIO;
    /* A network file system may report a full disk no earlier than here. */
    if (!error && replaces && fsync(fileno(file->stream)) != 0 && errno != EINVAL)
        error = errno;
    if (file->stream != stdout && fclose(file->stream) != 0 && !error)
        error = errno;
    file->stream = NULL;
    if (!error && replaces && rename(file->temporary, file->target) != 0)
        error = errno;
    if (error && replaces)
        unlink(file->temporary);
    replace_temporary(file->temporary, NULL);
    return !error || cannot_write(file->path, error);
}

bool output_files_commit(bool ok, int count, output_file *files)
{
    for (int i = 0; ok && i < count; i++)
        ok = output_file_check(&files[i]);
    for (int i = 0; i < count; i++) {
        ok = ok && output_file_commit(&files[i]);
        output_file_discard(&files[i]);
    }
    return ok;
}
