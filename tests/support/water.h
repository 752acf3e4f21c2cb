/* A cell of four-site water, in the two forms that hosts have it in. */
#ifndef TESTS_SUPPORT_WATER_H
#define TESTS_SUPPORT_WATER_H

#include "system.h"

typedef enum site_form { SITES_EXPLICIT, SITES_HIDDEN, NUM_SITE_FORMS } site_form;

/** 24 whole molecules and 10 ions between two electrodes, with a scaled pair of an oxygen and an
 *  ion. The forms differ only in the sites, which take the last ids and are left at the origin. */
test_system *build_water_cell(leyden_boundary boundary, site_form form);

#endif
