#include <stdlib.h>
#include <string.h>
#include "calc.h"

static Node *newest;
static Node *parse_expr(Lexer *lx);

static Node *new_node(enum node_kind kind, int op, Node *left, Node *right)
{
    Node *n = calloc(1, sizeof *n);
    if (!n)
        abort();
    *n = (Node){ .kind = kind, .op = op, .kids = { left, right }, .older = newest };
    newest = n;
    return n;
}

void free_nodes(void)
{
    while (newest) {
        Node *n = newest;
        newest = n->older;
        free(n);
    }
}

static int accept_token(Lexer *lx, int token)
{
    if (lx->token != token)
        return 0;
    next_token(lx);
    return 1;
}

static Node *parse_primary(Lexer *lx)
{
    Node *n;
    if (lx->token == T_NUMBER) {
        n = new_node(N_NUMBER, 0, NULL, NULL);
        n->number = lx->number;
        next_token(lx);
        return n;
    }
    if (lx->token == T_NAME) {
        n = new_node(N_VAR, 0, NULL, NULL);
        strcpy(n->name, lx->name);
        next_token(lx);
        if (!accept_token(lx, '('))
            return n;
        n->kind = N_CALL;
        do {
            if (n->nkids == MAX_ARGS)
                fail("too many arguments");
            n->kids[n->nkids++] = parse_expr(lx);
        } while (accept_token(lx, ','));
    } else if (accept_token(lx, '(')) {
        n = parse_expr(lx);
    } else {
        fail("expected a value at column %zu", lx->start + 1);
    }
    if (!accept_token(lx, ')'))
        fail("expected ')' at column %zu", lx->start + 1);
    return n;
}

static Node *parse_unary(Lexer *lx)
{
    if (accept_token(lx, '-'))
        return new_node(N_NEG, 0, parse_unary(lx), NULL);
    Node *base = parse_primary(lx);
    if (accept_token(lx, '^'))
        return new_node(N_BINARY, '^', base, parse_unary(lx));
    return base;
}

static Node *parse_product(Lexer *lx)
{
    Node *n = parse_unary(lx);
    int op;
    while ((op = lx->token) == '*' || op == '/' || op == '%') {
        next_token(lx);
        n = new_node(N_BINARY, op, n, parse_unary(lx));
    }
    return n;
}

static Node *parse_sum(Lexer *lx)
{
    Node *n = parse_product(lx);
    int op;
    while ((op = lx->token) == '+' || op == '-') {
        next_token(lx);
        n = new_node(N_BINARY, op, n, parse_product(lx));
    }
    return n;
}

static Node *parse_expr(Lexer *lx)
{
    Node *n = parse_sum(lx);
    if (accept_token(lx, '=')) {
        if (n->kind != N_VAR)
            fail("only a variable can be assigned");
        n->kind = N_ASSIGN;
        n->kids[0] = parse_expr(lx);
    }
    return n;
}

/* Returns NULL for a line with nothing on it. */
Node *parse_line(const char *text, size_t len)
{
    Lexer lx = { .text = text, .len = len };
    Node *n;
    next_token(&lx);
    if (lx.token == T_END)
        return NULL;
    n = parse_expr(&lx);
    if (lx.token != T_END)
        fail("expected end of line at column %zu", lx.start + 1);
    return n;
}
