/* Orders a graph's nodes, joins products with sums, and gives out registers. */
#include "expression/arithmetic.h"
#include "expression/compilation.h"

#include <stdlib.h>
#include <string.h>

/* A value that is shared waits in a register. Where too many would, as between the force and the
 * energy of a long sum, one is computed again if it has lain unused for some instructions and is
 * lower than some height. These are tried in turn. */
typedef struct thrift {
    int patience, height;
} thrift;

static const thrift thrifts[] = {
    {0, 0}, {MAX_REGISTERS, 32}, {MAX_REGISTERS / 3, 32}, {MAX_REGISTERS / 3, MAX_NODES}};

/* An instruction that waits for its operands. */
typedef struct pending {
    node_id node;
    instruction step; /* with nodes for operands */
    int places[3];    /* the instructions that compute them, plus 1 */
} pending;

typedef struct lowering {
    const expression_graph *graph;
    int *uses;     /* by node */
    int *place_of; /* by node: the instruction that computes it, plus 1 */
    int *last_use; /* by node: the length of the program then */
    pending *stack;
    program *code;
    thrift rule;
} lowering;

static void count_uses(const lowering *work, int num_outputs, const node_id *outputs)
{
    for (int i = 0; i < num_outputs; i++)
        if (outputs[i] != NO_NODE)
            work->uses[outputs[i]]++;
    for (node_id a = work->graph->count - 1; a >= 0; a--) {
        const graph_node *own = &work->graph->nodes[a];
        for (int i = 0; work->uses[a] > 0 && i < count_operands(own->op); i++)
            work->uses[own->operands[i]]++;
    }
}

/* With nodes for operands. */
static instruction draft(const lowering *work, node_id a)
{
    const graph_node *nodes = work->graph->nodes, *own = &nodes[a];
    for (int i = 0; own->op == OP_ADD && i < 2; i++) {
        const graph_node *term = &nodes[own->operands[i]];
        if (term->op == OP_MULTIPLY && work->uses[own->operands[i]] == 1)
            return (instruction){
                .op = OP_MULTIPLY_ADD,
                .operands = {term->operands[0], term->operands[1], own->operands[1 - i]}};
    }
    return (instruction){
        own->op, own->index, 0, {own->operands[0], own->operands[1], own->operands[2]}, own->value};
}

/* The tallest first, which keeps few values waiting. */
static node_id next_operand(const lowering *work, const pending *top)
{
    node_id next = NO_NODE;
    for (int i = 0; i < count_operands(top->step.op); i++) {
        const node_id a = top->step.operands[i];
        if (top->places[i] == 0 &&
            (next == NO_NODE || work->graph->nodes[a].height > work->graph->nodes[next].height))
            next = a;
    }
    return next;
}

/* Inputs and constants cost nothing, so each use gets its own and holds no register for long. */
static bool is_at_hand(const lowering *work, node_id a)
{
    const int height = work->graph->nodes[a].height;
    return work->place_of[a] > 0 && height > 0 &&
           (height >= work->rule.height ||
            work->code->count - work->last_use[a] <= work->rule.patience);
}

static void hand_over(const lowering *work, node_id a, pending *user)
{
    work->last_use[a] = work->code->count;
    for (int i = 0; i < count_operands(user->step.op); i++)
        if (user->step.operands[i] == a)
            user->places[i] = work->place_of[a];
}

static leyden_status append(program *code, const pending *ready)
{
    if (code->count == MAX_INSTRUCTIONS)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "with their derivatives, the expressions take more than %d steps",
                    MAX_INSTRUCTIONS);
    instruction *step = &code->instructions[code->count++];
    *step = ready->step;
    for (int i = 0; i < 3; i++)
        step->operands[i] = i < count_operands(step->op) ? ready->places[i] - 1 : 0;
    return LEYDEN_SUCCESS;
}

static leyden_status append_output(const lowering *work, int index, node_id root)
{
    pending *top = work->stack;
    *top = (pending){NO_NODE, .step = {.op = OP_OUTPUT, .index = index, .operands = {root}}};
    for (;;) {
        const node_id next = next_operand(work, top);
        if (next == NO_NODE) {
            TRY(append(work->code, top));
            if (top == work->stack)
                return LEYDEN_SUCCESS;
            work->place_of[top->node] = work->code->count;
            hand_over(work, top->node, top - 1);
            top--;
        } else if (is_at_hand(work, next)) {
            hand_over(work, next, top);
        } else {
            *++top = (pending){next, .step = draft(work, next)};
        }
    }
}

/* Backwards, a value gets its register at its last use and gives it up where it is computed. False
 * if there are too few. */
static bool give_registers(program *code)
{
    bool is_taken[MAX_REGISTERS] = {false};
    for (int i = 0; i < code->count; i++)
        code->instructions[i].target = -1;
    for (instruction *step = code->instructions + code->count; step-- > code->instructions;) {
        for (int i = 0; i < count_operands(step->op); i++) {
            int *target = &code->instructions[step->operands[i]].target;
            for (int r = 0; *target < 0 && r < MAX_REGISTERS; r++)
                *target = is_taken[r] ? -1 : r;
            if (*target < 0)
                return false;
            is_taken[step->operands[i] = *target] = true;
        }
        if (step->op != OP_OUTPUT)
            is_taken[step->target] = false;
    }
    return true;
}

static leyden_status lower(lowering *work, int num_outputs, const node_id *outputs)
{
    count_uses(work, num_outputs, outputs);
    for (size_t attempt = 0; attempt < sizeof thrifts / sizeof *thrifts; attempt++) {
        work->rule = thrifts[attempt];
        work->code->count = 0;
        memset(work->place_of, 0, (size_t)work->graph->count * sizeof *work->place_of);
        for (int index = num_outputs - 1; index >= 0; index--) {
            work->code->count_without_first_output = work->code->count;
            if (outputs[index] != NO_NODE)
                TRY(append_output(work, index, outputs[index]));
        }
        if (give_registers(work->code))
            return LEYDEN_SUCCESS;
    }
    return FAIL(LEYDEN_ERROR_MODEL, "the expressions need more than %d intermediate values at once",
                MAX_REGISTERS);
}

leyden_status lower_to_program(const expression_graph *graph, int num_outputs,
                               const node_id *outputs, program *code)
{
    *code = (program){.table = graph->table};
    TRY(graph->status);
    const size_t count = (size_t)graph->count;
    int *scratch = calloc(3 * count, sizeof *scratch);
    pending *stack = malloc((count + 1) * sizeof *stack);
    code->instructions = malloc(MAX_INSTRUCTIONS * sizeof *code->instructions);
    const leyden_status status = scratch && stack && code->instructions
                                     ? lower(&(lowering){graph, scratch, scratch + count,
                                                         scratch + 2 * count, stack, .code = code},
                                             num_outputs, outputs)
                                     : OUT_OF_MEMORY;
    free(stack);
    free(scratch);
    instruction *fitted = realloc(code->instructions, ((size_t)code->count + 1) * sizeof *fitted);
    code->instructions = fitted ? fitted : code->instructions;
    return status;
}

static double with_unknown_operand(operation op, double a, double b, double c)
{
    if ((op == OP_MULTIPLY || op == OP_MULTIPLY_ADD) && (a == 0 || b == 0))
        return c;
    if (op == OP_SELECT && (!isnan(a) || b == c))
        return a == 0 ? c : b;
    return op == OP_DIVIDE && a == 0 ? 0 : NAN;
}

void run_with_unknowns(const program *code, const double *const inputs[4], double *outputs)
{
    const program_inputs given = {{inputs[0], inputs[1], inputs[2], inputs[3]}};
    double registers[MAX_REGISTERS] = {0};
    for (const instruction *step = code->instructions; step < code->instructions + code->count;
         step++) {
        double x[3] = {0, 0, 0};
        for (int i = 0; i < count_operands(step->op); i++)
            x[i] = registers[step->operands[i]];
        if (step->op >= OP_UNIFORM && step->op <= OP_GEOMETRY && !inputs[step->op - OP_UNIFORM])
            registers[step->target] = NAN;
        else if (step->op != OP_OUTPUT && (isnan(x[0]) || isnan(x[1]) || isnan(x[2])))
            registers[step->target] = with_unknown_operand(step->op, x[0], x[1], x[2]);
        else
            run_instruction(code, step, &given, registers, outputs);
    }
}
