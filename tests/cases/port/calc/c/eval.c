#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "calc.h"

#define AS_REAL(v) ((v).is_real ? (v).d : (double)(v).i)

static struct var {
    char name[MAX_NAME + 1];
    Value value;
    struct var *next;
} *vars;

Value make_int(long long i)
{
    return (Value){ 0, i, 0 };
}

Value make_real(double d)
{
    if (!isfinite(d))
        fail("result is not finite");
    return (Value){ 1, 0, d };
}

void print_value(Value v)
{
    char buf[400];
    int n;
    if (!v.is_real) {
        printf("%lld\n", v.i);
        return;
    }
    n = snprintf(buf, sizeof buf, "%.6f", v.d);
    while (buf[n - 1] == '0' && buf[n - 2] != '.')
        n--;
    printf("%.*s\n", n, buf);
}

/* The list is kept in order of name. */
static Value *find_var(const char *name, int create)
{
    struct var **link = &vars, *v;
    while (*link && strcmp((*link)->name, name) < 0)
        link = &(*link)->next;
    if (*link && strcmp((*link)->name, name) == 0)
        return &(*link)->value;
    if (!create)
        fail("unknown variable %s", name);
    if (!(v = calloc(1, sizeof *v)))
        abort();
    strcpy(v->name, name);
    v->next = *link;
    *link = v;
    return &v->value;
}

void list_vars(void)
{
    for (const struct var *v = vars; v; v = v->next) {
        printf("%s = ", v->name);
        print_value(v->value);
    }
}

static long long int_op(int op, long long a, long long b)
{
    long long r = 1;
    int over = 0;
    switch (op) {
    case '+': over = __builtin_add_overflow(a, b, &r); break;
    case '-': over = __builtin_sub_overflow(a, b, &r); break;
    case '*': over = __builtin_mul_overflow(a, b, &r); break;
    case '^':
        for (; b > 0; b >>= 1) {
            if (b & 1)
                over |= __builtin_mul_overflow(r, a, &r);
            if (b > 1)
                over |= __builtin_mul_overflow(a, a, &a);
        }
        break;
    default:
        over = a == LLONG_MIN && b == -1;
        if (!over)
            r = op == '/' ? a / b : a % b;
    }
    if (over)
        fail("integer overflow");
    return r;
}

static double real_op(int op, double a, double b)
{
    switch (op) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    case '%': return fmod(a, b);
    default: return pow(a, b);
    }
}

static Value apply(int op, Value a, Value b)
{
    if ((op == '/' || op == '%') && AS_REAL(b) == 0)
        fail("division by zero");
    if (a.is_real || b.is_real || (op == '^' && (b.i < 0 || b.i > UINT_MAX)))
        return make_real(real_op(op, AS_REAL(a), AS_REAL(b)));
    return make_int(int_op(op, a.i, b.i));
}

static Value extreme(const Value *args, int n, int largest)
{
    Value best = args[0];
    for (int i = 1; i < n; i++)
        if (largest ? AS_REAL(args[i]) > AS_REAL(best) : AS_REAL(args[i]) < AS_REAL(best))
            best = args[i];
    return best;
}

static long long factorial(long long n)
{
    long long r = 1;
    for (long long i = 2; i <= n; i++)
        r = int_op('*', r, i);
    return r;
}

static Value call_builtin(const char *name, const Value *args, int n)
{
    if (!strcmp(name, "min") || !strcmp(name, "max"))
        return extreme(args, n, name[1] == 'a');
    if (n == 1 && !strcmp(name, "sqrt"))
        return make_real(sqrt(AS_REAL(args[0])));
    if (n == 1 && !strcmp(name, "round"))
        return args[0].is_real ? make_real(round(args[0].d)) : args[0];
    if (n == 1 && !strcmp(name, "fact") && !args[0].is_real && args[0].i >= 0)
        return make_int(factorial(args[0].i));
    fail("no function %s for these arguments", name);
}

Value eval(const Node *n)
{
    Value v[MAX_ARGS] = { { 0, 0, 0 } };
    switch (n->kind) {
    case N_NUMBER: return n->number;
    case N_VAR: return *find_var(n->name, 0);
    case N_ASSIGN:
        v[0] = eval(n->kids[0]);
        return *find_var(n->name, 1) = v[0];
    case N_NEG: return apply('*', eval(n->kids[0]), make_int(-1));
    case N_BINARY:
        v[0] = eval(n->kids[0]); /* the left side first */
        return apply(n->op, v[0], eval(n->kids[1]));
    default:
        for (int i = 0; i < n->nkids; i++)
            v[i] = eval(n->kids[i]);
        return call_builtin(n->name, v, n->nkids);
    }
}
