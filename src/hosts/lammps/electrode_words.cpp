// Reads the words of fix electrode/conp, conq and thermo.
#include "electrode_words.h"

#include "marsaglia.h"
#include "needs.h"

#include "atom.h"
#include "group.h"
#include "input.h"
#include "variable.h"

namespace leyden_lammps
{
namespace
{

class Reader
{
  public:
    Reader(LAMMPS *lammps, int count, char **words)
        : lmp(lammps), style(words[2]), next(words + 3), last(words + count)
    {
    }
    bool has_more() const
    {
        return next < last;
    }
    std::string word()
    {
        if (!has_more())
            stop(lmp, "fix %s lacks a value after \"%s\"", style, last[-1]);
        return *next++;
    }
    double number()
    {
        return utils::numeric(FLERR, word(), false, lmp);
    }
    bool is_on()
    {
        return utils::logical(FLERR, word(), false, lmp);
    }
    Setting setting()
    {
        const std::string text = word();
        return is_among(text, {"v_*"}) ? Setting{0, text.substr(2)}
                                       : Setting{utils::numeric(FLERR, text, false, lmp), ""};
    }

    LAMMPS *const lmp;
    const char *const style;

  private:
    char **next, **const last;
};

int find_group(const Reader &reader, const std::string &name)
{
    const int group = reader.lmp->group->find(name);
    if (group < 0 || reader.lmp->group->dynamic[group])
        stop(reader.lmp, "fix %s needs a static group \"%s\"", reader.style, name.c_str());
    return group;
}

int find_eta_vector(const Reader &reader, const std::string &name)
{
    int is_double = 0, columns = 0;
    const int index = is_among(name, {"d_*"})
                          ? reader.lmp->atom->find_custom(name.c_str() + 2, is_double, columns)
                          : -1;
    if (index < 0 || !is_double || columns != 0)
        stop(reader.lmp, "eta takes a vector d_name of fix property/atom, not \"%s\"",
             name.c_str());
    return index;
}

void read_algorithm(Reader &reader, ElectrodeWords &given)
{
    const std::string name = reader.word();
    if (!is_among(name, {"mat_inv", "mat_cg", "cg"}))
        stop(reader.lmp, "algo takes mat_inv, mat_cg or cg, not \"%s\"", name.c_str());
    given.has_inverse = name == "mat_inv";
    given.has_matrix = name != "cg";
    if (!given.has_inverse)
        reader.number(); // leyden solves as accurately as kspace_style asks
}

void read_keyword(Reader &reader, ElectrodeWords &given)
{
    const std::string keyword = reader.word();
    if (keyword == "couple") {
        given.groups.push_back(find_group(reader, reader.word()));
        given.settings.push_back(reader.setting());
    } else if (keyword == "algo") {
        read_algorithm(reader, given);
    } else if (is_among(keyword, {"symm*"})) {
        given.is_symmetric = reader.is_on();
    } else if (keyword == "ffield") {
        given.has_field = reader.is_on();
    } else if (keyword == "etypes") {
        reader.is_on(); // only speeds up LAMMPS's lists
    } else if (keyword == "eta") {
        given.eta_vector = find_eta_vector(reader, reader.word());
    } else if (keyword == "qtotal" && given.control != ElectrodeWords::CHARGES) {
        given.total = reader.setting();
    } else if (keyword == "temp" && given.control == ElectrodeWords::THERMOPOTENTIOSTAT) {
        given.temperature = reader.number();
        given.time_constant = reader.number();
        given.seed = utils::inumeric(FLERR, reader.word(), false, reader.lmp);
    } else if (is_among(keyword, {"read_mat", "read_inv", "write_mat", "write_inv", "write_vec"})) {
        warn(reader.lmp,
             "%s is ignored, and %s is neither read nor written: leyden builds its own matrix, "
             "which matrix_file in leyden_options can keep",
             keyword.c_str(), reader.word().c_str());
    } else {
        stop(reader.lmp, "fix %s has no keyword \"%s\"", reader.style, keyword.c_str());
    }
}

const char *find_contradiction(const ElectrodeWords &given)
{
    if (given.eta_vector < 0 && !(given.eta > 0))
        return "needs a positive eta, or the keyword eta";
    if (given.total && given.is_symmetric)
        return "cannot have both qtotal and symm on";
    if (given.has_field && (given.groups.size() != 2 || !given.is_symmetric))
        return "needs two electrodes and symm on for ffield";
    if (given.control == ElectrodeWords::CHARGES && given.is_symmetric && given.groups.size() == 1)
        return "needs several electrodes for symm on";
    if (given.control != ElectrodeWords::THERMOPOTENTIOSTAT)
        return nullptr;
    if (given.groups.size() != 2)
        return "needs two electrodes";
    if (given.total && (given.total->number != 0 || !given.total->variable.empty()))
        return "can have no qtotal but 0";
    if (!(given.time_constant > 0 && given.temperature >= 0) || given.seed < 1 ||
        given.seed > Marsaglia::LARGEST_SEED)
        return "needs temp with a temperature, a positive time constant and a seed from 1 to 9e8";
    return nullptr;
}

} // namespace

double read_variable(const instance &lammps, const std::string &name)
{
    Variable &variables = *lammps.lmp->input->variable;
    const int index = variables.find(name.c_str());
    if (index < 0)
        stop(lammps.lmp, "there is no variable \"%s\"", name.c_str());
    if (!variables.equalstyle(index))
        stop(lammps.lmp, "the variable \"%s\" is not equal-style", name.c_str());
    // Ranks must agree on whether it has changed, and a variable such as cpu differs among them.
    double value = variables.compute_equal(index);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(&value, 1, MPI_DOUBLE, 0, lammps.lmp->world, &request);
    wait_for(lammps, &request);
    return value;
}

ElectrodeWords::ElectrodeWords(LAMMPS *lmp, int count, char **words)
    : control(is_among(words[2], {"electrode/conp*"})   ? POTENTIALS
              : is_among(words[2], {"electrode/conq*"}) ? CHARGES
                                                        : THERMOPOTENTIOSTAT)
{
    Reader reader(lmp, count, words);
    groups.push_back(find_group(reader, words[1]));
    settings.push_back(reader.setting());
    if (const std::string word = reader.word(); word != "NULL")
        eta = utils::numeric(FLERR, word, false, lmp);
    while (reader.has_more())
        read_keyword(reader, *this);
    if (const char *contradiction = find_contradiction(*this))
        stop(lmp, "fix %s %s", reader.style, contradiction);
}

} // namespace leyden_lammps
