/* The molten salt of config/ in the scratch folder, and the CSV files that the program writes. */
#ifndef TESTS_CLI_SALT_H
#define TESTS_CLI_SALT_H

enum { SALT_ATOMS = 352, SALT_PLATE_ATOMS = 96, SALT_FRAMES = 6 };

/** A fixture, in place of enter_scratch_folder(). The folder also holds salt.data, salt.yaml, the
 *  first frames as salt.dump, and thermal.yaml, which adds a thermopotentiostat. */
void enter_folder_with_salt(void);

/** The start of a command for the salt, after the verb and the run file. */
#define SALT_FRAMES_OPTIONS " --trajectory salt.dump --backend $BACKEND "

/** A cell, counted from 0, of the first row that starts with this text; NaN if it is empty. */
double csv_number(const char *path, const char *row_start, int column);

#endif
