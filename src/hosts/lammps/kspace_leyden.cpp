// The kspace styles with the suffix /leyden, which end an evaluation.
#include "kspace_leyden.h"

#include "needs.h"
#include "takeover.h"

#include "atom.h"
#include "domain.h"
#include "force.h"
#include "modify.h"
#include "neighbor.h"

#include <algorithm>

namespace leyden_lammps
{
namespace
{

enum { SLAB_WITHOUT_Z_FORCES = 2 };
constexpr double LOOSEST_TOLERANCE = 2e-3, TIGHTEST_TOLERANCE = 1e-12;

} // namespace

KSpaceLeyden::KSpaceLeyden(LAMMPS *lammps, const std::string &style)
    : KSpace(lammps), takeover(Takeover::of(lammps))
{
    (is_among(style, {"ewald*"}) ? ewaldflag : pppmflag) = 1;
    tip4pflag = style.find("tip4p") != std::string::npos;
    triclinic_support = 1;
    centroidstressflag = CENTROID_NOTAVAIL;
    scale = 1;
    g_ewald = 0;
    takeover->kspace = this;
}

KSpaceLeyden::~KSpaceLeyden()
{
    if (takeover->kspace == this)
        takeover->kspace = nullptr;
}

void KSpaceLeyden::settings(int count, char **words)
{
    if (count < 1)
        stop(lmp, "kspace_style %s needs an accuracy", force->kspace_style);
    accuracy_relative = std::abs(utils::numeric(FLERR, words[0], false, lmp));
}

void KSpaceLeyden::refuse_settings() const
{
    Units::of(lmp);
    refuse_foreign_steps(lmp);
    if (!atom->q_flag || !atom->tag_enable || atom->molecular == Atom::TEMPLATE)
        stop(lmp, "kspace_style %s needs atoms with charges and ids, and no atom_style template",
             force->kspace_style);
    if (wireflag)
        stop(lmp, "kspace_modify wire is not supported");
    if (slabflag == SLAB_WITHOUT_Z_FORCES)
        stop(lmp, "kspace_modify slab nozforce is not supported");
    if (!compute_flag || !force->pair->compute_flag)
        stop(lmp, "\"compute no\" of kspace_modify or pair_modify is not supported, because leyden "
                  "computes both halves of the Coulomb sum at once");
    if (!domain->xperiodic || !domain->yperiodic || domain->zperiodic == (slabflag != 0))
        stop(lmp, "the boundary must be p p p, or p p f with kspace_modify slab");
    if (neighbor->includegroup)
        stop(lmp, "neigh_modify include is not supported with kspace_style %s",
             force->kspace_style);
    if (!modify->get_fix_by_style("^tune/kspace").empty())
        stop(lmp, "fix tune/kspace has nothing to tune, as leyden chooses its own grid: remove it");
    if (strains_ghosts(lmp))
        stop(lmp, "fix numdiff/virial and compute born/matrix strain the atoms without the box, "
                  "which no kspace style follows");
    if (is_among(force->pair_style, {"hybrid/scaled*", "hybrid/molecular*"}))
        stop(lmp, "pair_style %s cannot scale or split leyden's Coulomb sum", force->pair_style);
}

void KSpaceLeyden::init()
{
    pair_check();
    refuse_settings();
    coulomb_cutoff = 0;
    for (PairLeyden *pair : takeover->pairs)
        if (pair->ewaldflag)
            coulomb_cutoff = std::max(coulomb_cutoff, pair->setting<double>("cut_coul"));
    if (coulomb_cutoff == 0)
        stop(lmp,
             "pair_style %s has no Coulomb term that leyden can take: use one of its styles, such "
             "as coul/long in a hybrid/overlay, or put \"suffix off\" before kspace_style",
             force->pair_style);

    two_charge();
    accuracy = accuracy_absolute >= 0 ? accuracy_absolute : accuracy_relative * two_charge_force;
    if (!(accuracy > 0))
        stop(lmp, "the accuracy of kspace_style must be positive");
    double squares = 0;
    for (int i = 0; i < atom->nlocal; i++)
        squares += atom->q[i] * atom->q[i];
    MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, world);
    // Charges may still come, as in an empty capacitor, so count at least two unit charges.
    const double volume = domain->xprd * domain->yprd * domain->zprd;
    random_force = force->qqrd2e * std::max(squares, 2.0) /
                   std::sqrt(static_cast<double>(std::max<bigint>(atom->natoms, 2)) * volume);

    // Only LAMMPS's single pairs use this splitting. It meets Kolafa and Perram's estimate.
    if (!gewaldflag) {
        const double share = accuracy * std::sqrt(coulomb_cutoff) / (2 * random_force);
        g_ewald = std::sqrt(-std::log(std::min(share, 2 * LOOSEST_TOLERANCE))) / coulomb_cutoff;
    }
}

// Among random charges, a tolerance t leaves the force error random_force / sqrt(cutoff) times
// 4 t in real space and 0.17 t^0.8 on the grid. As in LAMMPS, each may be as large as the accuracy.
double KSpaceLeyden::tolerance(double cutoff) const
{
    const double allowed = accuracy * std::sqrt(cutoff) / random_force;
    double found = std::min({allowed / 4, std::pow(allowed / 0.17, 1.25), LOOSEST_TOLERANCE});
    if (gewaldflag) // which may ask for more than the accuracy does
        found = std::min(found, std::exp(-std::pow(g_ewald * coulomb_cutoff, 2)) / 2);
    return std::max(found, TIGHTEST_TOLERANCE);
}

// All of the Coulomb energy and virial count as the pair style's, because leyden's splitting is not
// LAMMPS's. So this style's own tallies stay zero.
void KSpaceLeyden::compute(int eflag, int vflag)
{
    ev_init(eflag, vflag);
    if (scale != 1)
        stop(lmp, "fix adapt cannot scale kspace: adapt the charges");
    takeover->end(*force->pair);
}

} // namespace leyden_lammps
