/* Hands a model's file to the reader of its format. */
#include "io/model_file.h"
#include "io/text/input_file.h"
#include "io/text/spelling.h"
#include "model/model.h"
#include "status.h"

#include <string.h>
#include <sys/stat.h>

typedef enum model_format { FORMAT_OPENMM, FORMAT_RUN_FILE, FORMAT_STRUCTURE } model_format;

static model_format format_of_start(const unsigned char *bytes, size_t count)
{
    char text[MAX_PEEK_SIZE + 1] = "";
    memcpy(text, bytes, count);
    const char *start =
        text + strspn(text, "\xef\xbb\xbf \t\r\n"); /* a byte-order mark, and blanks */
    if (*start == '<')
        return FORMAT_OPENMM;
    const bool is_structure = strstr(text, " atom types") || strstr(text, "Lattice=");
    return is_structure && !strstr(text, "structure:") ? FORMAT_STRUCTURE : FORMAT_RUN_FILE;
}

static leyden_status find_format(const char *path, model_format *format)
{
    struct stat kind;
    const bool is_yaml = has_extension(path, ".yaml") || has_extension(path, ".yml");
    *format = is_yaml ? FORMAT_RUN_FILE : FORMAT_OPENMM;
    /* A pipe can be read only once. */
    if (is_yaml || has_extension(path, ".xml") || stat(path, &kind) != 0 || !S_ISREG(kind.st_mode))
        return LEYDEN_SUCCESS;

    input_file *file = NULL;
    const unsigned char *bytes = NULL;
    size_t count = 0;
    TRY(input_file_open(path, &file));
    const leyden_status status = input_file_peek(file, &bytes, &count);
    if (status == LEYDEN_SUCCESS)
        *format = format_of_start(bytes, count);
    input_file_close(file);
    return status;
}

static leyden_status read_model(const char *path, host_groups groups, leyden_model **model)
{
    model_format format;
    TRY(find_format(path, &format));
    if (format == FORMAT_STRUCTURE)
        return FAIL(LEYDEN_ERROR_FILE,
                    "%s: this is a structure, which says too little: give a run file that names "
                    "it, with the keys structure, units and cutoff",
                    path);
    if (format == FORMAT_RUN_FILE)
        return run_file_read(path, groups, model);
    TRY(openmm_system_read(path, NULL, model));
    const leyden_status status = model_add_source(*model, path);
    if (status != LEYDEN_SUCCESS) {
        leyden_model_destroy(*model);
        *model = NULL;
    }
    return status;
}

leyden_status leyden_model_read(const char *path, leyden_model **model)
{
    REQUIRE(model);
    *model = NULL;
    REQUIRE(path);
    return read_model(path, (host_groups){0}, model);
}

leyden_status leyden_model_read_xml(const char *text, leyden_model **model)
{
    REQUIRE(model);
    *model = NULL;
    REQUIRE(text);
    return openmm_system_read("XML", text, model);
}

leyden_status leyden_model_read_with_groups(const char *path, int num_groups,
                                            const char *const *names, const int *counts,
                                            const int64_t *ids, leyden_model **model)
{
    REQUIRE(model);
    *model = NULL;
    REQUIRE(path);
    if (num_groups < 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the number of groups is negative: %d", num_groups);
    for (int group = 0; group < num_groups; group++) {
        REQUIRE(names);
        REQUIRE(names[group]);
        REQUIRE(counts);
        if (counts[group] < 0)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "group \"%s\" has %d atoms", names[group],
                        counts[group]);
        if (counts[group] > 0)
            REQUIRE(ids);
    }
    return read_model(path, (host_groups){num_groups, names, counts, ids}, model);
}
