// The short-range law of one of LAMMPS's pair styles, read from the live style.
#ifndef LEYDEN_LAMMPS_PAIR_LAW_H
#define LEYDEN_LAMMPS_PAIR_LAW_H

#include "messages.h"

#include "pair.h"

#include <array>
#include <optional>
#include <vector>

namespace leyden_lammps
{

enum class Law { NONE, LENNARD_JONES, BORN, BUCKINGHAM, OTHER };

/// A symmetric table over LAMMPS's atom types, which count from 1.
template <typename Value> class TypeTable
{
  public:
    explicit TypeTable(int types = 0) : size(types + 1), values(size * size)
    {
    }
    Value &operator()(int a, int b)
    {
        return values[place(a, b)];
    }
    const Value &operator()(int a, int b) const
    {
        return values[place(a, b)];
    }
    const std::vector<Value> &all() const
    {
        return values;
    }

  private:
    size_t place(int a, int b) const
    {
        return a < b ? a * size + b : b * size + a;
    }

    size_t size;
    std::vector<Value> values;
};

struct PairLaw {
    /// In LAMMPS's units: epsilon and sigma, or Born's A, 1/rho, sigma, C and D.
    using Coefficients = std::array<double, 5>;

    bool is_lennard_jones = true, is_shifted = false;
    double cutoff = 0; // 0 if no pair has an energy
    TypeTable<Coefficients> coefficients;
};

/// Reads an initialised style's law, for the pairs of types that are marked.
/// @return nothing if leyden cannot compute it, as when the pairs have several cutoffs
std::optional<PairLaw> read_law(LAMMPS *lmp, Pair &style, Law law, const TypeTable<char> &marked);

/// Hides the atoms' charges from LAMMPS's styles while it lives.
class WithoutCharges
{
  public:
    explicit WithoutCharges(LAMMPS *lmp);
    WithoutCharges(const WithoutCharges &) = delete;
    ~WithoutCharges()
    {
        place = charges;
    }

  private:
    double *&place, *charges;
    std::vector<double> zeros;
};

} // namespace leyden_lammps

#endif
