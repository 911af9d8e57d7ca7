#ifndef CALC_H
#define CALC_H

#include <stddef.h>

#define MAX_NAME 15
#define MAX_ARGS 8

/* Any other token is its own character. */
enum { T_END = 256, T_NUMBER, T_NAME };
enum node_kind { N_NUMBER, N_VAR, N_ASSIGN, N_NEG, N_BINARY, N_CALL };

typedef struct {
    int is_real;
    long long i;
    double d;
} Value;

typedef struct {
    const char *text;
    size_t len, pos, start;
    int token;
    Value number;
    char name[MAX_NAME + 1];
} Lexer;

typedef struct Node {
    enum node_kind kind;
    int op, nkids;
    Value number;
    char name[MAX_NAME + 1];
    struct Node *kids[MAX_ARGS];
    struct Node *older; /* allocation chain, so a failed parse leaks nothing */
} Node;

_Noreturn void fail(const char *fmt, ...);
void next_token(Lexer *lx);
Node *parse_line(const char *text, size_t len);
void free_nodes(void);
Value make_int(long long i);
Value make_real(double d);
Value eval(const Node *n);
void print_value(Value v);
void list_vars(void);

#endif
