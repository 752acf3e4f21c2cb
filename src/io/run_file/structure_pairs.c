/* Holds a run file to the pairs of its structure that it leaves in force: to their styles and their
 * cutoffs, and to those that leyden could not read. */
#include "io/run_file/reader.h"

static bool has_electrostatics(const leyden_model *model)
{
    bool has_charge = model->num_electrodes > 0;
    for (int atom = 0; !has_charge && atom < model->num_atoms; atom++)
        has_charge = model->charges[atom] != 0;
    return has_charge;
}

static leyden_status check_style(const run_reader *reader, const structure_pair *pair,
                                 const tree_node *settings)
{
    const tree_node *place = run_key(reader->root, "structure");
    const int traits = pair->style ? pair->style->traits : 0;
    if (traits & HAS_OTHER_COULOMB && has_electrostatics(reader->model))
        return FAIL_AT(
            place, LEYDEN_ERROR_UNSUPPORTED,
            "pair style %s (%s:%lld) has another Coulomb law than leyden's Ewald sum: if "
            "that sum is what you want, name a coul/long style there, or give the pairs "
            "in the run file",
            pair->style->name, reader->structure_name, pair->line);
    const bool says_ending = run_key(settings, "cutoff") || run_key(settings, "shift") ||
                             run_key(settings, "tail") || run_key(settings, "switching_distance");
    if (traits & HAS_OWN_ENDING && !says_ending)
        return FAIL_AT(
            place, LEYDEN_ERROR_UNSUPPORTED,
            "pair style %s (%s:%lld) has %s, which leyden lacks: choose a cutoff, shift, "
            "tail or switching_distance in its place under %s, or write the whole law "
            "as an expression",
            pair->style->name, reader->structure_name, pair->line,
            traits & HAS_ONE_FOUR_COLUMNS ? "CHARMM's switching function"
                                          : "a long-range sum for dispersion",
            pair->preset ? "that preset in pair_expressions" : "lennard_jones");
    return LEYDEN_SUCCESS;
}

static bool is_same_cutoff(double first, double second)
{
    return fabs(first - second) <= 1e-5 * second;
}

static double cutoff_of(const run_reader *reader, const structure_pair *pair)
{
    return pair->cutoff > 0 ? pair->cutoff : reader->model->cutoff;
}

static leyden_status check_cutoff(const run_reader *reader, const structure_pair *pair,
                                  const structure_pair *first)
{
    const double unit = reader->units.length, own = cutoff_of(reader, pair);
    const char *remedy = pair->preset ? "a cutoff under that preset in pair_expressions"
                                      : "\"lennard_jones: {cutoff: ...}\"";
    if (!is_same_cutoff(own, cutoff_of(reader, first)))
        return FAIL_AT(run_key(reader->root, "structure"), LEYDEN_ERROR_UNSUPPORTED,
                       "the pair at %s:%lld has the cutoff %g and the one on line %lld has %g, but "
                       "a law has one for all pairs: choose it with %s, or write the law as an "
                       "expression with step()",
                       reader->structure_name, pair->line, own / unit, first->line,
                       cutoff_of(reader, first) / unit, remedy);
    if (own > reader->model->cutoff && !is_same_cutoff(own, reader->model->cutoff))
        return FAIL_AT(run_key(reader->root, "cutoff"), LEYDEN_ERROR_MODEL,
                       "the pair at %s:%lld has the cutoff %g, which is beyond this one: raise it, "
                       "or end the pairs sooner with %s",
                       reader->structure_name, pair->line, own / unit, remedy);
    return LEYDEN_SUCCESS;
}

static bool has_energy(const structure_pair *pair)
{
    if (!pair->preset)
        return pair->epsilon > 0 && pair->sigma > 0;
    /* The second and third constants only shape the exponential. */
    return pair->constants[0] != 0 || pair->constants[3] != 0 || pair->constants[4] != 0;
}

leyden_status run_take_structure_pairs(const run_reader *reader, const pair_preset *law,
                                       const tree_node *settings, const int *by_pair,
                                       double *cutoff)
{
    const structure_pair *first = NULL;
    const bool takes_cutoff = !run_key(settings, "cutoff");
    *cutoff = 0;
    for (int i = 0; i < reader->cell.num_pairs; i++) {
        const structure_pair *pair = &reader->cell.pairs[i];
        const int place = run_place_of_pair(reader, pair->types);
        if (pair->preset != law || place < 0 || by_pair[place] != 1 + i || !has_energy(pair))
            continue;
        if (!first || pair->style != first->style)
            TRY(check_style(reader, pair, settings));
        first = first ? first : pair;
        if (takes_cutoff)
            TRY(check_cutoff(reader, pair, first));
    }
    if (!first)
        return LEYDEN_SUCCESS;
    if (takes_cutoff && !is_same_cutoff(cutoff_of(reader, first), reader->model->cutoff))
        *cutoff = first->cutoff;
    return run_check_energy_unit(reader);
}

static bool is_replaced(const run_reader *reader, const unread_pair *pair)
{
    const int place = run_place_of_pair(reader, pair->types);
    return place < 0 || reader->own_laws[place] & OWN_EXPRESSION ||
           run_gives_lennard_jones(reader, pair->types) ||
           (pair->is_of_lennard_jones && run_turns_lennard_jones_off(reader));
}

leyden_status run_check_structure_pairs(const run_reader *reader)
{
    for (int i = 0; i < reader->cell.num_unread_pairs; i++) {
        const unread_pair *pair = &reader->cell.unread_pairs[i];
        if (!is_replaced(reader, pair))
            return FAIL(pair->status, "%s", pair->reason);
    }
    return LEYDEN_SUCCESS;
}
