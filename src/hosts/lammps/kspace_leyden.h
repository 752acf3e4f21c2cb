// The kspace styles with the suffix /leyden.
#ifndef LEYDEN_LAMMPS_KSPACE_LEYDEN_H
#define LEYDEN_LAMMPS_KSPACE_LEYDEN_H

#include "messages.h"

#include "kspace.h"

#include <memory>

namespace leyden_lammps
{

class Takeover;

/// Holds the accuracy and the boundary, and ends the evaluation that the pair style began.
class KSpaceLeyden : public KSpace
{
  public:
    KSpaceLeyden(LAMMPS *lammps, const std::string &style);
    ~KSpaceLeyden() override;

    void settings(int count, char **words) override;
    void init() override;
    void setup() override
    {
    }
    void compute(int eflag, int vflag) override;
    /// leyden needs no sums of the charges.
    void qsum_qsq(int) override
    {
    }

    /// leyden's tolerance for the force error that LAMMPS's accuracy stands for.
    /// @param cutoff  leyden's, in angstroms
    double tolerance(double cutoff) const;

  private:
    void refuse_settings() const;

    const std::shared_ptr<Takeover> takeover;
    double random_force = 0; // the scale of LAMMPS's error estimates, times the root of a length
    double coulomb_cutoff = 0;
};

} // namespace leyden_lammps

#endif
