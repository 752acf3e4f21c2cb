// The pair styles with the suffix /leyden, which begin an evaluation.
#include "pair_leyden.h"

#include "needs.h"
#include "takeover.h"

#include "atom.h"
#include "compute.h"
#include "domain.h"
#include "force.h"
#include "neighbor.h"

#include <algorithm>

namespace leyden_lammps
{

PairLeyden::PairLeyden(LAMMPS *lammps, const char *style, Law short_range)
    : PairWrapper(lammps, lammps->force->pair_map->at(style)(lammps)), name(style),
      kind(short_range), takeover(Takeover::of(lammps))
{
    no_virial_fdotr_compute = 1; // leyden's forces are on no ghost atom
    takeover->pairs.push_back(this);
}

PairLeyden::~PairLeyden()
{
    auto &pairs = takeover->pairs;
    pairs.erase(std::find(pairs.begin(), pairs.end(), this));
}

const char *PairLeyden::obstacle_to_law()
{
    if (ewaldflag && !gives_coulomb)
        return "the kspace style is not leyden's";
    if (kind == Law::OTHER)
        return "leyden lacks that law";
    if (!takeover->kspace && (domain->nonperiodic || domain->dimension != 3))
        return "the box is not periodic in three dimensions";
    if (!Units::are_supported(lmp))
        return "the units are neither real nor metal";
    if (!compute_flag || is_among(force->pair_style, {"hybrid/scaled*", "hybrid/molecular*"}))
        return "the style is scaled or turned off";
    if (neighbor->nex_mol > 0 || neighbor->includegroup)
        return "neigh_modify leaves out molecules or groups";
    if (!atom->tag_enable || atom->molecular == Atom::TEMPLATE)
        return "the atoms have no ids, or take their bonds from templates";
    if (strains_ghosts(lmp))
        return "fix numdiff/virial and compute born/matrix strain ghost atoms";
    for (auto other = takeover->pairs.begin(); *other != this; other++)
        if ((*other)->gives_law)
            return "leyden computes the law of one part of a hybrid";

    // A hybrid has not yet said which pairs it leaves to this style, so take all that it could.
    TypeTable<char> possible(atom->ntypes);
    for (int a = 1; a <= atom->ntypes; a++)
        for (int b = a; b <= atom->ntypes; b++)
            possible(a, b) = setflag[a][b] || (setflag[a][a] && setflag[b][b]);
    const std::optional<PairLaw> found = read_law(lmp, *inner, kind, possible);
    if (!found)
        return "the pairs have several cutoffs, or a negative coefficient";
    // leyden's scaled Lennard-Jones pairs have no cutoff, and LAMMPS's have.
    if (found->is_lennard_jones && found->cutoff > 0 && found->cutoff < reach_of_scaled_pairs(lmp))
        return "pairs that special_bonds scales may lie beyond the cutoff";
    return nullptr;
}

void PairLeyden::init_style()
{
    // The TIP4P styles would ask for ghost atoms here, and need them only if they compute.
    const double ghost_cutoff = comm->cutghostuser;
    if (tip4pflag)
        comm->cutghostuser = INFINITY;
    init_inner();
    comm->cutghostuser = ghost_cutoff;

    gives_coulomb = ewaldflag && takeover->kspace;
    const char *obstacle = kind == Law::NONE && gives_coulomb ? nullptr : obstacle_to_law();
    gives_law = kind != Law::NONE && !obstacle;
    lammps_computes = obstacle != nullptr;
    if (obstacle && explained != obstacle)
        say(lmp, "LAMMPS computes %spair style %s, because %s",
            gives_coulomb ? "the short-range part of " : "", name.c_str(),
            (explained = obstacle).c_str());
    if (lammps_computes && tip4pflag)
        init_inner();
    if (lammps_computes)
        neighbor->add_request(this);
    if (takes_part())
        refuse_foreign_steps(lmp);
    reach = lammps_computes ? INFINITY : needed_reach(lmp);
    covered = TypeTable<char>(atom->ntypes);
    takeover->start_run();
}

bool PairLeyden::keeps_ghosts() const
{
    return std::isinf(reach);
}

// fix adapt comes here too, after it has changed coefficients.
double PairLeyden::init_one(int first, int second)
{
    const double cutoff = PairWrapper::init_one(first, second);
    covered(first, second) = true;
    takeover->settings_may_differ = true;
    return std::min(cutoff, reach);
}

PairLaw PairLeyden::law()
{
    std::optional<PairLaw> found = read_law(lmp, *inner, kind, covered);
    if (!found)
        stop(lmp, "fix adapt has given pair style %s a negative coefficient or a second cutoff",
             name.c_str());
    found->is_shifted = offset_flag;
    return *found;
}

void PairLeyden::compute(int eflag, int vflag)
{
    ev_init(eflag, vflag);
    if (lammps_computes && gives_coulomb) {
        const WithoutCharges hidden(lmp);
        compute_inner_style(eflag, vflag);
    } else if (lammps_computes) {
        compute_inner_style(eflag, vflag);
    }
    if (!takes_part())
        return;
    std::copy_n(force->special_coul, 4, coulomb_weights.begin());
    std::copy_n(force->special_lj, 4, law_weights.begin());
    const auto last = std::find_if(takeover->pairs.rbegin(), takeover->pairs.rend(),
                                   [](const PairLeyden *pair) { return pair->takes_part(); });
    if (*last != this)
        return;
    takeover->begin(eflag, vflag);
    if (!takeover->kspace)
        takeover->end(*this);
}

void *PairLeyden::extract(const char *key, int &rank)
{
    if (takeover->kspace && ewaldflag && std::string(key) == "scale")
        stop(lmp, "the scale of pair style %s cannot be adapted: adapt the charges", name.c_str());
    return PairWrapper::extract(key, rank);
}

void PairLeyden::add_tally_callback(Compute *tally)
{
    stop(lmp, "compute %s (%s) needs LAMMPS's own pair loop: remove it, or the suffix", tally->id,
         tally->style);
}

} // namespace leyden_lammps
