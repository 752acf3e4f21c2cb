/* The two tables and the figure of a verb that reads results. */
#include "cli/output/report.h"

bool open_result_files(const command_line *arguments, output_file files[NUM_RESULT_FILES])
{
    for (int i = 0; i < NUM_RESULT_FILES; i++)
        if (!output_file_open(arguments->prefixed_files[i], &files[i]))
            return false;
    return true;
}

bool commit_result_files(bool ok, output_file files[NUM_RESULT_FILES], FILE *table)
{
    if (!output_files_commit(ok && finish_table(table), NUM_RESULT_FILES, files))
        return false;
    fprintf(table, "\nwrote %s, %s and %s\n", files[0].path, files[1].path, files[2].path);
    return true;
}
