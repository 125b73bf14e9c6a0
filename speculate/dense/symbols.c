/* Runs the model of a nest at a small order, with formulas for its real numbers. */
#include "speculate/dense/lu.h"

#include "recognizer/libc.h"

#include <math.h>
#include <string.h>

typedef enum {
    VALUE_UNKNOWN,
    VALUE_INTEGER,
    VALUE_LINE,
    VALUE_FORMULA,
    VALUE_MAGNITUDE,
    VALUE_CONSTANT,
    VALUE_FIXED
} Kind;

typedef struct {
    Kind kind;
    int integer; /* or the line that the table held there at first */
    Symbol symbol;
    double constant;
    Expr *fixed; /* a real that the nest does not change */
} Value;

/* An element of the matrix, or of the table, at variables plus constants. */
typedef struct {
    bool is_element, is_table;
    Var *vars[2];
    int shifts[2];
} Meaning;

typedef struct {
    Reading *reading;
    Dense *dense;
    Trial *trial;
    Value *variables; /* by the scalar's number */
    Symbol memory[MAX_SUBSCRIPT][MAX_SUBSCRIPT];
    int table[MAX_SUBSCRIPT], iteration;
    bool fails;
} Machine;

static Value failure(Machine *machine)
{
    machine->fails = true;
    return (Value){0};
}

static Value *variable(const Machine *machine, Var *var)
{
    return &machine->variables[scalar_of(machine->dense->model->kernel, var)->number];
}

static bool is_fixed(const Machine *machine, const Expr *expr)
{
    return !expr_uses_any(expr, machine->dense->model->assigned);
}

/* Counters or the pivot, a small constant, and perhaps the size. */
typedef struct {
    Var *vars[2];
    int signs[2], count, constant;
    bool has_size, is_valid;
} Sum;

static Sum read_sum(Machine *machine, Expr *expr, bool may_have_size)
{
    Arena *arena = machine->dense->model->arena;
    const GPtrArray *polynomial = polynomial_of(arena, expr);
    Expr *size = NULL;
    Sum sum = {0};
    FOR_ITEMS (const Monomial, monomial, polynomial) {
        Expr *value = monomial_value(arena, monomial);
        if (!monomial->count && ABS(monomial->coefficient) <= LARGEST_SHIFT) {
            sum.constant = (int)monomial->coefficient;
        } else if (is_fixed(machine, value) && may_have_size && !has_real(value)) {
            size = size ? expr_binary(arena, OP_ADD, TYPE_I64, size, value) : value;
        } else if (monomial->count == 1 && monomial->factors[0]->kind == EX_VAR &&
                   !is_fixed(machine, value) && ABS(monomial->coefficient) == 1 && sum.count < 2) {
            sum.vars[sum.count] = monomial->factors[0]->var;
            sum.signs[sum.count++] = (int)monomial->coefficient;
        } else {
            return sum;
        }
    }
    sum.constant += size ? note_size(machine->dense, size) : 0;
    sum.has_size = size != NULL;
    sum.is_valid = true;
    return sum;
}

static Value evaluate_sum(Machine *machine, Expr *expr, bool may_have_size)
{
    Sum *sum = g_hash_table_lookup(machine->reading->polynomials, expr);
    if (!sum || (may_have_size && !sum->is_valid)) {
        sum = NEW(machine->dense->model->arena, Sum, 0);
        *sum = read_sum(machine, expr, may_have_size);
        g_hash_table_insert(machine->reading->polynomials, expr, sum);
    }
    Value value = {sum->is_valid ? VALUE_INTEGER : VALUE_UNKNOWN,
                   sum->constant + sum->has_size * machine->trial->size};
    for (int i = 0; i < sum->count; i++) {
        const Value *term = variable(machine, sum->vars[i]);
        value.kind = term->kind == VALUE_INTEGER ? value.kind : VALUE_UNKNOWN;
        value.integer += sum->signs[i] * term->integer;
    }
    return value;
}

/* A negative one would be huge to an unsigned type. */
static int steering_integer(Machine *machine, Expr *expr)
{
    Value value = evaluate_sum(machine, expr, true);
    machine->fails |= value.kind != VALUE_INTEGER || value.integer < 0 || value.integer >= MAX_SUBSCRIPT;
    return value.integer;
}

static bool fits(const Dense *dense, Expr *pattern, Expr *place, Meaning *meaning)
{
    enum { SHIFTS = 2 * LARGEST_SHIFT + 1 };
    const GPtrArray *vars = changing_variables(dense->model, place);
    int count = vars->len <= 2 && pattern && pattern->type == place->type ? (int)vars->len : 0;
    for (int choice = 0; choice < count * count * SHIFTS * SHIFTS; choice++) {
        Expr *subscripts[2];
        for (int axis = 0, var = choice % (count * count), shift = choice / (count * count); axis < 2;
             axis++) {
            meaning->vars[axis] = vars->pdata[axis ? var / count : var % count];
            meaning->shifts[axis] =
                ((axis ? shift / SHIFTS : shift % SHIFTS) + LARGEST_SHIFT) % SHIFTS - LARGEST_SHIFT;
            subscripts[axis] =
                wide_sum(dense->model->arena, expr_var(dense->model->arena, meaning->vars[axis]),
                         meaning->shifts[axis]);
        }
        if (same_value(with_indices(dense, pattern, subscripts[0], subscripts[1])->arg[0], place->arg[0]))
            return true;
    }
    return false;
}

static const Meaning *meaning_of(const Machine *machine, Expr *place)
{
    Meaning *meaning = g_hash_table_lookup(machine->reading->meanings, place);
    if (!meaning) {
        meaning = NEW(machine->dense->model->arena, Meaning, 0);
        meaning->is_element = fits(machine->dense, machine->dense->cell, place, meaning);
        meaning->is_table = fits(machine->dense, machine->reading->table, place, meaning);
        g_hash_table_insert(machine->reading->meanings, place, meaning);
    }
    return meaning;
}

static int subscript(Machine *machine, const Meaning *meaning, int axis)
{
    const Value *value = variable(machine, meaning->vars[axis]);
    int at = value->integer + meaning->shifts[axis];
    if (value->kind != VALUE_INTEGER || at < 0 || at >= MAX_SUBSCRIPT)
        return failure(machine).integer;
    machine->trial->first[axis] = MIN(machine->trial->first[axis], at);
    machine->trial->end[axis] = MAX(machine->trial->end[axis], at + 1);
    return at;
}

static Symbol *element_at(Machine *machine, int x, int y)
{
    int at[] = {x, y}, axis = machine->reading->table_axis;
    at[axis] = machine->table[at[axis]];
    return &machine->memory[at[0]][at[1]];
}

static Symbol *element(Machine *machine, const Meaning *meaning)
{
    return element_at(machine, subscript(machine, meaning, 0), subscript(machine, meaning, 1));
}

static int *table_entry(Machine *machine, const Meaning *meaning)
{
    return &machine->table[subscript(machine, meaning, machine->reading->table_axis)];
}

/* Bookkeeping, at the step or at the pivot that this step found. */
static void note_side(Machine *machine, Expr *place)
{
    const Reading *reading = machine->reading;
    const Model *model = machine->dense->model;
    const GPtrArray *vars = changing_variables(model, place);
    Var *var = vars->len == 1 ? vars->pdata[0] : NULL;
    bool is_pivot = var && var == reading->pivot && variable(machine, var)->kind == VALUE_INTEGER &&
                    variable(machine, var)->integer == machine->trial->found[machine->iteration];
    machine->fails |= !var || (var != model->loop->target->var && !is_pivot) ||
                      type_is_floating(place->type) || !is_linear_in(place->arg[0], var);
    list_add_once(reading->sides, place);
}

static Value evaluate(Machine *machine, Expr *expr);

static Value load(Machine *machine, Expr *place)
{
    const Meaning *meaning = meaning_of(machine, place);
    if (meaning->is_element)
        return (Value){VALUE_FORMULA, .symbol = *element(machine, meaning)};
    if (meaning->is_table)
        return (Value){VALUE_LINE, *table_entry(machine, meaning)};
    note_side(machine, place);
    return (Value){0};
}

static Value negated(Value value)
{
    value.symbol.is_negated = !value.symbol.is_negated;
    value.constant = -value.constant;
    value.kind = value.kind == VALUE_FORMULA || value.kind == VALUE_CONSTANT ? value.kind : VALUE_UNKNOWN;
    return value;
}

static bool holds(Op op, double a, double b)
{
    return op == OP_LT   ? a < b
           : op == OP_GT ? a > b
           : op == OP_LE ? a <= b
           : op == OP_GE ? a >= b
                         : (a == b) == (op == OP_EQ);
}

static int consult_rank(const Machine *machine, Value value)
{
    g_array_append_val(machine->trial->compared, value.symbol.hash);
    return rank_of(machine->trial, value.symbol);
}

static bool compare_reals(Machine *machine, Op op, Value a, Value b)
{
    if (a.kind == VALUE_CONSTANT && b.kind == VALUE_CONSTANT)
        return holds(op, a.constant, b.constant);
    if (a.kind > VALUE_MAGNITUDE && b.kind <= VALUE_MAGNITUDE)
        return compare_reals(machine, op_mirrored(op), b, a);
    if (a.kind == VALUE_MAGNITUDE && b.kind == VALUE_MAGNITUDE)
        return holds(op, consult_rank(machine, a), consult_rank(machine, b));
    bool tests_zero = a.kind == VALUE_FORMULA && (op == OP_EQ || op == OP_NE) && b.constant == 0;
    if (b.kind == VALUE_CONSTANT && (tests_zero || (a.kind == VALUE_MAGNITUDE && b.constant <= 0)))
        return holds(op, consult_rank(machine, a), b.constant);
    if (a.kind != VALUE_MAGNITUDE || !b.fixed || b.kind < VALUE_CONSTANT)
        return failure(machine).integer;
    g_array_append_val(machine->trial->measured, a.symbol.hash);
    list_add_once(machine->dense->thresholds, b.fixed);
    return holds(op, 1, 0);
}

static bool decide(Machine *machine, Expr *test)
{
    if (test->op == OP_NOT)
        return !decide(machine, test->arg[0]);
    if (type_is_floating(test->type))
        return compare_reals(machine, OP_NE, evaluate(machine, test), (Value){VALUE_CONSTANT});
    if (test->kind == EX_SELECT)
        return decide(machine, test->arg[decide(machine, test->arg[0]) ? 1 : 2]);
    if (!op_compares(test->op))
        return steering_integer(machine, test) != 0;
    if (type_is_floating(test->arg[0]->type))
        return compare_reals(machine, test->op, evaluate(machine, test->arg[0]),
                             evaluate(machine, test->arg[1]));
    return holds(test->op, steering_integer(machine, test->arg[0]), steering_integer(machine, test->arg[1]));
}

static Value evaluate_fixed(Expr *expr)
{
    Value value = {VALUE_FIXED, .fixed = expr};
    Value operand = expr->kind == EX_CAST || expr->op == OP_NEG ? evaluate_fixed(expr->arg[0]) : value;
    if (expr->kind != EX_INT && expr->kind != EX_REAL && operand.kind != VALUE_CONSTANT)
        return value;
    value.constant = expr->kind == EX_INT    ? (double)expr->value
                     : expr->kind == EX_REAL ? g_ascii_strtod(expr->text, NULL)
                     : expr->op == OP_NEG    ? -operand.constant
                                             : operand.constant;
    value.kind = value.constant == 0 || fabs(value.constant) == 1 ? VALUE_CONSTANT : VALUE_FIXED;
    value.symbol = symbol_of_constant(value.constant);
    return value;
}

/* `x < 0 ? -x : x` and its kin. */
static Expr *spelt_magnitude(Expr *choice)
{
    Expr *test = choice->arg[0];
    if (test->op < OP_LT || test->op > OP_GE || test->arg[1]->size > 2)
        return NULL;
    Value zero = evaluate_fixed(test->arg[1]);
    int plain = test->op == OP_GT || test->op == OP_GE ? 1 : 2;
    Expr *other = choice->arg[3 - plain];
    return zero.kind == VALUE_CONSTANT && zero.constant == 0 &&
                   expr_equal(choice->arg[plain], test->arg[0]) && other->op == OP_NEG &&
                   expr_equal(other->arg[0], test->arg[0])
               ? test->arg[0]
               : NULL;
}

static Value evaluate_real(Machine *machine, Expr *expr)
{
    Expr *inside = expr->kind == EX_SELECT ? spelt_magnitude(expr)
                   : expr->kind == EX_MATH && strcmp(libc_math_family(expr->text), "fabs") == 0 ? expr->arg[0]
                                                                                                : NULL;
    if (expr->kind == EX_SELECT && !inside)
        return evaluate(machine, expr->arg[decide(machine, expr->arg[0]) ? 1 : 2]);
    Value a = evaluate(machine, inside ? inside : expr->arg[0]);
    if (inside)
        return (Value){a.kind == VALUE_FORMULA || a.kind == VALUE_MAGNITUDE ? VALUE_MAGNITUDE : VALUE_UNKNOWN,
                       .symbol = a.symbol};
    if (expr->op == OP_NEG)
        return negated(a);
    bool is_exact = expr->type >= machine->dense->real && expr->type <= TYPE_F80;
    if (expr->kind == EX_CAST) /* every formula is in the matrix's own precision */
        return is_exact && a.kind >= VALUE_FORMULA && a.kind <= VALUE_CONSTANT ? a : (Value){0};
    Value b = expr->kind == EX_BINARY ? evaluate(machine, expr->arg[1]) : failure(machine);
    bool is_known = (a.kind == VALUE_FORMULA || a.kind == VALUE_CONSTANT) && b.kind == VALUE_FORMULA;
    if (!is_known || expr->type != machine->dense->real)
        return (Value){0};
    return (Value){VALUE_FORMULA, .symbol = symbol_operation(expr->op, a.symbol, b.symbol)};
}

static Value evaluate(Machine *machine, Expr *expr)
{
    bool is_real = type_is_floating(expr->type);
    if (is_fixed(machine, expr))
        return is_real ? evaluate_fixed(expr) : evaluate_sum(machine, expr, false);
    if (expr->kind == EX_VAR)
        return *variable(machine, expr->var);
    if (expr->kind == EX_LOAD)
        return load(machine, expr);
    if (is_real)
        return evaluate_real(machine, expr);
    if (expr->kind == EX_SELECT)
        return evaluate(machine, expr->arg[decide(machine, expr->arg[0]) ? 1 : 2]);
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i] && expr_has_kind(expr, EX_LOAD); i++)
        evaluate(machine, expr->arg[i]); /* so that its loads are noted */
    return evaluate_sum(machine, expr, false);
}

static void assign(Machine *machine, const Step *step)
{
    Value value = evaluate(machine, step->value);
    if (!step_is_store(step)) {
        *variable(machine, step->target->var) = value;
        return;
    }
    const Meaning *meaning = meaning_of(machine, step->target);
    if (meaning->is_element)
        *element(machine, meaning) = (value.kind == VALUE_FORMULA ? value : failure(machine)).symbol;
    else if (meaning->is_table)
        *table_entry(machine, meaning) = (value.kind == VALUE_LINE ? value : failure(machine)).integer;
    else
        note_side(machine, step->target);
}

static void run_list(Machine *machine, Step *list);

static void run_loop(Machine *machine, const Step *loop)
{
    Value *counter = variable(machine, loop->target->var);
    int first = steering_integer(machine, loop->value), end = MAX_SUBSCRIPT;
    FOR_ITEMS (Expr, bound, loop->bounds) {
        int value = steering_integer(machine, bound);
        end = MIN(end, value);
    }
    machine->fails |= loop->stride != 1;
    for (*counter = (Value){VALUE_INTEGER, first}; counter->integer < end && !machine->fails;
         counter->integer++) {
        machine->iteration = loop->parent ? machine->iteration : counter->integer - first;
        run_list(machine, loop->body);
    }
    if (loop == machine->reading->search) {
        const Value *pivot = variable(machine, machine->reading->pivot);
        machine->fails |= pivot->kind != VALUE_INTEGER || pivot->integer < 0;
        machine->trial->found[machine->iteration] = pivot->integer;
    }
}

static void run_list(Machine *machine, Step *list)
{
    for (Step *step = list; step && !machine->fails; step = step->next) {
        if (step->kind == ST_IF) {
            bool takes_body = decide(machine, step->value);
            step->outcomes |= !has_real(step->value) ? TAKES_BODY | TAKES_OTHER
                              : takes_body           ? TAKES_BODY
                                                     : TAKES_OTHER;
            run_list(machine, takes_body ? step->body : step->other);
        } else if (step->kind == ST_RETURN) {
            machine->fails = true;
        } else {
            (step->kind == ST_LOOP ? run_loop : assign)(machine, step);
        }
    }
}

bool run_on_symbols(Reading *reading, Trial *trial)
{
    g_autofree Value *variables = g_new0(Value, reading->dense->model->kernel->scalars->len);
    Machine machine = {reading, reading->dense, trial, variables};
    for (int x = 0; x < MAX_SUBSCRIPT; x++) {
        machine.table[x] = x;
        trial->found[x] = -1;
        for (int y = 0; y < MAX_SUBSCRIPT; y++)
            machine.memory[x][y] = symbol_of_element(x, y);
    }
    trial->first[0] = trial->first[1] = MAX_SUBSCRIPT;
    trial->end[0] = trial->end[1] = 0;
    run_list(&machine, reading->dense->model->first);
    for (int x = 0; x < MAX_SUBSCRIPT; x++)
        for (int y = 0; y < MAX_SUBSCRIPT; y++)
            trial->elements[x][y] = *element_at(&machine, x, y);
    return !machine.fails;
}
