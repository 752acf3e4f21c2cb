/* A run file and its structure, cell.data, in a temporary folder. */
#include "run_fixture.h"

#include "assertions.h"
#include "fixture_file.h"

#include <stdio.h>

static char structure_path[1024];
static leyden_model *latest;

void create_run_folder(void)
{
    create_fixture_folder();
    const char *path = write_fixture("", 0);
    (void)snprintf(structure_path, sizeof structure_path, "%.*s/cell.data",
                   (int)(strrchr(path, '/') - path), path);
}

void remove_run_folder(void)
{
    leyden_model_destroy(latest);
    latest = NULL;
    (void)remove(structure_path);
    remove_fixture_folder();
}

void write_structure(const void *bytes, size_t size)
{
    (void)remove(structure_path);
    ck_assert_int_eq(rename(write_fixture(bytes, size), structure_path), 0);
}

leyden_status read_run(const char *run, const char *structure, const leyden_model **model)
{
    if (structure)
        write_structure(structure, strlen(structure));
    leyden_model_destroy(latest);
    const leyden_status status = leyden_model_read(write_fixture(run, strlen(run)), &latest);
    *model = latest;
    return status;
}

const leyden_model *accepted_run(const char *run, const char *structure)
{
    const leyden_model *model = NULL;
    assert_success(read_run(run, structure, &model));
    return model;
}

const char *edited(const char *text, const char *old, const char *replacement)
{
    static char texts[8][8192];
    static int next;
    char *result = texts[next++ % 8];
    const char *place = strstr(text, old);
    ck_assert_msg(place != NULL, "no \"%s\" to replace", old);
    const int length = snprintf(result, sizeof *texts, "%.*s%s%s", (int)(place - text), text,
                                replacement, place + strlen(old));
    ck_assert_int_lt(length, sizeof *texts);
    return result;
}
