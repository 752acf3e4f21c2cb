/* Tells an element by its mass or its symbol. */
#include "io/elements.h"

#include "io/text/spelling.h"

#include <math.h>
#include <string.h>

/* By atomic number. Those without a stable weight are told by no mass. */
static const struct {
    const char *symbol;
    double mass;
} elements[] = {
    {"H", 1.008},   {"He", 4.0026}, {"Li", 6.94},   {"Be", 9.0122}, {"B", 10.81},   {"C", 12.011},
    {"N", 14.007},  {"O", 15.999},  {"F", 18.998},  {"Ne", 20.180}, {"Na", 22.990}, {"Mg", 24.305},
    {"Al", 26.982}, {"Si", 28.085}, {"P", 30.974},  {"S", 32.06},   {"Cl", 35.45},  {"Ar", 39.948},
    {"K", 39.098},  {"Ca", 40.078}, {"Sc", 44.956}, {"Ti", 47.867}, {"V", 50.942},  {"Cr", 51.996},
    {"Mn", 54.938}, {"Fe", 55.845}, {"Co", 58.933}, {"Ni", 58.693}, {"Cu", 63.546}, {"Zn", 65.38},
    {"Ga", 69.723}, {"Ge", 72.63},  {"As", 74.922}, {"Se", 78.97},  {"Br", 79.904}, {"Kr", 83.798},
    {"Rb", 85.468}, {"Sr", 87.62},  {"Y", 88.906},  {"Zr", 91.224}, {"Nb", 92.906}, {"Mo", 95.95},
    {"Tc", NAN},    {"Ru", 101.07}, {"Rh", 102.91}, {"Pd", 106.42}, {"Ag", 107.87}, {"Cd", 112.41},
    {"In", 114.82}, {"Sn", 118.71}, {"Sb", 121.76}, {"Te", 127.60}, {"I", 126.90},  {"Xe", 131.29},
    {"Cs", 132.91}, {"Ba", 137.33}, {"La", 138.91}, {"Ce", 140.12}, {"Pr", 140.91}, {"Nd", 144.24},
    {"Pm", NAN},    {"Sm", 150.36}, {"Eu", 151.96}, {"Gd", 157.25}, {"Tb", 158.93}, {"Dy", 162.50},
    {"Ho", 164.93}, {"Er", 167.26}, {"Tm", 168.93}, {"Yb", 173.05}, {"Lu", 174.97}, {"Hf", 178.49},
    {"Ta", 180.95}, {"W", 183.84},  {"Re", 186.21}, {"Os", 190.23}, {"Ir", 192.22}, {"Pt", 195.08},
    {"Au", 196.97}, {"Hg", 200.59}, {"Tl", 204.38}, {"Pb", 207.2},  {"Bi", 208.98}, {"Po", NAN},
    {"At", NAN},    {"Rn", NAN},    {"Fr", NAN},    {"Ra", NAN},    {"Ac", NAN},    {"Th", 232.04},
    {"Pa", NAN},    {"U", 238.03}};

const char *element_of_mass(double mass)
{
    /* Forgives rounding and older tables, but does not take a united CH2, 14.027, for nitrogen. */
    const double tolerance = 0.012 + 1e-4 * mass;
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++)
        if (fabs(mass - elements[i].mass) <= tolerance)
            return elements[i].symbol;
    return NULL;
}

const char *element_of_name(const char *name)
{
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++)
        if (same_keyword(name, elements[i].symbol))
            return elements[i].symbol;
    return NULL;
}

int atomic_number(const char *symbol)
{
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++)
        if (strcmp(symbol, elements[i].symbol) == 0)
            return (int)i + 1;
    return 0;
}
