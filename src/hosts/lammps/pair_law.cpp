// Reads the short-range law of one of LAMMPS's pair styles, through its public functions.
#include "pair_law.h"

#include "atom.h"

#include <cmath>
#include <cstring>

namespace leyden_lammps
{
namespace
{

struct Entry {
    PairLaw::Coefficients coefficients{};
    double cutoff = 0;
};

// A style with a Coulomb term does not tell where Lennard-Jones ends, but its single pairs show it.
Entry read_lennard_jones(Pair &style, int first, int second)
{
    int rank = 0;
    const double reach = style.init_one(first, second);
    const double epsilon = static_cast<double **>(style.extract("epsilon", rank))[first][second];
    const double sigma = static_cast<double **>(style.extract("sigma", rank))[first][second];
    const auto acts_at = [&](double distance) {
        double force = 0;
        return style.single(0, 0, first, second, distance * distance, 0, 1, force) != 0 ||
               force != 0;
    };
    double inside = 1e-3 * reach, outside = reach;
    if (epsilon == 0 || sigma == 0 || reach == 0 || !acts_at(inside))
        return {};
    for (int halving = 0; halving < 60; halving++) {
        const double middle = (inside + outside) / 2;
        (acts_at(middle) ? inside : outside) = middle;
    }
    return {{epsilon, sigma}, outside};
}

template <typename Write> std::string bytes_of(Write write)
{
    char *buffer = nullptr;
    size_t size = 0;
    FILE *file = open_memstream(&buffer, &size);
    if (!file)
        throw std::bad_alloc();
    write(file);
    fclose(file);
    std::string bytes(buffer, size);
    free(buffer);
    return bytes;
}

// Only a restart record has all of these styles' coefficients with all digits. After the settings,
// it has a flag for each pair of types and, if that is set, the numbers of its pair_coeff.
bool read_exponentials(Pair &style, Law law, int types, TypeTable<Entry> &entries)
{
    const std::string record = bytes_of([&](FILE *file) { style.write_restart(file); });
    size_t at = bytes_of([&](FILE *file) { style.write_restart_settings(file); }).size();
    const size_t length = (law == Law::BORN ? 6 : 4) * sizeof(double);
    for (int first = 1; first <= types; first++) {
        for (int second = first; second <= types; second++) {
            at += sizeof(int);
            if (!style.setflag[first][second])
                continue;
            if (at + length > record.size())
                return false;
            double n[6];
            memcpy(n, &record[at], length);
            at += length;
            const Entry entry = law == Law::BORN ? Entry{{n[0], 1 / n[1], n[2], n[3], n[4]}, n[5]}
                                                 : Entry{{n[0], 1 / n[1], 0, n[2], 0}, n[3]};
            if (n[0] != 0 || entry.coefficients[3] != 0 || entry.coefficients[4] != 0)
                entries(first, second) = entry;
        }
    }
    return at == record.size();
}

} // namespace

WithoutCharges::WithoutCharges(LAMMPS *lmp)
    : place(lmp->atom->q), charges(place), zeros(lmp->atom->nlocal + lmp->atom->nghost + 1)
{
    place = zeros.data();
}

std::optional<PairLaw> read_law(LAMMPS *lmp, Pair &style, Law law, const TypeTable<char> &marked)
{
    const int types = lmp->atom->ntypes;
    const WithoutCharges hidden(lmp);
    TypeTable<Entry> entries(types);
    PairLaw found{law == Law::LENNARD_JONES, false, 0, TypeTable<PairLaw::Coefficients>(types)};
    if (!found.is_lennard_jones && !read_exponentials(style, law, types, entries))
        return std::nullopt;
    for (int first = 1; first <= types; first++) {
        for (int second = first; second <= types; second++) {
            if (!marked(first, second))
                continue;
            const Entry entry = found.is_lennard_jones ? read_lennard_jones(style, first, second)
                                                       : entries(first, second);
            if (entry.cutoff == 0)
                continue;
            if (found.is_lennard_jones && !(entry.coefficients[0] > 0 && entry.coefficients[1] > 0))
                return std::nullopt;
            if (found.cutoff > 0 && std::abs(entry.cutoff - found.cutoff) > 1e-12 * found.cutoff)
                return std::nullopt;
            found.cutoff = entry.cutoff;
            found.coefficients(first, second) = entry.coefficients;
        }
    }
    return found;
}

} // namespace leyden_lammps
