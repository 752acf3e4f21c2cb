// pair_style zero, which here remembers the coefficients that it ignores.
#include "pair_zero.h"

#include "atom.h"
#include "force.h"
#include "input.h"
#include "neighbor.h"

#include <algorithm>

namespace leyden_lammps
{

void PairZero::install(LAMMPS *lmp)
{
    Force::PairCreator &creator = lmp->force->pair_map->at("zero");
    static const Force::PairCreator own = creator;
    creator = [](LAMMPS *lammps) -> Pair * { return new PairZero(lammps, own(lammps)); };
}

void PairZero::settings(int count, char **words)
{
    PairWrapper::settings(count, words);
    has_full_list = std::count(words, words + count, std::string("full")) > 0;
    ignored.clear();
}

void PairZero::coeff(int count, char **words)
{
    PairWrapper::coeff(count, words);
    if (count <= 3) // a single number is the style's own cutoff
        return;
    int low[2], high[2];
    for (int k = 0; k < 2; k++)
        utils::bounds(FLERR, words[k], 1, atom->ntypes, low[k], high[k], error);
    const bool is_from_data_file = input->command && input->command == std::string("read_data");
    for (int first = low[0]; first <= high[0]; first++)
        for (int second = std::max(first, low[1]); second <= high[1]; second++)
            ignored[{first, second}] = {{words + 2, words + count}, is_from_data_file};
}

void PairZero::init_style()
{
    if (init_inner())
        neighbor->add_request(this, has_full_list ? NeighConst::REQ_FULL : NeighConst::REQ_DEFAULT);
}

void PairZero::compute(int eflag, int vflag)
{
    ev_init(eflag, vflag);
    if (vflag_fdotr)
        virial_fdotr_compute();
}

} // namespace leyden_lammps
