/* Recursive descent, over this grammar:
 *
 *     formula = sum [("<" | "<=" | ">" | ">=") sum]
 *     sum     = product {("+" | "-") product}
 *     product = signed {("*" | "/") signed}
 *     signed  = ("+" | "-") signed | atom [("^" | "**") signed]
 *     atom    = number | name | name "(" formula {"," formula} ")" | "(" formula ")"
 *
 * Each rule returns the place of the node that holds its value. After a mistake they all return at once. */
#include "integrators/language/expression.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <stepbench/formula.h>

#include "integrators/graph/operations.h"

enum { LONGEST_NUMBER = 400, HUGE_EXPONENT = 9999 };

typedef struct parser {
    const scope *names;
    graph *g;
    const char *at, *end;
    int depth;
    mistake *found;
} parser;

static int fail(parser *p, const char *message, span word)
{
    return report(p->found, message, word);
}

static char char_at(const parser *p, const char *at)
{
    return (char)(at < p->end ? *at : '\0');
}

static char peek(parser *p)
{
    while (is_blank(char_at(p, p->at)))
        p->at++;
    return char_at(p, p->at);
}

static bool take(parser *p, const char *symbol)
{
    const size_t length = strlen(symbol);
    if (p->found->message || !peek(p) || (size_t)(p->end - p->at) < length || memcmp(p->at, symbol, length) != 0)
        return false;
    p->at += length;
    return true;
}

/* The name, number or character that comes next. A name may end in primes, as a velocity's does in a model. */
static span next_word(parser *p)
{
    const char first = peek(p);
    const char *end = p->at;
    while (is_letter(char_at(p, end)) || is_digit(char_at(p, end)) || (char_at(p, end) == '.' && !is_letter(first)))
        end++;
    while (is_letter(first) && char_at(p, end) == '\'')
        end++;
    if (end == p->at && first)
        for (end++; ((unsigned char)char_at(p, end) & 0xC0U) == 0x80U;) /* the rest of a UTF-8 character */
            end++;
    return span_between(p->at, end);
}

static int unexpected(parser *p, const char *message)
{
    return fail(p, message, next_word(p));
}

/* What is wrong with giving an operation these operands, of which some are vectors; NULL if nothing is. */
static const char *misuse_of_vectors(opcode op, bool a, bool b, bool c)
{
    switch (op) {
    case OP_NEGATE: return NULL;
    case OP_ADD:
    case OP_SUBTRACT: return a == b ? NULL : "a vector and a scalar do not add; a vector of zeros is 0*x";
    case OP_MULTIPLY: return a && b ? "two vectors do not multiply; their scalar product is dot(a, b)" : NULL;
    case OP_DIVIDE: return b ? "nothing can be divided by a vector" : NULL;
    case OP_DOT: return a && b ? NULL : "dot takes two vectors";
    case OP_ACCELERATION:
    case OP_UNDAMPED: return !a && b && c ? NULL : "the force takes a time, a position and a velocity, in that order";
    case OP_IF: return !a && b == c ? NULL : "if takes a scalar, and then two vectors or two scalars";
    default: return a || b ? "this takes scalars, not vectors; a vector's length is sqrt(dot(a, a))" : NULL;
    }
}

/* `word` is the operator or the function's name. */
static int combine(parser *p, span word, node wanted)
{
    const char *misuse =
        misuse_of_vectors(wanted.op, node_at(p->g, wanted.in[0]).is_vector, node_at(p->g, wanted.in[1]).is_vector,
                          node_at(p->g, wanted.in[2]).is_vector);
    if (misuse && !p->names->is_ours)
        fail(p, misuse, word);
    return p->found->message ? 0 : sb_graph_add(p->g, wanted);
}

/* Reads the right operand of the one-character operator that has just been taken. */
static int operate(parser *p, opcode op, int left, int (*operand)(parser *))
{
    const span symbol = {p->at - 1, 1};
    const int right = operand(p);
    return combine(p, symbol, (node){.op = op, .in = {left, right}});
}

/* strtod expects the decimal point of the embedding program's locale, so it gets none: 1.25e3 becomes 125e1.
 * NaN if the mantissa is not digits with at most one point among them. */
static double decimal_value(span mantissa, long exponent)
{
    char text[LONGEST_NUMBER + 16];
    size_t digits = 0;
    int points = 0;
    for (size_t i = 0; i < mantissa.length; i++) {
        if (mantissa.start[i] == '.') {
            points++;
        } else {
            text[digits++] = mantissa.start[i];
            exponent -= points;
        }
    }
    (void)snprintf(text + digits, sizeof text - digits, "e%ld", exponent);
    return digits > 0 && points <= 1 ? strtod(text, NULL) : (double)NAN;
}

static int number(parser *p)
{
    const char *end = p->at;
    while (is_digit(char_at(p, end)) || char_at(p, end) == '.')
        end++;
    const span mantissa = span_between(p->at, end);
    const bool is_signed = char_at(p, end + 1) == '+' || char_at(p, end + 1) == '-';
    long exponent = 0;
    if ((char_at(p, end) == 'e' || char_at(p, end) == 'E') && is_digit(char_at(p, end + 1 + is_signed))) {
        exponent = strtol(end + 1, NULL, 10);
        exponent = exponent < -HUGE_EXPONENT ? -HUGE_EXPONENT : exponent > HUGE_EXPONENT ? HUGE_EXPONENT : exponent;
        for (end += 1 + is_signed; is_digit(char_at(p, end));)
            end++;
    }
    const span word = span_between(p->at, end);
    if (word.length >= LONGEST_NUMBER)
        return fail(p, "this number is past the limit on digits", word);
    const double value = decimal_value(mantissa, exponent);
    if (!isfinite(value))
        return fail(p, "this is not a finite number", word);
    p->at = end;
    return sb_constant(p->g, value);
}

static int formula(parser *p);

static bool is_time(const parser *p, int place)
{
    return node_at(p->g, place).op == OP_TIME;
}

/* So that sign(t - 3.7) is 0 in the step that starts at 3.7, however that time rounds. */
static int as_time_gap(parser *p, int place)
{
    const node n = node_at(p->g, place);
    const bool is_gap = n.op == OP_SUBTRACT && (is_time(p, n.in[0]) || is_time(p, n.in[1]));
    return is_gap ? sb_binary(p->g, OP_TIME_GAP, n.in[0], n.in[1]) : place;
}

/* Squares and cubes are common, and a multiplication is twenty times as fast as pow. */
static int power(parser *p, span word, int base, int exponent)
{
    const node n = node_at(p->g, exponent);
    if (node_at(p->g, base).is_vector || !(is_constant(n, 2) || is_constant(n, 3)))
        return combine(p, word, (node){.op = OP_POW, .in = {base, exponent}});
    const int square = sb_binary(p->g, OP_MULTIPLY, base, base);
    return n.value == 2 ? square : sb_binary(p->g, OP_MULTIPLY, square, base);
}

/* OPCODES if there is none. */
static opcode function_named(const parser *p, span word)
{
    for (opcode op = 0; op < OPCODES; op++)
        if ((sb_operations[op].is_function || (p->names->is_ours && sb_operations[op].name)) &&
            spells(word, sb_operations[op].name) &&
            (p->names->has_vectors || sb_operations[op].in_c != SPELT_SPECIALLY))
            return op;
    return OPCODES;
}

static int call(parser *p, span word, opcode op)
{
    node wanted = {.op = op, .in = {formula(p)}};
    for (int i = 1; i < arity_of(op); i++)
        wanted.in[i] = take(p, ",") ? formula(p)
                       : arity_of(op) == 2
                           ? unexpected(p, "this function takes two arguments, with a comma between them")
                           : unexpected(p, "this function takes three arguments, with commas between them");
    if (!take(p, ")"))
        return unexpected(p, peek(p) == ',' ? "the function takes no more arguments" : "expected ')'");
    if (op == OP_SIGN)
        wanted.in[0] = as_time_gap(p, wanted.in[0]);
    return op == OP_POW ? power(p, word, wanted.in[0], wanted.in[1]) : combine(p, word, wanted);
}

/* A name is a function only before a bracket, so that a new function takes no name from a user's parameter. */
static int name(parser *p)
{
    const span word = next_word(p);
    const opcode function = function_named(p, word);
    const int place = sb_look_up(p->names, word);
    p->at += word.length;
    if (function < OPCODES && take(p, "("))
        return call(p, word, function);
    if (place >= 0)
        return place;
    if (spells(word, "pi"))
        return sb_constant(p->g, 3.14159265358979323846);
    if (function < OPCODES)
        return unexpected(p, "a function needs its argument in brackets");
    return fail(p, peek(p) == '(' ? "unknown function" : "unknown name", word);
}

static int atom(parser *p)
{
    const char next = peek(p);
    if (is_digit(next) || next == '.')
        return number(p);
    if (is_letter(next))
        return name(p);
    if (!take(p, "("))
        return unexpected(p, "expected a number, a name or '('");
    const int value = formula(p);
    return take(p, ")") ? value : unexpected(p, "expected an operator or ')'");
}

static int signed_power(parser *p)
{
    if (p->depth > SB_MAX_FORMULA_DEPTH)
        return unexpected(p, "the nesting is past the limit of 200 levels");
    p->depth++;
    int value = 0;
    if (take(p, "-")) {
        value = sb_unary(p->g, OP_NEGATE, signed_power(p));
    } else if (take(p, "+")) {
        value = signed_power(p);
    } else {
        value = atom(p);
        if (take(p, "^") || take(p, "**")) {
            const span symbol = {p->at - 1, 1};
            value = power(p, symbol, value, signed_power(p));
        }
    }
    p->depth--;
    return value;
}

static int product(parser *p)
{
    int value = signed_power(p);
    for (;;) {
        if (take(p, "*"))
            value = operate(p, OP_MULTIPLY, value, signed_power);
        else if (take(p, "/"))
            value = operate(p, OP_DIVIDE, value, signed_power);
        else
            return value;
    }
}

static int sum(parser *p)
{
    int value = product(p);
    for (;;) {
        if (take(p, "+"))
            value = operate(p, OP_ADD, value, product);
        else if (take(p, "-"))
            value = operate(p, OP_SUBTRACT, value, product);
        else
            return value;
    }
}

static int formula(parser *p)
{
    const int left = sum(p);
    const char relation = peek(p);
    if (!take(p, "<") && !take(p, ">"))
        return left;
    const span symbol = {p->at - 1, 1};
    const opcode op = char_at(p, p->at) == '=' && take(p, "=") ? OP_AT_MOST : OP_LESS;
    const int right = sum(p);
    if (peek(p) == '<' || peek(p) == '>')
        return unexpected(p, "comparisons do not chain; for a < b < c write (a < b)*(b < c)");
    node wanted = {.op = op, .in = {relation == '<' ? left : right, relation == '<' ? right : left}};
    if (is_time(p, left) || is_time(p, right)) {
        wanted.in[0] = combine(p, symbol, (node){.op = OP_TIME_GAP, .in = {wanted.in[0], wanted.in[1]}});
        wanted.in[1] = sb_constant(p->g, 0);
    }
    return combine(p, symbol, wanted);
}

int sb_parse(const scope *names, span text, mistake *found)
{
    parser p = {names, names->nodes, text.start, end_of(text), 0, found};
    if (text.length > SB_MAX_FORMULA_LENGTH)
        fail(&p, "the formula is past the limit of 10000 characters", (span){text.start + SB_MAX_FORMULA_LENGTH, 0});
    const int value = found->message ? 0 : formula(&p);
    if (peek(&p))
        unexpected(&p, peek(&p) == ')' ? "this ')' closes nothing" : "expected an operator");
    return found->message ? 0 : value;
}

span sb_assign(scope *names, span key, span formula_text, mistake *found)
{
    opcode op = OP_ADD;
    const span symbol = {end_of(key) - 1, 1};
    while (op <= OP_DIVIDE && !spells(symbol, sb_operations[op].name))
        op++;
    const span target = op <= OP_DIVIDE ? trimmed((span){key.start, key.length - 1}) : key;
    if (!is_name(target))
        report(found,
               *symbol.start == '\'' ? "a line runs like code, so assign to the name itself, without the prime"
                                     : "this is not a name: use letters, digits and _",
               key);
    int value = sb_parse(names, formula_text, found);
    if (op <= OP_DIVIDE) {
        parser p = {.names = names, .g = names->nodes, .found = found};
        value = combine(&p, symbol, (node){.op = op, .in = {sb_parse(names, target, found), value}});
    }
    sb_bind(names, target, value);
    return target;
}

double sb_parse_constant(const scope *names, span text, mistake *found)
{
    const node n = node_at(names->nodes, sb_parse(names, text, found));
    if (n.op != OP_CONSTANT)
        report(found, "this is not a finite number", text);
    return n.value;
}
