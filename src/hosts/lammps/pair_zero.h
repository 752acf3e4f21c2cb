// pair_style zero, which here remembers the coefficients that it ignores.
#ifndef LEYDEN_LAMMPS_PAIR_ZERO_H
#define LEYDEN_LAMMPS_PAIR_ZERO_H

#include "pair_wrapper.h"

#include <map>
#include <vector>

namespace leyden_lammps
{

/// It is LAMMPS's own in all else. A run file is held to the coefficients.
class PairZero : public PairWrapper
{
  public:
    using PairWrapper::PairWrapper;
    /// Puts this class in the place of LAMMPS's.
    static void install(LAMMPS *lmp);

    void settings(int count, char **words) override;
    void coeff(int count, char **words) override;
    void init_style() override;
    void compute(int eflag, int vflag) override;

    struct Coefficients {
        std::vector<std::string> words;
        bool is_from_data_file;
    };
    std::map<std::pair<int, int>, Coefficients> ignored; // by pair of types

  private:
    bool has_full_list = false;
};

} // namespace leyden_lammps

#endif
