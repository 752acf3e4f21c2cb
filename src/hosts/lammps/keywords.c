/* The words of the `leyden` command. */
#include "keywords.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* More than there are keywords. */
enum { MAX_KINDS = 64 };

typedef struct parser {
    const instance *lammps;
    keywords *given;
    int next;
    const char *keyword;
    int num_seen;
    const char *seen[MAX_KINDS];
} parser;

static const char *next_word(parser *at)
{
    if (at->next == at->given->num_words)
        stop(at->lammps, "the keyword %s lacks a value", at->keyword);
    return at->given->words[at->next++];
}

static double to_number(const parser *at, const char *word, const char *wanted)
{
    char *end = NULL;
    const double value = strtod(word, &end);
    if (end == word || *end || !isfinite(value))
        stop(at->lammps, "%s takes %s, not \"%s\"", at->keyword, wanted, word);
    return value;
}

static double next_positive(parser *at)
{
    const char *word = next_word(at);
    const double value = to_number(at, word, "a positive number");
    if (value <= 0)
        stop(at->lammps, "%s takes a positive number, not \"%s\"", at->keyword, word);
    return value;
}

static int next_count(parser *at)
{
    const char *word = next_word(at), *wanted = "a whole number from 1";
    const double value = to_number(at, word, wanted);
    if (value < 1 || value > INT_MAX || value != floor(value))
        stop(at->lammps, "%s takes %s, not \"%s\"", at->keyword, wanted, word);
    return (int)value;
}

/* The index of the next word in a list such as "no|yes". */
static int next_choice(parser *at, const char *choices)
{
    const char *word = next_word(at), *choice = choices;
    for (int index = 0; *choice; index++) {
        const size_t length = strcspn(choice, "|");
        if (length == strlen(word) && strncmp(choice, word, length) == 0)
            return index;
        choice += length + (choice[length] == '|');
    }
    stop(at->lammps, "%s takes %s, not \"%s\"", at->keyword, choices, word);
}

/* Numbers from 0, with commas between them. */
static void next_gpus(parser *at)
{
    const char *word = next_word(at);
    keywords *given = at->given;
    for (const char *text = word;; text++) {
        char *end = NULL;
        const long long gpu = strtoll(text, &end, 10);
        if (*text < '0' || *text > '9' || gpu > INT_MAX || (*end && *end != ',') ||
            given->num_gpus == MAX_GPUS)
            stop(at->lammps, "gpu takes up to %d numbers from 0, like 0 or 2,3, not \"%s\"",
                 MAX_GPUS, word);
        given->gpus[given->num_gpus++] = (int)gpu;
        if (!*end)
            return;
        text = end;
    }
}

static bool is_variable(const char *word)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    return strncmp(word, "v_", 2) == 0 && word[2] && !word[strspn(word, letters)];
}

static control next_control(parser *at, control_kind kind)
{
    control parsed = {.kind = kind, .keyword = at->keyword, .name = next_word(at), .value = NAN};
    const char *word = next_word(at);
    if (is_variable(word))
        parsed.variable = word + 2;
    else
        parsed.value =
            to_number(at, word,
                      kind == CONTROL_PARAMETER ? "a name, and a number or v_name"
                                                : "an electrode's name, and a number or v_name");
    return parsed;
}

static bool is(const parser *at, const char *keyword)
{
    return strcmp(at->keyword, keyword) == 0;
}

/* Returns the index of the keyword among the library's options, or stops. */
static int find_option(const parser *at)
{
    char known[1024] = "potential, charge, parameter, electrode_forces, energy, allow_pair, "
                       "checkpoint, restart, record, tolerance, service";
    const char *keyword = NULL;
    for (int i = 0; (keyword = leyden_option_text(i, LEYDEN_OPTION_KEYWORD)); i++) {
        if (is(at, keyword))
            return i;
        (void)snprintf(known + strlen(known), sizeof known - strlen(known), ", %s", keyword);
    }
    stop(at->lammps, "unknown keyword \"%s\"; there are %s", at->keyword, known);
}

/* A script gives lengths in angstroms and potentials in volts. */
static void read_option(parser *at)
{
    keywords *given = at->given;
    const int option = find_option(at);
    const char *unit = leyden_option_text(option, LEYDEN_OPTION_UNIT);
    const double factor = strcmp(unit, "nm") == 0         ? ANGSTROM
                          : strcmp(unit, "kJ/mol/e") == 0 ? LEYDEN_VOLT
                                                          : 0;
    const char *word = next_word(at);
    char converted[32];
    if (factor != 0)
        (void)snprintf(converted, sizeof converted, "%.17g",
                       to_number(at, word, "a number") * factor);
    if (leyden_options_set(given->options, at->keyword, factor != 0 ? converted : word) !=
        LEYDEN_SUCCESS)
        stop(at->lammps, "%s takes %s, not \"%s\"", at->keyword,
             leyden_option_text(option, LEYDEN_OPTION_VALUES), word);
    if (is(at, "matrix_file"))
        given->matrix_file = given->words[at->next - 1];
    if (is(at, "timeout"))
        check(at->lammps, leyden_options_get(given->options, "timeout", &given->timeout));
}

static void read_keyword(parser *at)
{
    keywords *given = at->given;
    if (is(at, "tolerance")) {
        given->tolerance = next_positive(at);
    } else if (is(at, "potential")) {
        given->controls[given->num_controls++] = next_control(at, CONTROL_POTENTIAL);
    } else if (is(at, "charge")) {
        given->controls[given->num_controls++] = next_control(at, CONTROL_CHARGE);
    } else if (is(at, "parameter")) {
        given->controls[given->num_controls++] = next_control(at, CONTROL_PARAMETER);
    } else if (is(at, "electrode_forces")) {
        given->has_electrode_forces = next_choice(at, "no|yes");
    } else if (is(at, "energy")) {
        given->always_has_energy = next_choice(at, "auto|always");
    } else if (is(at, "allow_pair")) {
        given->allowed_pairs[given->num_allowed_pairs++] = next_word(at);
    } else if (is(at, "checkpoint")) {
        given->checkpoint_interval = next_count(at);
        given->checkpoint = next_word(at);
    } else if (is(at, "record")) {
        given->record_interval = next_count(at);
        given->record = next_word(at);
    } else if (is(at, "restart")) {
        given->restart = next_word(at);
    } else if (is(at, "gpu")) {
        next_gpus(at);
    } else if (is(at, "service")) {
        given->seeks_service = next_choice(at, "no|auto");
    } else {
        read_option(at);
    }
}

/* Those that come with a name may be repeated, for other names. */
static void refuse_repetition(parser *at)
{
    if (is(at, "potential") || is(at, "charge") || is(at, "parameter") || is(at, "allow_pair"))
        return;
    for (int i = 0; i < at->num_seen; i++)
        if (is(at, at->seen[i]))
            stop(at->lammps, "the keyword %s is given twice: give it once", at->keyword);
    at->seen[at->num_seen++] = at->keyword;
}

void keywords_read(const instance *lammps, int count, char *const *words, keywords *given)
{
    *given = (keywords){.num_words = count,
                        .words = (char **)allocate(count, sizeof(char *)),
                        .has_electrode_forces = true,
                        .seeks_service = true,
                        .timeout = 60,
                        .controls = allocate(count, sizeof(control)),
                        .allowed_pairs = (const char **)allocate(count, sizeof(char *))};
    for (int i = 0; i < count; i++) {
        const size_t size = strlen(words[i]) + 1;
        given->words[i] = memcpy(allocate(size, 1), words[i], size);
    }
    check(lammps, leyden_options_create(&given->options));
    check(lammps, leyden_options_set_workers(given->options, LEYDEN_ONE_PER_GPU));
    for (parser at = {.lammps = lammps, .given = given, .next = 1}; at.next < count;) {
        at.keyword = next_word(&at);
        refuse_repetition(&at);
        read_keyword(&at);
    }
}

void keywords_free(keywords *given)
{
    free((void *)given->allowed_pairs);
    free(given->controls);
    leyden_options_destroy(given->options);
    for (int i = 0; i < given->num_words; i++)
        free(given->words[i]);
    free((void *)given->words);
}
