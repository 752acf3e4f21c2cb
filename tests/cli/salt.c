/* The molten salt of config/ in the scratch folder, and the CSV files that the program writes. */
#include "salt.h"

#include "shell.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DUMP_HEADER_LINES = 9 };

void enter_folder_with_salt(void)
{
    enter_scratch_folder();
    assert_ran(
        shell("cp \"$TESTS\"/config/salt.* . && gzip -dc salt.dump.gz | head -n %d >salt.dump && "
              "{ cat salt.yaml; echo 'thermopotentiostat: {temperature: 1500, time_constant: "
              "500}'; } >thermal.yaml",
              SALT_FRAMES * (SALT_ATOMS + DUMP_HEADER_LINES)));
}

/* Just past the next mark. */
static const char *after(const char *text, char mark)
{
    const char *found = text ? strchr(text, mark) : NULL;
    return found ? found + 1 : NULL;
}

double csv_number(const char *path, const char *row_start, int column)
{
    char *text = read_text_file(path);
    const char *cell = text;
    while (cell && strncmp(cell, row_start, strlen(row_start)) != 0)
        cell = after(cell, '\n');
    for (int i = 0; i < column; i++)
        cell = after(cell, ',');
    ck_assert_msg(cell != NULL, "%s has no column %d in a row \"%s\"", path, column, row_start);
    const double value = cell && !strchr(",\n", *cell) ? strtod(cell, NULL) : NAN;
    free(text);
    return value;
}
