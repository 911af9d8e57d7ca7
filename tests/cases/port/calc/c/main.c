/* calc: evaluates one expression for each line of standard input. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "calc.h"

static jmp_buf recover;
static char message[128];

void fail(const char *fmt, ...)
{
    va_list ap;
    va_start(ap, fmt);
    vsnprintf(message, sizeof message, fmt, ap);
    va_end(ap);
    longjmp(recover, 1);
}

static int run_line(const char *text, size_t len)
{
    Node *tree;
    if (setjmp(recover))
        return -1;
    if (len == 5 && memcmp(text, ":vars", 5) == 0) {
        list_vars();
    } else if ((tree = parse_line(text, len))) {
        Value v = eval(tree);
        if (tree->kind != N_ASSIGN)
            print_value(v);
    }
    return 0;
}

int main(int argc, char **argv)
{
    char *line = NULL;
    size_t cap = 0;
    ssize_t len;
    int status = 0, keep_going = argc == 2 && strcmp(argv[1], "-k") == 0;
    if (argc > 1 && !keep_going) {
        fputs("usage: calc [-k]\n", stderr);
        return 2;
    }
    for (int n = 1; (!status || keep_going) && (len = getline(&line, &cap, stdin)) > 0; n++) {
        if (run_line(line, (size_t)len - (line[len - 1] == '\n')) < 0) {
            fflush(stdout);
            fprintf(stderr, "line %d: %s\n", n, message);
            status = 1;
        }
        free_nodes();
    }
    free(line);
    return status;
}
