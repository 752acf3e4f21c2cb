// A pair style that owns one of LAMMPS's, and leaves the commands, the files and single pairs to
// it.
#ifndef LEYDEN_LAMMPS_PAIR_WRAPPER_H
#define LEYDEN_LAMMPS_PAIR_WRAPPER_H

#include "messages.h"

#include "pair.h"

#include <memory>

namespace leyden_lammps
{

/// Takes back the latest request for a neighbour list, before LAMMPS has made the lists.
void withdraw_last_request(Neighbor &lists);

class PairWrapper : public Pair
{
  public:
    PairWrapper(LAMMPS *lammps, Pair *own);

    void settings(int count, char **words) override;
    void coeff(int count, char **words) override;
    void modify_params(int count, char **words) override;
    double init_one(int first, int second) override;
    void init_list(int id, NeighList *pairs) override;
    void read_restart(FILE *file) override;
    void read_restart_settings(FILE *file) override;
    void write_restart(FILE *file) override
    {
        inner->write_restart(file);
    }
    void write_restart_settings(FILE *file) override
    {
        inner->write_restart_settings(file);
    }
    void write_data(FILE *file) override
    {
        inner->write_data(file);
    }
    void write_data_all(FILE *file) override
    {
        inner->write_data_all(file);
    }
    void *extract(const char *name, int &rank) override
    {
        return inner->extract(name, rank);
    }
    double single(int i, int j, int first, int second, double squared_distance, double coulomb,
                  double lennard_jones, double &force_over_distance) override;
    void born_matrix(int i, int j, int first, int second, double squared_distance, double coulomb,
                     double lennard_jones, double &slope, double &curvature) override;

  protected:
    /// Initialises the inner style, and withdraws its request for a neighbour list.
    /// @return whether it made one
    bool init_inner();
    /// Computes the inner style on this one's list, and adds its tallies to this one's.
    void compute_inner_style(int eflag, int vflag);

    std::unique_ptr<Pair> inner;

  private:
    void mirror();
};

} // namespace leyden_lammps

#endif
