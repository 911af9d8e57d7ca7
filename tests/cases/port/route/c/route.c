/* route: cheapest paths, reach and regions on a terrain map read from standard input. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SIDE 64
#define MAX_CELLS (MAX_SIDE * MAX_SIDE)
#define UNREACHED UINT32_MAX

typedef struct {
    int width, height;
    char tiles[MAX_CELLS];
} Grid;

typedef struct {
    uint64_t words[MAX_CELLS / 64];
} Bitset;

typedef struct {
    uint32_t cost;
    int cell;
} Entry;

typedef struct {
    Entry *items;
    size_t len, cap;
} Heap;

typedef struct {
    uint32_t cost[MAX_CELLS];
    int from[MAX_CELLS];
} Search;

typedef struct {
    int parent[MAX_CELLS];
    int size[MAX_CELLS];
} Forest;

static void bit_set(Bitset *b, int i)
{
    b->words[i / 64] |= (uint64_t)1 << (i % 64);
}

static int bit_test(const Bitset *b, int i)
{
    return (b->words[i / 64] >> (i % 64)) & 1;
}

static int bit_count(const Bitset *b)
{
    int n = 0;

    for (int i = 0; i < MAX_CELLS / 64; i++)
        for (uint64_t w = b->words[i]; w; w &= w - 1)
            n++;
    return n;
}

static int entry_before(Entry a, Entry b)
{
    return a.cost != b.cost ? a.cost < b.cost : a.cell < b.cell;
}

static void heap_push(Heap *h, uint32_t cost, int cell)
{
    Entry e = { cost, cell };
    size_t i;

    if (h->len == h->cap) {
        h->cap = h->cap ? h->cap * 2 : 4;
        h->items = realloc(h->items, h->cap * sizeof *h->items);
        if (!h->items)
            abort();
    }
    for (i = h->len++; i > 0 && entry_before(e, h->items[(i - 1) / 2]); i = (i - 1) / 2)
        h->items[i] = h->items[(i - 1) / 2];
    h->items[i] = e;
}

static int heap_pop(Heap *h, Entry *out)
{
    size_t i = 0, child;
    Entry last;

    if (h->len == 0)
        return 0;
    *out = h->items[0];
    last = h->items[--h->len];
    while ((child = 2 * i + 1) < h->len) {
        if (child + 1 < h->len && entry_before(h->items[child + 1], h->items[child]))
            child++;
        if (!entry_before(h->items[child], last))
            break;
        h->items[i] = h->items[child];
        i = child;
    }
    h->items[i] = last;
    return 1;
}

/* The cost of stepping onto a tile: 0 for a wall, -1 for no tile at all. */
static int tile_cost(int tile)
{
    switch (tile) {
    case '#': return 0;
    case '=': return 1;
    case '.': return 2;
    case '^': return 5;
    case '~': return 9;
    default: return -1;
    }
}

static int add_row(Grid *g, const char *line, size_t len)
{
    if (len == 0 || len > MAX_SIDE || g->height == MAX_SIDE ||
        (g->height > 0 && (int)len != g->width)) {
        fprintf(stderr, "route: row %d does not fit\n", g->height);
        return -1;
    }
    for (size_t x = 0; x < len; x++) {
        if (tile_cost(line[x]) < 0) {
            fprintf(stderr, "route: unknown tile at %zu,%d\n", x, g->height);
            return -1;
        }
    }
    g->width = (int)len;
    memcpy(g->tiles + g->height++ * g->width, line, len);
    return 0;
}

static int read_grid(FILE *in, Grid *g)
{
    char *line = NULL;
    size_t cap = 0;
    ssize_t len;
    int rc = 0;

    g->width = g->height = 0;
    while (rc == 0 && (len = getline(&line, &cap, in)) > 0)
        rc = add_row(g, line, (size_t)len - (line[len - 1] == '\n'));
    free(line);
    if (rc == 0 && g->height == 0) {
        fputs("route: empty map\n", stderr);
        rc = -1;
    }
    return rc;
}

/* Reads a number up to 65535 that ends at the given byte. Returns what follows, or NULL. */
static const char *parse_uint(const char *s, char end, int *out)
{
    const char *p = s;

    for (*out = 0; *p >= '0' && *p <= '9'; p++) {
        *out = *out * 10 + (*p - '0');
        if (*out > 65535)
            return NULL;
    }
    return p > s && *p == end ? p + 1 : NULL;
}

static int parse_cell(const Grid *g, const char *text)
{
    int x, y;
    const char *rest = parse_uint(text, ',', &x);

    if (!rest || !parse_uint(rest, '\0', &y) || x >= g->width || y >= g->height ||
        tile_cost(g->tiles[y * g->width + x]) == 0) {
        fprintf(stderr, "route: cannot stand at %s\n", text);
        return -1;
    }
    return y * g->width + x;
}

static int neighbours(const Grid *g, int cell, int out[4])
{
    static const int dx[] = { 0, 1, 0, -1 }, dy[] = { -1, 0, 1, 0 };
    int n = 0;

    for (int d = 0; d < 4; d++) {
        int x = cell % g->width + dx[d], y = cell / g->width + dy[d];

        if (x < 0 || y < 0 || x >= g->width || y >= g->height)
            continue;
        if (tile_cost(g->tiles[y * g->width + x]) > 0)
            out[n++] = y * g->width + x;
    }
    return n;
}

static void dijkstra(const Grid *g, int start, Search *s)
{
    Heap heap = { NULL, 0, 0 };
    Entry e;

    for (int i = 0; i < g->width * g->height; i++) {
        s->cost[i] = UNREACHED;
        s->from[i] = -1;
    }
    s->cost[start] = 0;
    heap_push(&heap, 0, start);
    while (heap_pop(&heap, &e)) {
        int next[4], n = neighbours(g, e.cell, next);

        for (int i = 0; i < n; i++) {
            uint32_t cost = e.cost + (uint32_t)tile_cost(g->tiles[next[i]]);

            if (cost < s->cost[next[i]]) {
                s->cost[next[i]] = cost;
                s->from[next[i]] = e.cell;
                heap_push(&heap, cost, next[i]);
            }
        }
    }
    free(heap.items);
}

static int trace_back(const Search *s, int goal, int *path)
{
    int n = 0;

    for (int cell = goal; cell >= 0; cell = s->from[cell])
        n++;
    for (int cell = goal, i = n; cell >= 0; cell = s->from[cell])
        path[--i] = cell;
    return n;
}

static char heading(int width, int from, int to)
{
    if (from / width == to / width)
        return to > from ? 'E' : 'W';
    return to > from ? 'S' : 'N';
}

static void print_moves(int width, const int *path, int n)
{
    fputs("moves", stdout);
    for (int i = 1, run; i < n; i += run) {
        char dir = heading(width, path[i - 1], path[i]);

        run = 1;
        while (i + run < n && heading(width, path[i + run - 1], path[i + run]) == dir)
            run++;
        printf(" %d%c", run, dir);
    }
    putchar('\n');
}

static void render(const Grid *g, const Bitset *marks)
{
    for (int y = 0; y < g->height; y++) {
        for (int i = y * g->width; i < (y + 1) * g->width; i++)
            putchar(bit_test(marks, i) ? '*' : g->tiles[i]);
        putchar('\n');
    }
}

static void forest_init(Forest *f, int n)
{
    for (int i = 0; i < n; i++) {
        f->parent[i] = i;
        f->size[i] = 1;
    }
}

static int forest_find(Forest *f, int i)
{
    if (f->parent[i] != i)
        f->parent[i] = forest_find(f, f->parent[i]);
    return f->parent[i];
}

static void forest_union(Forest *f, int a, int b)
{
    a = forest_find(f, a);
    b = forest_find(f, b);
    if (a == b)
        return;
    if (f->size[a] < f->size[b]) {
        int t = a;
        a = b;
        b = t;
    }
    f->parent[b] = a;
    f->size[a] += f->size[b];
}

static int do_path(const Grid *g, const char *from, const char *to)
{
    static Search s;
    static int path[MAX_CELLS];
    Bitset marks = { { 0 } };
    int start, goal, n;

    if ((start = parse_cell(g, from)) < 0 || (goal = parse_cell(g, to)) < 0)
        return 2;
    dijkstra(g, start, &s);
    if (s.cost[goal] == UNREACHED) {
        fputs("route: no way through\n", stderr);
        return 1;
    }
    n = trace_back(&s, goal, path);
    for (int i = 0; i < n; i++)
        bit_set(&marks, path[i]);
    printf("cost %u in %d steps\n", (unsigned)s.cost[goal], n - 1);
    print_moves(g->width, path, n);
    render(g, &marks);
    return 0;
}

static int do_reach(const Grid *g, const char *from, const char *limit)
{
    static Search s;
    Bitset marks = { { 0 } };
    int start = parse_cell(g, from), budget;

    if (start < 0)
        return 2;
    if (!parse_uint(limit, '\0', &budget)) {
        fprintf(stderr, "route: bad budget %s\n", limit);
        return 2;
    }
    dijkstra(g, start, &s);
    for (int i = 0; i < g->width * g->height; i++)
        if (s.cost[i] <= (uint32_t)budget)
            bit_set(&marks, i);
    printf("%d cells within %d\n", bit_count(&marks), budget);
    render(g, &marks);
    return 0;
}

static int do_regions(const Grid *g)
{
    static Forest f;
    Bitset seen = { { 0 } };
    int cells = g->width * g->height;

    forest_init(&f, cells);
    for (int i = 0; i < cells; i++) {
        int next[4], n = g->tiles[i] == '#' ? 0 : neighbours(g, i, next);

        for (int k = 0; k < n; k++)
            forest_union(&f, i, next[k]);
    }
    for (int i = 0; i < cells; i++) {
        int root;

        if (g->tiles[i] == '#')
            continue;
        root = forest_find(&f, i);
        if (!bit_test(&seen, root)) {
            bit_set(&seen, root);
            printf("%d,%d size %d\n", i % g->width, i / g->width, f.size[root]);
        }
    }
    printf("%d regions\n", bit_count(&seen));
    return 0;
}

int main(int argc, char **argv)
{
    static Grid grid;

    if (argc == 4 && strcmp(argv[1], "path") == 0)
        return read_grid(stdin, &grid) ? 2 : do_path(&grid, argv[2], argv[3]);
    if (argc == 4 && strcmp(argv[1], "reach") == 0)
        return read_grid(stdin, &grid) ? 2 : do_reach(&grid, argv[2], argv[3]);
    if (argc == 2 && strcmp(argv[1], "regions") == 0)
        return read_grid(stdin, &grid) ? 2 : do_regions(&grid);
    fputs("route: expected path X,Y X,Y or reach X,Y BUDGET or regions\n", stderr);
    return 2;
}
