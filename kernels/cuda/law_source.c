/* Writes a program as the evaluate() of a short_range_law. Only numbers of the program's, and names
 * from this file, go into the text. */
#include "cuda/law_compiler.h"

#define LEYDEN_DOUBLE_PAIRS 1
#include "physics/operations.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A program that weighs more is a call, for it would be inlined eight times in each kernel. */
enum { HEAVIEST_INLINED = 400 };

/* Roughly in instructions. */
static int weigh_program(const program *code, bool use_double)
{
    int weight = 0;
    for (int i = 0; i < code->count; i++) {
        const operation op = code->instructions[i].op;
        const bool is_function = (op > OP_EXP && op <= OP_ERFC) || op == OP_POWER || op == OP_ATAN2;
        const bool is_slow = (op >= OP_RECIPROCAL && op <= OP_EXP) || op == OP_DIVIDE;
        weight += is_function ? 50 << use_double
                  : is_slow   ? 8 << 2 * use_double
                              : count_operands(op) > 0;
    }
    return weight;
}

const char *const law_kernel_names[2][2] = {{"electrolyte_forces", "electrolyte_energies"},
                                            {"electrode_forces", "electrode_energies"}};

/* By its bits, which no locale changes and which serve infinities and NaN too. */
static void write_number(FILE *text, double value, bool use_double)
{
    const float single = (float)value;
    uint64_t bits = 0;
    uint32_t short_bits = 0;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&short_bits, &single, sizeof short_bits);
    if (use_double)
        (void)fprintf(text, "__longlong_as_double(0x%" PRIx64 "ULL)", bits);
    else
        (void)fprintf(text, "__uint_as_float(0x%" PRIx32 "U)", short_bits);
}

static void write_instruction(FILE *text, const instruction *step, bool use_double)
{
#define NAME(name) [OP_##name] = #name,
    static const char *const names[NUM_OPERATIONS] = {[OP_UNIFORM] = "inputs.uniforms.of",
                                                      [OP_FIRST] = "first",
                                                      [OP_SECOND] = "second",
                                                      [OP_GEOMETRY] = "geometry.of",
                                                      ARITHMETIC_OPERATIONS(NAME)};
#undef NAME
    const int *operands = step->operands, count = count_operands(step->op);
    if (step->op == OP_OUTPUT) {
        (void)fprintf(text, "        outputs[%d] = v%d;\n", step->index, operands[0]);
        return;
    }
    (void)fprintf(text, "        v%d = ", step->target);
    if (step->op == OP_CONSTANT)
        write_number(text, step->value, use_double);
    else if (step->op == OP_TABLE)
        (void)fprintf(text, "look_up(inputs.table + %d, %d, v%d)", step->index, (int)step->value,
                      operands[0]);
    else if (count == 0)
        (void)fprintf(text, "%s[%d]", names[step->op], step->index);
    else
        (void)fprintf(text, "operate(OP_%s, v%d, v%d, v%d)", names[step->op], operands[0],
                      operands[count > 1], operands[count - 1]);
    (void)fputs(";\n", text);
}

static void write_law(FILE *text, const atom_arrays *atoms, const pair_law *law, bool use_double)
{
    const expression_law *expressions = law->expressions;
    const program *code = &expressions->on_cpu;
    const char *form = !expressions->has_lennard_jones ? "WITHOUT_LENNARD_JONES"
                       : law->table                    ? "TABULATED"
                       : law->lennard_jones_is_shaped  ? "SHAPED"
                                                       : "PLAIN";
    (void)fprintf(text,
                  "struct law : short_range_law<%s, true, %d, %d> {\n"
                  "    __device__ %s static void evaluate(const expression_inputs &inputs,\n"
                  "        const real *first, const real *second, const pair_geometry &geometry,\n"
                  "        real *outputs)\n    {\n",
                  form, atoms->num_atom_values, expressions->has_vectors,
                  weigh_program(code, use_double) > HEAVIEST_INLINED ? "__noinline__"
                                                                     : "__forceinline__");
    int last_register = -1;
    for (int i = 0; i < code->count; i++)
        while (last_register < code->instructions[i].target)
            (void)fprintf(text, "        real v%d;\n", ++last_register);
    for (int i = 0; i < code->count; i++)
        write_instruction(text, &code->instructions[i], use_double);
    (void)fputs("    }\n};\n", text);
}

char *write_law_source(int architecture, const atom_arrays *atoms, const pair_law *law,
                       bool use_double)
{
    char *source = NULL, compiler[DESCRIPTION_SIZE];
    size_t size = 0;
    FILE *text = open_memstream(&source, &size);
    if (!text)
        return NULL;
    describe_law_compiler(architecture, compiler);
    (void)fprintf(text,
                  "// %s\n// headers %s\n#define LEYDEN_DOUBLE_PAIRS %d\n"
                  "#include \"cuda/tile_kernel.cuh\"\nnamespace PRECISION_NAMESPACE {\n",
                  compiler, embedded_headers_digest, use_double);
    write_law(text, atoms, law, use_double);
    for (int set = ELECTROLYTE_ATOMS; set <= (atoms->num_electrodes > 0); set++)
        for (int energy = 0; energy <= 1; energy++)
            (void)fprintf(text,
                          "extern \"C\" __global__ void __launch_bounds__(WARP, "
                          "RESIDENT_BLOCKS<law, %d>)\n"
                          "%s(const __grid_constant__ tile_work work,\n"
                          "    const __grid_constant__ expression_inputs inputs)\n"
                          "{\n    add_unit_forces<law, %d, %d, %d>(work, &inputs);\n}\n",
                          energy, law_kernel_names[set][energy], law->num_terms, energy, set);
    (void)fputs("}\n", text);
    const bool has_failed = ferror(text) != 0;
    if (fclose(text) == 0 && !has_failed)
        return source;
    free(source);
    return NULL;
}
