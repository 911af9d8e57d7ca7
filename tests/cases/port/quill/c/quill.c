/* quill: spell Unicode names in ASCII and back, one name per input line.
 * Host names use Punycode (RFC 3492), mailboxes modified UTF-7 (RFC 3501). */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define MAX_LINE 255
#define MAX_LABEL 63
#define MAX_TEXT 4096 /* more than any line of MAX_LINE bytes can grow to */

enum { BASE = 36, TMIN = 1, TMAX = 26, SKEW = 38, DAMP = 700, FIRST_BIAS = 72 };
enum { OK, E_LINE, E_UTF8, E_EMPTY, E_LONG, E_HYPHEN, E_DIGIT, E_CUT, E_RANGE, E_PAD, E_PAIR };

struct text {
    uint32_t cp[MAX_TEXT];
    size_t len;
};

typedef int (*convert_fn)(const uint32_t *, size_t, struct text *);

static const char B64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+,";

static const char *error_text(int err)
{
    switch (err) {
    case E_LINE: return "line too long";
    case E_UTF8: return "invalid UTF-8";
    case E_EMPTY: return "empty label";
    case E_LONG: return "label too long";
    case E_HYPHEN: return "hyphen at the edge of a label";
    case E_DIGIT: return "bad digit";
    case E_CUT: return "sequence cut short";
    case E_RANGE: return "value out of range";
    case E_PAD: return "bad padding";
    default: return "unpaired surrogate";
    }
}

static void put(struct text *t, uint32_t c)
{
    if (t->len < MAX_TEXT)
        t->cp[t->len++] = c;
}

static int is_scalar(uint32_t c)
{
    return c <= 0x10FFFF && (c < 0xD800 || c > 0xDFFF);
}

static int utf8_decode(const unsigned char *s, size_t n, struct text *out)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    size_t i = 0;
    while (i < n) {
        uint32_t c = s[i++];
        size_t more = c >= 0xF0 ? 3 : c >= 0xE0 ? 2 : c >= 0xC0 ? 1 : 0;
        if ((c & 0xC0) == 0x80 || c >= 0xF8 || more > n - i)
            return E_UTF8;
        if (more)
            c &= 0x3Fu >> more;
        for (size_t k = 0; k < more; k++, i++) {
            if ((s[i] & 0xC0) != 0x80)
                return E_UTF8;
            c = c << 6 | (s[i] & 0x3F);
        }
        if (c < least[more] || !is_scalar(c))
            return E_UTF8;
        put(out, c);
    }
    return OK;
}

static void print_text(const struct text *t)
{
    static const unsigned lead[] = {0, 0xC0, 0xE0, 0xF0};
    for (size_t i = 0; i < t->len; i++) {
        uint32_t c = t->cp[i];
        int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
        putchar(lead[more] | c >> (6 * more));
        while (more-- > 0)
            putchar(0x80 | (c >> (6 * more) & 0x3F));
    }
    putchar('\n');
}

static uint32_t threshold(uint32_t k, uint32_t bias)
{
    if (k <= bias)
        return TMIN;
    return k >= bias + TMAX ? TMAX : k - bias;
}

static uint32_t adapt(uint32_t delta, uint32_t points, int first)
{
    uint32_t k = 0;
    delta /= first ? DAMP : 2;
    delta += delta / points;
    for (; delta > (BASE - TMIN) * TMAX / 2; k += BASE)
        delta /= BASE - TMIN;
    return k + (BASE - TMIN + 1) * delta / (delta + SKEW);
}

static uint32_t digit_char(uint32_t d)
{
    return d < 26 ? 'a' + d : '0' + (d - 26);
}

static int digit_value(uint32_t c)
{
    if (c >= 'a' && c <= 'z')
        return (int)(c - 'a');
    if (c >= '0' && c <= '9')
        return (int)(c - '0') + 26;
    return -1;
}

static void put_delta(struct text *out, uint32_t q, uint32_t bias)
{
    for (uint32_t k = BASE;; k += BASE) {
        uint32_t t = threshold(k, bias);
        if (q < t)
            break;
        put(out, digit_char(t + (q - t) % (BASE - t)));
        q = (q - t) / (BASE - t);
    }
    put(out, digit_char(q));
}

static int get_delta(const uint32_t *s, size_t n, size_t *pos, uint32_t bias, uint32_t *delta)
{
    uint64_t sum = 0, weight = 1;
    for (uint32_t k = BASE; *pos < n; k += BASE) {
        uint32_t t = threshold(k, bias);
        int d = digit_value(s[(*pos)++]);
        if (d < 0)
            return E_DIGIT;
        sum += (uint64_t)d * weight;
        if (sum > INT32_MAX)
            return E_RANGE;
        if ((uint32_t)d < t) {
            *delta = (uint32_t)sum;
            return OK;
        }
        weight *= BASE - t;
    }
    return E_CUT;
}

static void puny_encode(const uint32_t *s, size_t n, struct text *out)
{
    uint32_t code = 0x80, delta = 0, bias = FIRST_BIAS, basic = 0;
    for (size_t i = 0; i < n; i++) {
        if (s[i] < 0x80) {
            put(out, s[i]);
            basic++;
        }
    }
    if (basic > 0)
        put(out, '-');
    for (uint32_t done = basic; done < n; delta++, code++) {
        uint32_t next = UINT32_MAX;
        for (size_t i = 0; i < n; i++)
            if (s[i] >= code && s[i] < next)
                next = s[i];
        delta += (next - code) * (done + 1);
        code = next;
        for (size_t i = 0; i < n; i++) {
            if (s[i] < code) {
                delta++;
            } else if (s[i] == code) {
                put_delta(out, delta, bias);
                bias = adapt(delta, done + 1, done == basic);
                delta = 0;
                done++;
            }
        }
    }
}

static int puny_decode(const uint32_t *s, size_t n, struct text *out)
{
    uint32_t buf[MAX_LINE], code = 0x80, at = 0, bias = FIRST_BIAS, len = 0;
    size_t pos = n;
    while (pos > 0 && s[pos - 1] != '-')
        pos--;
    for (; len + 1 < pos; len++) {
        if (s[len] >= 0x80)
            return E_DIGIT;
        buf[len] = s[len];
    }
    for (int first = 1; pos < n; first = 0) {
        uint32_t delta;
        int err = get_delta(s, n, &pos, bias, &delta);
        if (err)
            return err;
        bias = adapt(delta, len + 1, first);
        at += delta;
        code += at / (len + 1);
        at %= len + 1;
        if (!is_scalar(code))
            return E_RANGE;
        memmove(buf + at + 1, buf + at, (len - at) * sizeof *buf);
        buf[at++] = code;
        len++;
    }
    for (uint32_t i = 0; i < len; i++)
        put(out, buf[i]);
    return OK;
}

static int check_label(const uint32_t *s, size_t n)
{
    return n == 0 ? E_EMPTY : s[0] == '-' || s[n - 1] == '-' ? E_HYPHEN : OK;
}

static int label_to_ascii(const uint32_t *s, size_t n, struct text *out)
{
    size_t start = out->len, plain = 0;
    while (plain < n && s[plain] < 0x80)
        plain++;
    if (plain == n) {
        for (size_t i = 0; i < n; i++)
            put(out, s[i]);
    } else {
        for (const char *p = "xn--"; *p; p++)
            put(out, (uint32_t)*p);
        puny_encode(s, n, out);
    }
    return out->len - start > MAX_LABEL ? E_LONG : OK;
}

static int label_to_unicode(const uint32_t *s, size_t n, struct text *out)
{
    if (n >= 4 && s[0] == 'x' && s[1] == 'n' && s[2] == '-' && s[3] == '-')
        return puny_decode(s + 4, n - 4, out);
    for (size_t i = 0; i < n; i++)
        put(out, s[i]);
    return OK;
}

static int each_label(const uint32_t *s, size_t n, convert_fn convert, struct text *out)
{
    uint32_t label[MAX_LINE];
    size_t len = 0;
    for (size_t i = 0; i <= n; i++) {
        if (i < n && s[i] != '.' && s[i] != 0x3002) {
            label[len++] = s[i] >= 'A' && s[i] <= 'Z' ? s[i] + 32 : s[i];
            continue;
        }
        int err = check_label(label, len);
        if (err || (err = convert(label, len, out)))
            return err;
        if (i < n)
            put(out, '.');
        len = 0;
    }
    return OK;
}

static int is_direct(uint32_t c)
{
    return c >= 0x20 && c <= 0x7E;
}

static void put_unit(struct text *out, uint32_t unit, uint32_t *acc, int *bits)
{
    *acc = *acc << 16 | unit;
    for (*bits += 16; *bits >= 6; *bits -= 6)
        put(out, (uint32_t)B64[*acc >> (*bits - 6) & 63]);
}

static int mailbox_encode(const uint32_t *s, size_t n, struct text *out)
{
    size_t i = 0;
    while (i < n) {
        uint32_t acc = 0;
        int bits = 0;
        if (is_direct(s[i])) {
            put(out, s[i]);
            if (s[i++] == '&')
                put(out, '-');
            continue;
        }
        put(out, '&');
        for (; i < n && !is_direct(s[i]); i++) {
            if (s[i] >= 0x10000) {
                put_unit(out, 0xD800 + ((s[i] - 0x10000) >> 10), &acc, &bits);
                put_unit(out, 0xDC00 + (s[i] & 0x3FF), &acc, &bits);
            } else {
                put_unit(out, s[i], &acc, &bits);
            }
        }
        if (bits > 0)
            put(out, (uint32_t)B64[acc << (6 - bits) & 63]);
        put(out, '-');
    }
    return OK;
}

static int decode_run(const uint32_t *s, size_t n, struct text *out)
{
    uint32_t units[MAX_LINE], acc = 0;
    size_t count = 0;
    int bits = 0;
    for (size_t i = 0; i < n; i++) {
        const char *p = is_direct(s[i]) ? strchr(B64, (int)s[i]) : NULL;
        if (!p)
            return E_DIGIT;
        acc = acc << 6 | (uint32_t)(p - B64);
        bits += 6;
        if (bits >= 16) {
            bits -= 16;
            units[count++] = acc >> bits;
            acc &= (1u << bits) - 1;
        }
    }
    if (bits >= 6 || acc != 0)
        return E_PAD;
    for (size_t i = 0; i < count; i++) {
        uint32_t c = units[i];
        if ((c & 0xFC00) == 0xD800 && i + 1 < count && (units[i + 1] & 0xFC00) == 0xDC00)
            c = 0x10000 + ((c & 0x3FF) << 10) + (units[++i] & 0x3FF);
        if (!is_scalar(c))
            return E_PAIR;
        put(out, c);
    }
    return OK;
}

static int mailbox_decode(const uint32_t *s, size_t n, struct text *out)
{
    for (size_t i = 0; i < n; i++) {
        size_t start = i + 1;
        int err;
        if (s[i] != '&') {
            put(out, s[i]);
            continue;
        }
        while (i < n && s[i] != '-')
            i++;
        if (i == n)
            return E_CUT;
        if (i == start)
            put(out, '&');
        else if ((err = decode_run(s + start, i - start, out)))
            return err;
    }
    return OK;
}

static int convert_line(int mode, const unsigned char *line, size_t n, struct text *out)
{
    static struct text in;
    in.len = out->len = 0;
    if (n > MAX_LINE)
        return E_LINE;
    if (utf8_decode(line, n, &in))
        return E_UTF8;
    switch (mode) {
    case 0: return each_label(in.cp, in.len, label_to_ascii, out);
    case 1: return each_label(in.cp, in.len, label_to_unicode, out);
    case 2: return mailbox_encode(in.cp, in.len, out);
    default: return mailbox_decode(in.cp, in.len, out);
    }
}

/* Stores at most MAX_LINE bytes but counts them all. Returns 0 at the end. */
static int read_line(unsigned char *line, size_t *n)
{
    int c;
    for (*n = 0; (c = getchar()) != EOF && c != '\n'; ++*n)
        if (*n < MAX_LINE)
            line[*n] = (unsigned char)c;
    return c != EOF || *n > 0;
}

int main(int argc, char **argv)
{
    static const char *const modes[] = {"host", "unhost", "mailbox", "unmailbox"};
    static struct text out;
    unsigned char line[MAX_LINE];
    int mode = 0, status = 0;
    while (argc == 2 && mode < 4 && strcmp(argv[1], modes[mode]) != 0)
        mode++;
    if (argc != 2 || mode == 4) {
        fputs("usage: quill host|unhost|mailbox|unmailbox\n", stderr);
        return 2;
    }
    for (size_t n, number = 1; read_line(line, &n); number++) {
        int err = convert_line(mode, line, n, &out);
        if (err) {
            fprintf(stderr, "quill: line %zu: %s\n", number, error_text(err));
            status = 1;
        } else {
            print_text(&out);
        }
    }
    return status;
}
