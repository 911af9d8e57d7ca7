/* tally: statistics and grouping for CSV files. */
#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEY_WIDTH 12

enum { OK, ERR_IO, ERR_USAGE, ERR_DATA };

struct row {
    char **fields;
    size_t count;
};

struct table {
    struct row *rows; /* the first is the header */
    size_t count;
};

struct date {
    int year, month, day;
};

struct group {
    const char *key;
    size_t count;
    double sum;
};

struct map {
    struct group *slots;
    size_t capacity, used;
};

static void *resize(void *p, size_t size)
{
    p = realloc(p, size);
    if (!p)
        abort();
    return p;
}

static char *read_file(const char *path)
{
    FILE *f = fopen(path, "rb");
    char *text = NULL;
    size_t len = 0, got;

    if (!f)
        return NULL;
    do {
        text = resize(text, len + 4097);
        got = fread(text + len, 1, 4096, f);
        len += got;
    } while (got > 0);
    text[len] = '\0';
    if (ferror(f)) {
        free(text);
        text = NULL;
    }
    fclose(f);
    return text;
}

/* Unquotes a field in place. Returns the byte that ended it, or -1. */
static int parse_field(char **cursor)
{
    char *in = *cursor, *out = in;
    int end;

    if (*in == '"') {
        for (in++; *in != '"' || in[1] == '"'; in++) {
            if (!*in)
                return -1;
            if (*in == '"')
                in++;
            *out++ = *in;
        }
        in++;
    } else {
        in = out = in + strcspn(in, ",\r\n");
    }
    if (in[0] == '\r' && in[1] == '\n')
        in++;
    end = *in;
    if (end && end != ',' && end != '\n')
        return -1;
    *cursor = end ? in + 1 : in;
    *out = '\0';
    return end;
}

static int parse_row(char **cursor, struct row *row)
{
    int end;

    row->fields = NULL;
    row->count = 0;
    do {
        row->fields = resize(row->fields, (row->count + 1) * sizeof *row->fields);
        row->fields[row->count++] = *cursor;
        end = parse_field(cursor);
    } while (end == ',');
    return end < 0 ? -1 : 0;
}

static int parse_table(char *text, struct table *t)
{
    do {
        struct row *row;

        t->rows = resize(t->rows, (t->count + 1) * sizeof *t->rows);
        row = &t->rows[t->count++];
        if (parse_row(&text, row) < 0) {
            fprintf(stderr, "tally: row %zu: malformed field\n", t->count);
            return ERR_DATA;
        }
        if (row->count != t->rows[0].count) {
            fprintf(stderr, "tally: row %zu: %zu fields, expected %zu\n", t->count,
                    row->count, t->rows[0].count);
            return ERR_DATA;
        }
    } while (*text);
    return OK;
}

static void free_table(struct table *t)
{
    for (size_t i = 0; i < t->count; i++)
        free(t->rows[i].fields);
    free(t->rows);
}

static int find_column(const struct table *t, const char *name, size_t *column)
{
    for (size_t i = 0; i < t->rows[0].count; i++) {
        if (strcmp(t->rows[0].fields[i], name) == 0) {
            *column = i;
            return 1;
        }
    }
    fprintf(stderr, "tally: no column %s\n", name);
    return 0;
}

/* Plain decimals only; anything else counts as a missing value. */
static int parse_number(const char *s, double *out)
{
    char *end;

    if (s[strspn(s, "+-.0123456789")])
        return 0;
    *out = strtod(s, &end);
    return end != s && !*end && fabs(*out) < 1e15;
}

static int is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static int days_in_month(int year, int month)
{
    static const int days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };

    return days[month - 1] + (month == 2 && is_leap(year));
}

static int read_digits(const char *s, int n)
{
    int value = 0;

    for (int i = 0; i < n; i++) {
        if (!isdigit((unsigned char)s[i]))
            return -1;
        value = value * 10 + (s[i] - '0');
    }
    return value;
}

static int parse_date(const char *s, struct date *d)
{
    if (strlen(s) != 10 || s[4] != '-' || s[7] != '-')
        return 0;
    d->year = read_digits(s, 4);
    d->month = read_digits(s + 5, 2);
    d->day = read_digits(s + 8, 2);
    return d->year >= 1 && d->month >= 1 && d->month <= 12 && d->day >= 1 &&
           d->day <= days_in_month(d->year, d->month);
}

/* Day 0 is Monday, 0001-01-01. */
static int day_number(const struct date *d)
{
    int y = d->year - 1;
    int n = y * 365 + y / 4 - y / 100 + y / 400;

    for (int m = 1; m < d->month; m++)
        n += days_in_month(d->year, m);
    return n + d->day - 1;
}

static void print_date(const char *label, const struct date *d)
{
    static const char *names[] = { "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun" };

    printf("%s %04d-%02d-%02d %s\n", label, d->year, d->month, d->day, names[day_number(d) % 7]);
}

static uint32_t hash_key(const char *key)
{
    uint32_t h = 2166136261u;

    while (*key)
        h = (h ^ (unsigned char)*key++) * 16777619u;
    return h;
}

static struct group *map_probe(const struct map *m, const char *key)
{
    size_t i = hash_key(key) % m->capacity;

    while (m->slots[i].key && strcmp(m->slots[i].key, key) != 0)
        i = (i + 1) % m->capacity;
    return &m->slots[i];
}

static void map_grow(struct map *m)
{
    struct map old = *m;

    m->capacity = old.capacity ? old.capacity * 2 : 4;
    m->slots = calloc(m->capacity, sizeof *m->slots);
    if (!m->slots)
        abort();
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *map_probe(m, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

static void map_add(struct map *m, const char *key, double value)
{
    struct group *g;

    if (m->used * 4 >= m->capacity * 3)
        map_grow(m);
    g = map_probe(m, key);
    if (!g->key) {
        g->key = key;
        m->used++;
    }
    g->count++;
    g->sum += value;
}

static int compare_doubles(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;

    return (x > y) - (x < y);
}

/* Largest sum first, then by key. */
static int compare_groups(const void *a, const void *b)
{
    const struct group *x = a, *y = b;

    if (x->sum != y->sum)
        return x->sum > y->sum ? -1 : 1;
    return strcmp(x->key, y->key);
}

static double mean(const double *v, size_t n)
{
    double sum = 0;

    for (size_t i = 0; i < n; i++)
        sum += v[i];
    return sum / (double)n;
}

static double deviation(const double *v, size_t n)
{
    double centre = mean(v, n), squares = 0;

    if (n < 2)
        return 0;
    for (size_t i = 0; i < n; i++)
        squares += (v[i] - centre) * (v[i] - centre);
    return sqrt(squares / (double)(n - 1));
}

static double percentile(const double *sorted, size_t n, int percent)
{
    double rank = (double)(n - 1) * percent / 100;
    size_t low = (size_t)rank;
    size_t high = low + 1 < n ? low + 1 : low;

    return sorted[low] + (sorted[high] - sorted[low]) * (rank - (double)low);
}

/* Pads or cuts to a width in characters; buf needs width bytes more than text. */
static void fit_cell(char *buf, const char *text, size_t width)
{
    size_t chars = 0;
    char *last = buf;

    for (; *text; text++) {
        if ((*text & 0xc0) != 0x80) {
            if (chars++ == width) {
                strcpy(last, "~");
                return;
            }
            last = buf;
        }
        *buf++ = *text == '\n' ? ' ' : *text;
    }
    memset(buf, ' ', width - chars);
    buf[width - chars] = '\0';
}

static int cmd_stats(const struct table *t, const char *name)
{
    static const int percents[] = { 0, 25, 50, 90, 100 };
    size_t column, n = 0;
    double *v;

    if (!find_column(t, name, &column))
        return ERR_DATA;
    v = resize(NULL, t->count * sizeof *v);
    for (size_t i = 1; i < t->count; i++)
        n += parse_number(t->rows[i].fields[column], &v[n]);
    printf("count %zu of %zu\n", n, t->count - 1);
    if (n > 0) {
        qsort(v, n, sizeof *v, compare_doubles);
        printf("mean  %9.3f\n", mean(v, n));
        printf("dev   %9.3f\n", deviation(v, n));
        for (int i = 0; i < 5; i++)
            printf("p%-4d %9.3f\n", percents[i], percentile(v, n, percents[i]));
    }
    free(v);
    return OK;
}

static int cmd_group(const struct table *t, const char *key_name, const char *value_name)
{
    struct map m = { NULL, 0, 0 };
    size_t key, column, n = 0;
    double value;

    if (!find_column(t, key_name, &key) || !find_column(t, value_name, &column))
        return ERR_DATA;
    for (size_t i = 1; i < t->count; i++)
        if (parse_number(t->rows[i].fields[column], &value))
            map_add(&m, t->rows[i].fields[key], value);
    for (size_t i = 0; i < m.capacity; i++)
        if (m.slots[i].key)
            m.slots[n++] = m.slots[i];
    if (n > 0)
        qsort(m.slots, n, sizeof *m.slots, compare_groups);
    for (size_t i = 0; i < n; i++) {
        const struct group *g = &m.slots[i];
        char *cell = resize(NULL, strlen(g->key) + KEY_WIDTH + 1);

        fit_cell(cell, g->key, KEY_WIDTH);
        printf("%s %3zu %9.2f %9.2f\n", cell, g->count, g->sum, g->sum / (double)g->count);
        free(cell);
    }
    free(m.slots);
    return OK;
}

static int cmd_span(const struct table *t, const char *name)
{
    struct date d, first = { 9999, 12, 31 }, last = { 1, 1, 1 };
    size_t column;

    if (!find_column(t, name, &column))
        return ERR_DATA;
    for (size_t i = 1; i < t->count; i++) {
        if (!parse_date(t->rows[i].fields[column], &d)) {
            fprintf(stderr, "tally: row %zu: bad date %s\n", i + 1, t->rows[i].fields[column]);
            return ERR_DATA;
        }
        if (day_number(&d) < day_number(&first))
            first = d;
        if (day_number(&d) > day_number(&last))
            last = d;
    }
    if (t->count > 1) {
        print_date("from", &first);
        print_date("to  ", &last);
        printf("days %d\n", day_number(&last) - day_number(&first) + 1);
    }
    return OK;
}

int main(int argc, char **argv)
{
    int stats = argc == 4 && strcmp(argv[1], "stats") == 0;
    int span = argc == 4 && strcmp(argv[1], "span") == 0;
    int group = argc == 5 && strcmp(argv[1], "group") == 0;
    struct table t = { NULL, 0 };
    char *text;
    int status;

    if (!stats && !span && !group) {
        fputs("usage: tally stats|span FILE COLUMN, or tally group FILE KEY COLUMN\n", stderr);
        return ERR_USAGE;
    }
    text = read_file(argv[2]);
    if (!text) {
        fprintf(stderr, "tally: cannot read %s\n", argv[2]);
        return ERR_IO;
    }
    status = parse_table(text, &t);
    if (status == OK) {
        if (stats)
            status = cmd_stats(&t, argv[3]);
        else if (span)
            status = cmd_span(&t, argv[3]);
        else
            status = cmd_group(&t, argv[3], argv[4]);
    }
    free_table(&t);
    free(text);
    return status;
}
