/* The runs of a scaling study, measured and projected, and what follows from their times. */
#include "cli/scaling/sweep.h"

#include "cli/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool agree(const sweep_run *a, const sweep_run *b, const char *what, const char *of_a,
                  const char *of_b)
{
    return strcmp(of_a, of_b) == 0 ||
           FAILURE("%s and %s are not of one sweep: the %s is %s in one and %s in the other",
                   a->file, b->file, what, of_a, of_b);
}

static bool are_comparable(const sweep_run *a, const sweep_run *b)
{
    char cutoffs[2][WORD_SIZE];
    snprintf(cutoffs[0], WORD_SIZE, "%g nm", a->cutoff);
    snprintf(cutoffs[1], WORD_SIZE, "%g nm", b->cutoff);
    return agree(a, b, "system", a->system, b->system) &&
           agree(a, b, "backend", a->backend, b->backend) &&
           agree(a, b, "precision", a->precision, b->precision) &&
           agree(a, b, "cutoff", cutoffs[0], cutoffs[1]);
}

/* Links have names and measured runs do not, so those come first. */
static int compare_places(const sweep_run *a, const sweep_run *b)
{
    const int by_link = strcmp(a->link.name, b->link.name);
    return by_link != 0 ? by_link : a->workers - b->workers;
}

/* Does not depend on the order of the files. */
static int compare_runs(const void *first, const void *second)
{
    const sweep_run *a = first, *b = second;
    if (compare_places(a, b) != 0)
        return compare_places(a, b);
    if (a->atoms != b->atoms)
        return a->atoms < b->atoms ? -1 : 1;
    return a->is_byproduct != b->is_byproduct ? a->is_byproduct - b->is_byproduct
                                              : strcmp(a->file, b->file);
}

static bool has_load_of(const sweep_run *base, const sweep_run *run)
{
    return (int64_t)run->atoms * base->workers == (int64_t)base->atoms * run->workers;
}

/* A file of projections needs only one run that fits. */
static bool file_fits_weak_sweep(const scaling_sweep *sweep, const sweep_run *run)
{
    const sweep_run *base = sweep->runs;
    for (const sweep_run *other = base; other < base + sweep->num_runs; other++)
        if (other->file == run->file && has_load_of(base, other))
            return true;
    const sweep_run *larger = base;
    while (larger->atoms == base->atoms)
        larger++;
    return FAILURE("the sweep is not strong, as %s has %d atoms and %s has %d, and not weak, as %s "
                   "has %g atoms for each worker and %s has %g",
                   base->file, base->atoms, larger->file, larger->atoms, base->file,
                   (double)base->atoms / base->workers, run->file,
                   (double)run->atoms / run->workers);
}

static void remove_run(scaling_sweep *sweep, int index)
{
    sweep_run *run = &sweep->runs[index];
    free(run->stages.ms);
    memmove(run, run + 1, (size_t)(--sweep->num_runs - index) * sizeof *run);
}

static bool narrow_weak_sweep(scaling_sweep *sweep)
{
    for (int i = 0; i < sweep->num_runs; i++)
        if (!file_fits_weak_sweep(sweep, &sweep->runs[i]))
            return false;
    for (int i = sweep->num_runs - 1; i > 0; i--)
        if (!has_load_of(sweep->runs, &sweep->runs[i])) {
            remove_run(sweep, i);
            sweep->num_left_out++;
        }
    return true;
}

static bool remove_duplicates(scaling_sweep *sweep)
{
    for (int i = sweep->num_runs - 1; i > 0; i--) {
        const sweep_run *run = &sweep->runs[i], *before = run - 1;
        if (compare_places(before, run) != 0)
            continue;
        if (!run->is_byproduct)
            return FAILURE("%s and %s both %s %d worker%s: give one of them", before->file,
                           run->file, is_projected(run) ? "project" : "measure", run->workers,
                           run->workers == 1 ? "" : "s");
        remove_run(sweep, i);
    }
    return true;
}

/* A weak sweep's speed-up is that of the atoms done in a second. */
static void compare_with_base(const sweep_run *base, sweep_run *run)
{
    run->speed_up = base->ms / run->ms * run->atoms / base->atoms;
    run->efficiency = run->speed_up * base->workers / run->workers;
    run->deviation = NAN;
    for (const sweep_run *other = base; is_projected(run) && !is_projected(other); other++)
        if (other->workers == run->workers)
            run->deviation = run->ms / other->ms - 1;
}

bool complete_sweep(scaling_sweep *sweep)
{
    if (sweep->num_runs == 0)
        return FAILURE("the sweep has no runs");
    qsort(sweep->runs, (size_t)sweep->num_runs, sizeof *sweep->runs, compare_runs);
    const sweep_run *base = sweep->runs;
    for (const sweep_run *run = base; run < base + sweep->num_runs; run++) {
        if (!are_comparable(base, run))
            return false;
        sweep->is_weak |= run->atoms != base->atoms;
    }
    if ((sweep->is_weak && !narrow_weak_sweep(sweep)) || !remove_duplicates(sweep))
        return false;
    for (int i = 0; i < sweep->num_runs; i++)
        compare_with_base(base, &sweep->runs[i]);
    return true;
}

void sweep_free(scaling_sweep *sweep)
{
    for (int i = 0; i < sweep->num_runs; i++)
        free(sweep->runs[i].stages.ms);
    free(sweep->runs);
    *sweep = (scaling_sweep){0};
}

bool starts_series(const scaling_sweep *sweep, const sweep_run *run)
{
    return run == sweep->runs || strcmp(run->link.name, run[-1].link.name) != 0;
}

bool repeats_stages(const scaling_sweep *sweep, const sweep_run *run)
{
    for (const sweep_run *other = sweep->runs; other < run; other++)
        if (is_projected(other) && other->file == run->file && other->workers == run->workers)
            return true;
    return false;
}
