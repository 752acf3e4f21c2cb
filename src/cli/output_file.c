/* Writes a file so that it is either whole or as it was before: beside it, and then by renaming. */
#include "output_file.h"

#include "job.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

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
    const int descriptor = mkstemp(file->temporary);
    if (descriptor < 0)
        return cannot_write(file->path, errno);
    fchmod(descriptor, mode); /* Some file systems have no modes. */
    file->stream = fdopen(descriptor, "w");
    if (file->stream)
        return true;
    const int error = errno;
    close(descriptor);
    unlink(file->temporary);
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

bool check_output_path(const char *path, int num_inputs, const char *const *inputs)
{
    struct stat old;
    if (is_standard_output(path))
        return true;
    if (stat(path, &old) == 0) {
        for (int i = 0; i < num_inputs; i++) {
            struct stat input;
            if (inputs[i] && stat(inputs[i], &input) == 0 && same_file(&old, &input))
                return FAILURE("--output %s would overwrite the input %s", path, inputs[i]);
        }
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
    fclose(trial.stream);
    unlink(trial.temporary);
    return true;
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
    return !error || cannot_write(file->path, error);
}
