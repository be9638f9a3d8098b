/* Compiles formulas, by recursive descent:
 *
 *     sum     = product {("+" | "-") product}
 *     product = signed {("*" | "/") signed}
 *     signed  = ("+" | "-") signed | atom ["^" signed]
 *     atom    = number | name | name "(" sum {"," sum} ")" | "(" sum ")"
 *
 * Each rule returns the index of the operation that holds its value. After an error they all return 0 at once. */
#include <math.h>
#include <stdio.h>

#include "integrators/formula/program.h"

/* The spare operations are for the components that have no text, and so are zero. */
enum { SPARE_OPERATIONS = 32, LONGEST_NUMBER = 400, HUGE_EXPONENT = 9999 };

typedef struct parser {
    sb_formula *formula;
    const char *const *names;
    int name_count;
    const char *text;
    size_t at;
    int depth;
    sb_formula_error error; /* `message` is NULL until there is one */
} parser;

static int fail(parser *p, const char *message, size_t offset, size_t length)
{
    if (!p->error.message)
        p->error = (sb_formula_error){message, p->error.axis, offset, length};
    return 0;
}

/* An operation that is there already is used again, so the three components share their `speed`. */
static int emit(parser *p, operation op)
{
    sb_formula *formula = p->formula;
    if (p->error.message)
        return 0;
    for (int i = 0; i < formula->count; i++) {
        const operation *old = &formula->operations[i];
        if (old->code == op.code && old->a == op.a && old->b == op.b && old->constant == op.constant)
            return i;
    }
    formula->operations[formula->count] = op;
    return formula->count++;
}

static int combine(parser *p, opcode code, int a, int b)
{
    p->formula->jumps |= code == OP_SIGN;
    return emit(p, (operation){.code = code, .a = a, .b = b});
}

static int constant(parser *p, double value)
{
    return emit(p, (operation){.code = OP_CONSTANT, .constant = value});
}

static int state(parser *p, opcode code, int array)
{
    p->formula->uses_velocity |= array >= 3;
    return combine(p, code, array, 0);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static char peek(parser *p)
{
    p->at += strspn(p->text + p->at, " \t\r\n");
    return p->text[p->at];
}

static bool take(parser *p, char c)
{
    if (p->error.message || peek(p) != c)
        return false;
    p->at++;
    return true;
}

/* The length of the name, number or character that comes next. */
static size_t word_length(parser *p)
{
    const char first = peek(p);
    const char *word = p->text + p->at;
    size_t length = 0;
    while (is_letter(word[length]) || is_digit(word[length]) || (word[length] == '.' && !is_letter(first)))
        length++;
    if (length > 0 || !first)
        return length;
    for (length = 1; ((unsigned char)word[length] & 0xC0U) == 0x80U; length++) {
    } /* the rest of a UTF-8 character */
    return length;
}

static int unexpected(parser *p, const char *message)
{
    const size_t length = word_length(p);
    return fail(p, message, p->at, length);
}

/* strtod expects the decimal point of the embedding program's locale, so it gets none: 1.25e3 becomes 125e1.
 * NaN if the mantissa is not digits with at most one point among them. */
static double decimal_value(const char *mantissa, size_t length, long exponent)
{
    char text[LONGEST_NUMBER + 16];
    size_t digits = 0;
    int points = 0;
    if (exponent < -HUGE_EXPONENT || exponent > HUGE_EXPONENT)
        exponent = exponent < 0 ? -HUGE_EXPONENT : HUGE_EXPONENT;
    for (size_t i = 0; i < length; i++) {
        if (mantissa[i] == '.') {
            points++;
        } else {
            text[digits++] = mantissa[i];
            exponent -= points;
        }
    }
    (void)snprintf(text + digits, sizeof text - digits, "e%ld", exponent);
    return digits > 0 && points <= 1 ? strtod(text, NULL) : (double)NAN;
}

static int number(parser *p)
{
    const char *start = p->text + p->at;
    const size_t mantissa = strspn(start, "0123456789.");
    size_t length = mantissa;
    long exponent = 0;
    if (start[length] == 'e' || start[length] == 'E') {
        const size_t digits = length + 1 + (start[length + 1] == '+' || start[length + 1] == '-');
        if (is_digit(start[digits])) {
            exponent = strtol(start + length + 1, NULL, 10);
            length = digits + strspn(start + digits, "0123456789");
        }
    }
    if (length >= LONGEST_NUMBER)
        return fail(p, "this number is past the limit on digits", p->at, length);

    const double value = decimal_value(start, mantissa, exponent);
    if (!isfinite(value))
        return fail(p, "this is not a finite number", p->at, length);
    p->at += length;
    return constant(p, value);
}

static bool spells(const char *word, size_t length, const char *name)
{
    return strlen(name) == length && memcmp(word, name, length) == 0;
}

static int sum(parser *p);

static const struct {
    const char *name;
    opcode code;
} functions[] = {
    {"sin", OP_SIN},   {"cos", OP_COS}, {"tan", OP_TAN},   {"atan2", OP_ATAN2}, {"exp", OP_EXP}, {"log", OP_LOG},
    {"sqrt", OP_SQRT}, {"abs", OP_ABS}, {"sign", OP_SIGN}, {"min", OP_MIN},     {"max", OP_MAX}, {"tanh", OP_TANH},
};

/* So that sign(t - 3.7) is 0 in the step that starts at 3.7, however that time rounds. */
static int as_time_gap(parser *p, int value)
{
    const operation *all = p->formula->operations;
    const operation op = all[value];
    const bool is_gap = op.code == OP_SUBTRACT && (all[op.a].code == OP_TIME || all[op.b].code == OP_TIME);
    return is_gap ? combine(p, OP_TIME_GAP, op.a, op.b) : value;
}

static int arguments(parser *p, opcode code)
{
    if (!take(p, '('))
        return unexpected(p, "a function needs its argument in brackets");
    const int a = sum(p);
    int b = 0;
    if (code >= OP_ADD)
        b = take(p, ',') ? sum(p) : unexpected(p, "this function takes two arguments, with a comma between them");
    if (!take(p, ')'))
        return unexpected(p, peek(p) == ',' ? "the function takes no more arguments" : "expected ')'");
    return combine(p, code, code == OP_SIGN ? as_time_gap(p, a) : a, b);
}

static int name(parser *p)
{
    static const char *const state_names[] = {"x", "y", "z", "vx", "vy", "vz"};
    const size_t length = word_length(p);
    const size_t offset = p->at;
    const char *word = p->text + offset;
    p->at += length;

    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (spells(word, length, functions[i].name))
            return arguments(p, functions[i].code);
    for (int i = 0; i < STATE_ARRAYS; i++)
        if (spells(word, length, state_names[i]))
            return state(p, OP_STATE, i);
    if (spells(word, length, "t"))
        return combine(p, OP_TIME, 0, 0);
    if (spells(word, length, "r"))
        return state(p, OP_MAGNITUDE, 0);
    if (spells(word, length, "speed"))
        return state(p, OP_MAGNITUDE, 3);
    if (spells(word, length, "pi"))
        return constant(p, 3.14159265358979323846);
    for (int i = 0; i < p->name_count; i++) {
        if (p->names[i] && spells(word, length, p->names[i])) {
            p->formula->parameters_used |= 1U << i;
            return combine(p, OP_PARAMETER, i, 0);
        }
    }
    return fail(p, peek(p) == '(' ? "unknown function" : "unknown name", offset, length);
}

static int atom(parser *p)
{
    const char next = peek(p);
    if (is_digit(next) || next == '.')
        return number(p);
    if (is_letter(next))
        return name(p);
    if (!take(p, '('))
        return unexpected(p, "expected a number, a name or '('");
    const int value = sum(p);
    return take(p, ')') ? value : unexpected(p, "expected an operator or ')'");
}

/* Squares and cubes are common, and a multiplication is twenty times as fast as pow. */
static int power(parser *p, int base, int exponent)
{
    const operation *op = &p->formula->operations[exponent];
    if (p->error.message || op->code != OP_CONSTANT || (op->constant != 2 && op->constant != 3))
        return combine(p, OP_POWER, base, exponent);
    const int square = combine(p, OP_MULTIPLY, base, base);
    return op->constant == 2 ? square : combine(p, OP_MULTIPLY, square, base);
}

static int signed_power(parser *p)
{
    if (p->depth > SB_MAX_FORMULA_DEPTH)
        return unexpected(p, "the nesting is past the limit of 200 levels");
    p->depth++;
    int value = 0;
    if (take(p, '-')) {
        value = combine(p, OP_NEGATE, signed_power(p), 0);
    } else if (take(p, '+')) {
        value = signed_power(p);
    } else {
        value = atom(p);
        if (take(p, '^'))
            value = power(p, value, signed_power(p));
    }
    p->depth--;
    return value;
}

static int product(parser *p)
{
    int value = signed_power(p);
    for (;;) {
        if (take(p, '*'))
            value = combine(p, OP_MULTIPLY, value, signed_power(p));
        else if (take(p, '/'))
            value = combine(p, OP_DIVIDE, value, signed_power(p));
        else
            return value;
    }
}

static int sum(parser *p)
{
    int value = product(p);
    for (;;) {
        if (take(p, '+'))
            value = combine(p, OP_ADD, value, product(p));
        else if (take(p, '-'))
            value = combine(p, OP_SUBTRACT, value, product(p));
        else
            return value;
    }
}

static void parse_component(parser *p, int axis, const char *text)
{
    p->error.axis = axis;
    p->text = text ? text : "0";
    p->at = 0;
    if (strlen(p->text) > SB_MAX_FORMULA_LENGTH) {
        fail(p, "the formula is past the limit of 10000 characters", SB_MAX_FORMULA_LENGTH, 0);
        return;
    }
    p->formula->result[axis] = sum(p);
    if (peek(p))
        unexpected(p, peek(p) == ')' ? "this ')' closes nothing" : "expected an operator");
}

sb_status sb_formula_create(const char *const text[3], const char *const names[], int name_count, sb_formula **formula,
                            sb_formula_error *error)
{
    *formula = NULL;
    size_t capacity = SPARE_OPERATIONS;
    for (int axis = 0; axis < 3; axis++)
        capacity += text[axis] ? 2 * smaller(strlen(text[axis]), SB_MAX_FORMULA_LENGTH) : 0;
    sb_formula *made = calloc(1, sizeof *made + capacity * sizeof(operation));
    if (!made)
        return SB_NO_MEMORY;
    made->operations = (operation *)(made + 1);

    parser p = {.formula = made, .names = names, .name_count = name_count, .text = ""};
    if (name_count < 0 || name_count > SB_MAX_PARAMETERS)
        fail(&p, "the parameters are past the limit of 32", 0, 0);
    for (int axis = 0; axis < 3 && !p.error.message; axis++)
        parse_component(&p, axis, text[axis]);

    if (!p.error.message) {
        *formula = made;
        return SB_OK;
    }
    if (error)
        *error = p.error;
    free(made);
    return SB_INVALID;
}

void sb_formula_destroy(sb_formula *formula)
{
    free(formula);
}
