/* What the names of LAMMPS's units and pair styles mean. Names count whole. */
#include "io/lammps/styles.h"

#include "io/text/spelling.h"

#include <string.h>

#define COULOMB (1 / 1.602176634e-19) /* e */

const lammps_units *find_lammps_units(const char *name)
{
    static const lammps_units units[] = {{"real", 0.1, 1, 4.184},
                                         {"metal", 0.1, 1, LEYDEN_VOLT},
                                         {"nano", 1, 1, 0},
                                         {"electron", 0.0529177210903, 1, 0},
                                         {"micro", 1e3, 1e-12 * COULOMB, 0},
                                         {"cgs", 1e7, COULOMB / 2997924580, 0},
                                         {"si", 1e9, COULOMB, 0},
                                         {"lj", 0, 0, 0}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (same_keyword(name, units[i].name))
            return &units[i];
    return NULL;
}

void remove_accelerator(char *style)
{
    static const char *const suffixes[] = {"omp",     "opt",       "gpu",    "intel", "kk",
                                           "kk/host", "kk/device", "leyden", NULL};
    for (char *slash = strchr(style, '/'); slash; slash = strchr(slash + 1, '/'))
        if (find_word(slash + 1, suffixes) >= 0) {
            *slash = '\0';
            return;
        }
}

enum { CHARMM = HAS_OWN_ENDING | HAS_ONE_FOUR_COLUMNS };

static const pair_style styles[] = {
    {"zero", HAS_NO_LAW},
    {"none", HAS_NO_LAW},
    {"coul/long", HAS_NO_LAW},
    {"coul/msm", HAS_NO_LAW},
    {"tip4p/long", HAS_NO_LAW},
    {"lj", 0},
    {"lj/cut", 0},
    {"lj/cut/coul/long", 0},
    {"lj/cut/coul/long/gauss", 0},
    {"lj/cut/coul/msm", 0},
    {"lj/cut/tip4p/long", 0},
    {"lj/cut/coul/cut", HAS_OTHER_COULOMB},
    {"lj/cut/coul/debye", HAS_OTHER_COULOMB},
    {"lj/cut/coul/dsf", HAS_OTHER_COULOMB},
    {"lj/cut/coul/wolf", HAS_OTHER_COULOMB},
    {"lj/cut/tip4p/cut", HAS_OTHER_COULOMB},
    {"lj/long/coul/long", HAS_OWN_ENDING},
    {"lj/long/tip4p/long", HAS_OWN_ENDING},
    {"lj/charmm/coul/long", CHARMM},
    {"lj/charmm/coul/msm", CHARMM},
    {"lj/charmmfsw/coul/long", CHARMM},
    {"lj/charmm/coul/charmm", CHARMM | HAS_OTHER_COULOMB},
    {"lj/charmmfsw/coul/charmmfsh", CHARMM | HAS_OTHER_COULOMB},
    {"buck", 0},
    {"buck/coul/long", 0},
    {"buck/coul/msm", 0},
    {"buck/coul/cut", HAS_OTHER_COULOMB},
    {"buck/long/coul/long", HAS_OWN_ENDING},
    {"born", 0},
    {"born/coul/long", 0},
    {"born/coul/msm", 0},
    {"born/coul/dsf", HAS_OTHER_COULOMB},
    {"born/coul/wolf", HAS_OTHER_COULOMB},
    {"morse", 0},
};

const pair_style *find_pair_style(const char *name)
{
    for (size_t i = 0; i < sizeof styles / sizeof *styles; i++)
        if (same_keyword(name, styles[i].name))
            return &styles[i];
    return NULL;
}

const pair_preset *preset_of_style(const pair_style *style)
{
    for (int i = 0; i < NUM_PRESETS; i++) {
        const char *law = pair_presets[i].lammps_style;
        if (strncmp(style->name, law, strlen(law)) == 0)
            return &pair_presets[i];
    }
    return NULL;
}

bool is_pair_style(const char *word)
{
    static const char *const others[] = {"airebo", "beck", "brownian", "colloid",  "dpd",
                                         "dsmc",   "eam",  "gauss",    "gayberne", "lj96",
                                         "meam",   "momb", "pedone",   "reaxff",   "resquared",
                                         "soft",   "sw",   "table",    "tersoff",  "thole",
                                         "ufm",    "ylz",  "yukawa",   "zbl",      NULL};
    return strchr(word, '/') || find_pair_style(word) || find_word(word, others) >= 0;
}
