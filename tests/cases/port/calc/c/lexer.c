#include <ctype.h>
#include <limits.h>
#include <string.h>
#include "calc.h"

static int peek(const Lexer *lx)
{
    return lx->pos < lx->len ? (unsigned char)lx->text[lx->pos] : -1;
}

static void scan_number(Lexer *lx)
{
    long long whole = 0;
    double frac = 0, scale = 1;
    for (; isdigit(peek(lx)); lx->pos++) {
        int digit = peek(lx) - '0';
        if (whole > (LLONG_MAX - digit) / 10)
            fail("number too large");
        whole = whole * 10 + digit;
    }
    if (peek(lx) != '.') {
        lx->number = make_int(whole);
        return;
    }
    for (lx->pos++; isdigit(peek(lx)); lx->pos++) {
        frac = frac * 10 + (peek(lx) - '0');
        scale *= 10;
    }
    lx->number = make_real((double)whole + frac / scale);
}

static void scan_name(Lexer *lx)
{
    size_t n = 0;
    while (isalnum(peek(lx)) || peek(lx) == '_') {
        if (n == MAX_NAME)
            fail("name too long");
        lx->name[n++] = lx->text[lx->pos++];
    }
    lx->name[n] = '\0';
}

void next_token(Lexer *lx)
{
    int c;
    while ((c = peek(lx)) == ' ' || c == '\t')
        lx->pos++;
    lx->start = lx->pos;
    if (c < 0 || c == '#') {
        lx->token = T_END;
    } else if (isdigit(c)) {
        scan_number(lx);
        lx->token = T_NUMBER;
    } else if (isalpha(c) || c == '_') {
        scan_name(lx);
        lx->token = T_NAME;
    } else if (c != 0 && strchr("+-*/%^(),=", c)) {
        lx->token = c;
        lx->pos++;
    } else {
        fail("stray byte 0x%02x at column %zu", c, lx->start + 1);
    }
}
