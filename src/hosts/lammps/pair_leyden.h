// The pair styles with the suffix /leyden.
#ifndef LEYDEN_LAMMPS_PAIR_LEYDEN_H
#define LEYDEN_LAMMPS_PAIR_LEYDEN_H

#include "pair_law.h"
#include "pair_wrapper.h"

namespace leyden_lammps
{

class Takeover;

/// Gives leyden the Coulomb term if the kspace style is leyden's, and the short-range law if leyden
/// can compute it. LAMMPS's own style computes whatever is left.
class PairLeyden : public PairWrapper
{
  public:
    PairLeyden(LAMMPS *lammps, const char *style, Law short_range);
    ~PairLeyden() override;

    void init_style() override;
    double init_one(int first, int second) override;
    void compute(int eflag, int vflag) override;
    void *extract(const char *key, int &rank) override;
    void add_tally_callback(Compute *tally) override;

    bool takes_part() const
    {
        return gives_coulomb || gives_law;
    }
    /// Whether LAMMPS keeps ghost atoms as far as the style's own cutoff.
    bool keeps_ghosts() const;
    PairLaw law();
    /// A number that the inner style tells: "cut_coul".
    template <typename Value> Value setting(const char *key)
    {
        int rank = 0;
        return *static_cast<Value *>(inner->extract(key, rank));
    }

    const std::string name;
    bool gives_coulomb = false, gives_law = false;
    TypeTable<char> covered; // the pairs of types that a hybrid has left to this style
    /// special_bonds, which a hybrid may set for each of its parts.
    std::array<double, 4> coulomb_weights{}, law_weights{};

  private:
    const char *obstacle_to_law();

    const Law kind;
    const std::shared_ptr<Takeover> takeover;
    bool lammps_computes = true;
    double reach = 0;
    std::string explained; // the latest obstacle that the log has named
};

} // namespace leyden_lammps

#endif
