/* A recursive-descent parser. A definition is parsed when it is first used, and once. */
#include "expression/parser.h"

#include "expression/arithmetic.h"
#include "io/text/decimal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A function is an operation, and then a power of its result. */
static const struct built_in {
    const char *name;
    operation op;
    int power;
} built_ins[] = {{"sqrt", OP_SQRT, 1},        {"exp", OP_EXP, 1},       {"log", OP_LOG, 1},
                 {"sin", OP_SIN, 1},          {"cos", OP_COS, 1},       {"tan", OP_TAN, 1},
                 {"csc", OP_SIN, -1},         {"sec", OP_COS, -1},      {"cot", OP_TAN, -1},
                 {"asin", OP_ASIN, 1},        {"acos", OP_ACOS, 1},     {"atan", OP_ATAN, 1},
                 {"atan2", OP_ATAN2, 1},      {"sinh", OP_SINH, 1},     {"cosh", OP_COSH, 1},
                 {"tanh", OP_TANH, 1},        {"erf", OP_ERF, 1},       {"erfc", OP_ERFC, 1},
                 {"min", OP_MIN, 1},          {"max", OP_MAX, 1},       {"abs", OP_ABS, 1},
                 {"floor", OP_FLOOR, 1},      {"ceil", OP_CEIL, 1},     {"step", OP_STEP, 1},
                 {"delta", OP_DELTA, 1},      {"select", OP_SELECT, 1}, {"pow", OP_POWER, 1},
                 {"recip", OP_RECIPROCAL, 1}, {"square", OP_OUTPUT, 2}, {"cube", OP_OUTPUT, 3}};

typedef struct statement {
    const char *text; /* the whole expression that it is in */
    const char *name, *body;
    size_t name_length;
    node_id value; /* NO_NODE until it is parsed */
    bool is_open;
} statement;

typedef struct parser {
    expression_graph *graph;
    const name_scope *scope; /* NULL if only the syntax counts */
    statement *statements;
    int num_statements, current, depth;
    const char *at;
} parser;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_continuation(char c)
{
    return ((unsigned char)c & 0xc0) == 0x80;
}

/* A no-break space counts as a blank. */
static size_t blank_length(const char *at)
{
    return *at && strchr(" \t\r\n", *at) ? 1 : strncmp(at, "\xc2\xa0", 2) == 0 ? 2 : 0;
}

static const char *skip_blanks(const char *at)
{
    while (blank_length(at) > 0)
        at += blank_length(at);
    return at;
}

/* Letters are ASCII's and Greek. */
static size_t name_length(const char *at)
{
    size_t length = 0;
    for (;;) {
        const char c = at[length];
        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
            (length > 0 && is_digit(c)))
            length++;
        else if ((c == '\xce' || c == '\xcf') && is_continuation(at[length + 1]))
            length += 2;
        else
            return length;
    }
}

static bool has_failed(const parser *p)
{
    return p->graph->status != LEYDEN_SUCCESS;
}

__attribute__((format(printf, 3, 4))) static node_id refuse(parser *p, const char *at,
                                                            const char *format, ...)
{
    if (has_failed(p))
        return ZERO;
    char cause[256] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *text = p->statements[p->current].text;
    int column = 1;
    for (const char *c = text; c < at; c++)
        column += !is_continuation(*c);
    const bool at_end = *at == '\0';
    const char *shown = !at_end ? at : at - text > 24 ? at - 24 : text;
    while (is_continuation(*shown))
        shown++;
    int length = 0;
    while ((unsigned char)shown[length] >= ' ' && (length < 24 || is_continuation(shown[length])) &&
           length < 28)
        length++;
    return graph_fail(p->graph, FAIL(LEYDEN_ERROR_MODEL, "column %d, %s \"%.*s\": %s", column,
                                     at_end ? "after" : "at", length, shown, cause));
}

static bool take(parser *p, char symbol)
{
    p->at = skip_blanks(p->at);
    if (has_failed(p) || *p->at != symbol)
        return false;
    p->at++;
    return true;
}

/* The parser's depth is bounded by MAX_NESTING. */
/* NOLINTBEGIN(misc-no-recursion) */

static node_id parse_sum(parser *p);

static node_id parse_statement(parser *p, int index)
{
    statement *own = &p->statements[index];
    const int outer = p->current;
    const char *outer_at = p->at;
    p->current = index;
    p->at = own->body;
    own->is_open = true;
    own->value = parse_sum(p);
    own->is_open = false;
    if (*p->at != ';' && *p->at != '\0')
        refuse(p, p->at, *p->at == ')' ? "this bracket closes nothing" : "an operator is missing");
    p->current = outer;
    p->at = outer_at;
    return own->value;
}

static int find_definition(const parser *p, const char *name, int begin, int end)
{
    const size_t length = strlen(name);
    for (int i = begin; i < end; i++)
        if (p->statements[i].name_length == length &&
            memcmp(p->statements[i].name, name, length) == 0)
            return i;
    return -1;
}

static node_id refuse_unknown_name(parser *p, const char *start, const char *name)
{
    char first[MAX_NAME_LENGTH + 2];
    (void)snprintf(first, sizeof first, "%s1", name);
    if (p->scope->find(p->graph, first, p->scope->data) != NO_NODE)
        return refuse(p, start, "unknown name \"%s\"; a parameter of the atoms is %s1 or %s2", name,
                      name, name);
    return refuse(p, start, "unknown name \"%s\"", name);
}

/* As in OpenMM, a later definition comes first, and then what is given from outside. */
static node_id resolve(parser *p, const char *start, const char *name)
{
    if (!p->scope)
        return ONE;
    int index = find_definition(p, name, p->current + 1, p->num_statements);
    if (index < 0) {
        const node_id given = p->scope->find(p->graph, name, p->scope->data);
        if (given != NO_NODE)
            return given;
        index = find_definition(p, name, 1, p->current + 1);
    }
    if (index < 0)
        return refuse_unknown_name(p, start, name);
    if (p->statements[index].is_open)
        return refuse(p, start, "the definitions are cyclic: \"%s\" depends on itself", name);
    return p->statements[index].value != NO_NODE ? p->statements[index].value
                                                 : parse_statement(p, index);
}

static const struct built_in *find_built_in(const char *name)
{
    for (size_t i = 0; i < sizeof built_ins / sizeof *built_ins; i++)
        if (strcmp(built_ins[i].name, name) == 0)
            return &built_ins[i];
    return NULL;
}

static node_id call(parser *p, const char *start, const char *name, int count,
                    const node_id *arguments)
{
    const struct built_in *known = find_built_in(name);
    if (!known && !p->scope)
        return ONE;
    int table = 0;
    while (!known && table < p->scope->num_functions &&
           strcmp(p->scope->functions[table].name, name) != 0)
        table++;
    if (!known && table == p->scope->num_functions)
        return refuse(p, start, "unknown function \"%s\"", name);
    const int needed =
        known ? count_operands(known->op) : count_arguments(&p->scope->functions[table]);
    if (count != needed)
        return refuse(p, start, "%s takes %d argument%s, not %d", name, needed,
                      needed > 1 ? "s" : "", count);
    if (!known)
        return call_function(p->graph, &p->scope->functions[table], p->scope->offsets[table],
                             arguments);
    const node_id value = known->op == OP_OUTPUT ? arguments[0]
                                                 : graph_apply(p->graph, known->op, arguments[0],
                                                               arguments[1], arguments[2]);
    return graph_apply(p->graph, OP_POWER, value, graph_constant(p->graph, known->power), ZERO);
}

static void close_bracket(parser *p)
{
    if (!take(p, ')'))
        refuse(p, p->at, "a closing bracket or an operator is missing");
}

static node_id parse_name(parser *p)
{
    const char *start = p->at;
    const size_t length = name_length(start);
    char name[MAX_NAME_LENGTH + 1] = "";
    if (length > MAX_NAME_LENGTH)
        return refuse(p, start, "a name has at most %d bytes", MAX_NAME_LENGTH);
    memcpy(name, start, length);
    p->at += length;
    if (!take(p, '('))
        return resolve(p, start, name);
    node_id arguments[3] = {ZERO, ZERO, ZERO};
    int count = 0;
    do {
        const node_id argument = parse_sum(p);
        if (count++ < 3)
            arguments[count - 1] = argument;
    } while (take(p, ','));
    close_bracket(p);
    return call(p, start, name, count, arguments);
}

static node_id parse_number(parser *p)
{
    const char *start = p->at, *end = start + strspn(start, "0123456789.");
    if (*end == 'e' || *end == 'E') {
        end += 1 + (end[1] == '+' || end[1] == '-');
        end += strspn(end, "0123456789");
    }
    char digits[128] = "";
    double value = 0;
    if (end - start < (ptrdiff_t)sizeof digits)
        memcpy(digits, start, (size_t)(end - start));
    if (!parse_real(digits, &value))
        return refuse(p, start, "this is no finite number");
    p->at = end;
    return graph_constant(p->graph, value);
}

static node_id parse_operand(parser *p)
{
    if (take(p, '(')) {
        const node_id inner = parse_sum(p);
        close_bracket(p);
        return inner;
    }
    if (is_digit(*p->at) || *p->at == '.')
        return parse_number(p);
    if (name_length(p->at) > 0)
        return parse_name(p);
    if (*p->at == '*' && p->at > p->statements[p->current].body && p->at[-1] == '*')
        return refuse(p, p->at - 1, "a power is written ^");
    return refuse(p, p->at, "a number, a name or an opening bracket is missing");
}

/* A power binds more tightly than a sign, and groups from the right. */
static node_id parse_factor(parser *p)
{
    if (has_failed(p) || p->depth == MAX_NESTING)
        return refuse(p, p->at, "brackets and definitions are nested more than %d deep",
                      MAX_NESTING);
    p->depth++;
    node_id value;
    if (take(p, '-')) {
        value = graph_scale(p->graph, -1, parse_factor(p));
    } else if (take(p, '+')) {
        value = parse_factor(p);
    } else {
        value = parse_operand(p);
        if (take(p, '^'))
            value = graph_apply(p->graph, OP_POWER, value, parse_factor(p), ZERO);
    }
    p->depth--;
    return value;
}

static node_id parse_product(parser *p)
{
    node_id value = parse_factor(p);
    for (bool times; (times = take(p, '*')) || take(p, '/');)
        value =
            graph_apply(p->graph, times ? OP_MULTIPLY : OP_DIVIDE, value, parse_factor(p), ZERO);
    return value;
}

static node_id parse_sum(parser *p)
{
    node_id value = parse_product(p);
    for (bool plus; (plus = take(p, '+')) || take(p, '-');)
        value = (plus ? graph_add : graph_subtract)(p->graph, value, parse_product(p));
    return value;
}

/* NOLINTEND(misc-no-recursion) */

static void list_definitions(parser *p, const char *text)
{
    for (const char *at = strchr(text, ';'); at && !has_failed(p); at = strchr(at + 1, ';')) {
        const char *name = skip_blanks(at + 1);
        if (*name == ';' || *name == '\0')
            continue;
        const size_t length = name_length(name);
        const char *sign = skip_blanks(name + length);
        p->current = p->num_statements++;
        p->statements[p->current] = (statement){text, name, sign + 1, length, NO_NODE, false};
        if (length == 0 || *sign != '=')
            refuse(p, length == 0 ? name : sign, "what follows a semicolon must be name = value");
    }
}

static size_t count_statements(const char *text)
{
    size_t count = 1;
    for (; *text; text++)
        count += *text == ';';
    return count;
}

leyden_status parse_expression(expression_graph *graph, const name_scope *scope, const char *text,
                               const char *definitions, node_id *value)
{
    TRY(graph->status);
    if (strnlen(text, MAX_EXPRESSION_LENGTH + 1) > MAX_EXPRESSION_LENGTH)
        return FAIL(LEYDEN_ERROR_MODEL, "an expression has at most %d bytes",
                    MAX_EXPRESSION_LENGTH);
    definitions = definitions ? definitions : "";
    parser p = {.graph = graph, .scope = scope, .num_statements = 1};
    TRY_ALLOCATE(p.statements, calloc(count_statements(text) + count_statements(definitions),
                                      sizeof *p.statements));
    p.statements[0] = (statement){.text = text, .body = text};
    list_definitions(&p, text);
    list_definitions(&p, definitions);
    *value = parse_statement(&p, 0);
    for (int i = 1; !scope && i < p.num_statements && !has_failed(&p); i++)
        parse_statement(&p, i);
    free(p.statements);
    return graph->status;
}

leyden_status check_syntax(const char *text)
{
    expression_graph graph;
    node_id value = ZERO;
    leyden_status status = graph_open(&graph);
    if (status == LEYDEN_SUCCESS)
        status = parse_expression(&graph, NULL, text, NULL, &value);
    graph_close(&graph);
    return status;
}

leyden_status check_name(const char *what, const char *name)
{
    const size_t length = name_length(name);
    if (length == 0 || name[length] != '\0' || length >= MAX_NAME_LENGTH)
        return FAIL(
            LEYDEN_ERROR_ARGUMENT,
            "\"%.80s\" cannot name %s: use up to %d letters, digits and _, and no digit first",
            name, what, MAX_NAME_LENGTH - 1);
    return LEYDEN_SUCCESS;
}

bool is_built_in_function(const char *name)
{
    return find_built_in(name) != NULL;
}
