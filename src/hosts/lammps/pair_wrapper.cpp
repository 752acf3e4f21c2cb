// A pair style that owns one of LAMMPS's.
#include "pair_wrapper.h"

#include "atom.h"
#include "force.h"
#include "neighbor.h"

namespace leyden_lammps
{

// LAMMPS installs no header for a request, whose one base is Pointers.
void withdraw_last_request(Neighbor &lists)
{
    NeighRequest *&request = lists.requests[--lists.nrequest];
    delete reinterpret_cast<Pointers *>(request);
    request = nullptr;
}

PairWrapper::PairWrapper(LAMMPS *lammps, Pair *own) : Pair(lammps), inner(own)
{
    single_enable = inner->single_enable;
    born_matrix_enable = inner->born_matrix_enable;
    restartinfo = inner->restartinfo;
    writedata = inner->writedata;
    reinitflag = inner->reinitflag;
    ewaldflag = inner->ewaldflag;
    pppmflag = inner->pppmflag;
    tip4pflag = inner->tip4pflag;
    centroidstressflag = inner->centroidstressflag;
    no_virial_fdotr_compute = inner->no_virial_fdotr_compute;
    mirror();
}

// LAMMPS reads these members directly. The arrays remain the inner style's.
void PairWrapper::mirror()
{
    allocated = inner->allocated;
    setflag = inner->setflag;
    cutsq = inner->cutsq;
    tail_flag = inner->tail_flag;
    ncoultablebits = inner->ncoultablebits;
    for (int Pair::*flag : {&PairWrapper::offset_flag, &PairWrapper::mix_flag})
        this->*flag = (*inner).*flag;
}

void PairWrapper::settings(int count, char **words)
{
    inner->settings(count, words);
    mirror();
}

void PairWrapper::coeff(int count, char **words)
{
    inner->coeff(count, words);
    mirror();
}

void PairWrapper::modify_params(int count, char **words)
{
    inner->modify_params(count, words);
    Pair::modify_params(count, words);
}

void PairWrapper::read_restart(FILE *file)
{
    inner->read_restart(file);
    mirror();
}

void PairWrapper::read_restart_settings(FILE *file)
{
    inner->read_restart_settings(file);
    mirror();
}

bool PairWrapper::init_inner()
{
    const int before = neighbor->nrequest;
    inner->init_style();
    const bool has_request = neighbor->nrequest > before;
    while (neighbor->nrequest > before)
        withdraw_last_request(*neighbor);
    return has_request;
}

double PairWrapper::init_one(int first, int second)
{
    inner->did_mix = false;
    const double cutoff = inner->init_one(first, second);
    did_mix = inner->did_mix;
    etail_ij = inner->etail_ij;
    ptail_ij = inner->ptail_ij;
    return cutoff;
}

void PairWrapper::init_list(int id, NeighList *pairs)
{
    list = pairs;
    inner->init_list(id, pairs);
}

double PairWrapper::single(int i, int j, int first, int second, double squared_distance,
                           double coulomb, double lennard_jones, double &force_over_distance)
{
    return inner->single(i, j, first, second, squared_distance, coulomb, lennard_jones,
                         force_over_distance);
}

void PairWrapper::born_matrix(int i, int j, int first, int second, double squared_distance,
                              double coulomb, double lennard_jones, double &slope,
                              double &curvature)
{
    inner->born_matrix(i, j, first, second, squared_distance, coulomb, lennard_jones, slope,
                       curvature);
}

void PairWrapper::compute_inner_style(int eflag, int vflag)
{
    inner->compute(eflag, vflag);
    if (eflag_global) {
        eng_vdwl += inner->eng_vdwl;
        eng_coul += inner->eng_coul;
    }
    for (int k = 0; vflag & (VIRIAL_PAIR | VIRIAL_FDOTR) && k < 6; k++)
        virial[k] += inner->virial[k];
    const int count = atom->nlocal + (force->newton_pair ? atom->nghost : 0);
    for (int i = 0; eflag_atom && i < count; i++)
        eatom[i] += inner->eatom[i];
    for (int i = 0; vflag_atom && i < count; i++)
        for (int k = 0; k < 6; k++)
            vatom[i][k] += inner->vatom[i][k];
}

} // namespace leyden_lammps
