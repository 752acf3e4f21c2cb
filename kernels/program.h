/* An expression as the kernels get it: straight-line arithmetic on numbered registers. No text of
 * the user's is in it. */
#ifndef LEYDEN_PROGRAM_H
#define LEYDEN_PROGRAM_H

#include <stdbool.h>

/* What physics/operations.h computes from one, two and three operands. */
#define UNARY_OPERATIONS(X)                                                                        \
    POWER_OPERATIONS(X) ANGLE_OPERATIONS(X) OTHER_SMOOTH_OPERATIONS(X) PIECE_OPERATIONS(X)
#define POWER_OPERATIONS(X) X(RECIPROCAL) X(SQRT) X(EXP) X(LOG)
#define ANGLE_OPERATIONS(X) X(SIN) X(COS) X(TAN) X(ASIN) X(ACOS) X(ATAN)
#define OTHER_SMOOTH_OPERATIONS(X) X(SINH) X(COSH) X(TANH) X(ERF) X(ERFC)
#define PIECE_OPERATIONS(X) X(ABS) X(FLOOR) X(CEIL) X(STEP) X(DELTA)
#define BINARY_OPERATIONS(X) X(ADD) X(MULTIPLY) X(DIVIDE) X(POWER) X(ATAN2) X(MIN) X(MAX)
#define TERNARY_OPERATIONS(X) X(MULTIPLY_ADD) X(SELECT)
#define ARITHMETIC_OPERATIONS(X) UNARY_OPERATIONS(X) BINARY_OPERATIONS(X) TERNARY_OPERATIONS(X)

#define NAME_OPERATION(name) OP_##name,
typedef enum operation {
    OP_CONSTANT,
    /* Inputs, by index. */
    OP_UNIFORM,
    OP_FIRST, /* a value of the first atom; in a function of radii of gyration, a group's radius */
    OP_SECOND,
    OP_GEOMETRY,
    /* With one operand. */
    OP_OUTPUT, /* gives it as the result of that index */
    OP_TABLE,  /* the entry at index + operand, with the operand kept from 0 to value */
    ARITHMETIC_OPERATIONS(NAME_OPERATION) NUM_OPERATIONS
} operation;
#undef NAME_OPERATION

/* The separation is the first atom's position less the second's. */
typedef enum geometry_input {
    DISTANCE,
    INVERSE_DISTANCE,
    SQUARED_DISTANCE,
    SEPARATION_X,
    SEPARATION_Y,
    SEPARATION_Z,
    NUM_GEOMETRY_INPUTS
} geometry_input;

/* The first atom gets the central force times the separation, and the second the opposite. A law
 * with vectors adds one of its own to each. */
typedef enum pair_output {
    PAIR_ENERGY,
    PAIR_CENTRAL_FORCE,
    PAIR_FIRST_FORCE,
    PAIR_SECOND_FORCE = PAIR_FIRST_FORCE + 3,
    NUM_PAIR_OUTPUTS = PAIR_SECOND_FORCE + 3
} pair_output;

enum { MAX_REGISTERS = 96, MAX_UNIFORMS = 64, MAX_ATOM_VALUES = 32 };

/* The target is none of the operands. */
typedef struct instruction {
    operation op;
    int index, target, operands[3];
    double value;
} instruction;

/* Output 0 comes last. */
typedef struct program {
    instruction *instructions;
    int count, count_without_first_output;
    const void *table; /* in the precision of the code that runs it */
} program;

/* All of a model's pair expressions, as one law. */
typedef struct expression_law {
    program on_cpu, on_device; /* both with the device's table; no instructions without a law */
    bool has_vectors, has_lennard_jones; /* the latter: some atom has the built-in law as well */
    int num_uniforms;
    double uniforms[MAX_UNIFORMS];
} expression_law;

/* A pair that tiles leave out, and that has expressions all the same. */
typedef struct weighted_pair {
    int first, second;
    double weight;
} weighted_pair;

#endif
