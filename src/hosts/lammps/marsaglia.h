// Normal numbers from the generator of Marsaglia, Zaman and Tsang (Stat. Prob. Lett. 9, 35), seeded
// as by James (Comput. Phys. Commun. 60, 329). A seed gives the noise that it gives in ELECTRODE.
#ifndef LEYDEN_LAMMPS_MARSAGLIA_H
#define LEYDEN_LAMMPS_MARSAGLIA_H

#include <array>
#include <cmath>
#include <optional>
#include <utility>

namespace leyden_lammps
{

class Marsaglia
{
  public:
    static constexpr int LARGEST_SEED = 900000000;

    explicit Marsaglia(int seed)
    {
        const int high = (seed - 1) / 30082, low = (seed - 1) % 30082;
        std::array<int, 3> product = {high / 177 % 177 + 2, high % 177 + 2, low / 169 % 178 + 1};
        int congruential = low % 169;
        for (int &lag : lags) {
            for (int bit = 0; bit < BITS; bit++) {
                product = {product[1], product[2],
                           product[0] * product[1] % 179 * product[2] % 179};
                congruential = (53 * congruential + 1) % 169;
                lag = 2 * lag + (congruential * product[2] % 64 >= 32);
            }
        }
        uniform();
    }

    /// By the polar method, which gives two at a time.
    double normal()
    {
        if (spare)
            return *std::exchange(spare, std::nullopt);
        for (;;) {
            const double x = 2 * uniform() - 1, y = 2 * uniform() - 1, square = x * x + y * y;
            if (square > 0 && square < 1) {
                const double factor = std::sqrt(-2 * std::log(square) / square);
                spare = x * factor;
                return y * factor;
            }
        }
    }

  private:
    static constexpr int BITS = 24, ONE = 1 << BITS, LONG_LAG = 97, SHORT_LAG = 33;

    double uniform()
    {
        int &lag = lags[place];
        lag = (lag - lags[(place + SHORT_LAG) % LONG_LAG] + ONE) % ONE;
        place = (place + LONG_LAG - 1) % LONG_LAG;
        carry = (carry - 7654321 + ONE - 3) % (ONE - 3);
        return static_cast<double>((lag - carry + ONE) % ONE) / ONE;
    }

    std::array<int, LONG_LAG> lags{};
    int place = LONG_LAG - 1, carry = 362436;
    std::optional<double> spare;
};

} // namespace leyden_lammps

#endif
