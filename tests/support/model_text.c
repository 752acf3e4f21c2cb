/* Models from a text in the fixture file, and small edits of such texts. */
#include "model_text.h"

#include "assertions.h"
#include "fixture_file.h"
#include "model/model.h"

#include <check.h>
#include <stdio.h>
#include <string.h>

const char *edit(const char *text, const char *old, const char *replacement)
{
    static char result[8192];
    char edited[sizeof result] = "";
    const char *place = strstr(text, old);
    ck_assert_msg(place != NULL, "the fixture has no %s", old);
    if (place)
        (void)snprintf(edited, sizeof edited, "%.*s%s%s", (int)(place - text), text, replacement,
                       place + strlen(old));
    return memcpy(result, edited, sizeof result);
}

const char *write_text(const char *text)
{
    return write_fixture(text, strlen(text));
}

leyden_model *read_system(const char *text)
{
    leyden_model *model = NULL;
    assert_success(leyden_model_read(write_text(text), &model));
    assert_success(model_validate(model));
    return model;
}

uint64_t hash_of_file(const void *bytes, size_t size)
{
    leyden_model *model;
    if (leyden_model_read(write_fixture(bytes, size), &model) != LEYDEN_SUCCESS)
        return 0;
    const uint64_t hash = model_hash(model);
    leyden_model_destroy(model);
    return hash;
}

uint64_t hash_of_text(const char *text)
{
    const uint64_t hash = hash_of_file(text, strlen(text));
    ck_assert_msg(hash != 0, "%s", leyden_error_message());
    return hash;
}
