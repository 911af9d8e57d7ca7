#!/bin/bash
# Tests for quill. Build first with: make -C c
set -e
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# check TITLE MODE INPUT STATUS STDOUT STDERR (backslash escapes are expanded)
check() {
    local status=0
    echo "$1"
    printf '%b' "$3" > "$work/in"
    ./c/quill "$2" < "$work/in" > "$work/out" 2> "$work/err" || status=$?
    test "$status" -eq "$4"
    printf '%b' "$5" | cmp - "$work/out"
    printf '%b' "$6" | cmp - "$work/err"
}

check "plain hosts are lowercased" host 'WWW.Az-Z9.Example\n' 0 'www.az-z9.example\n' ''

check "accented hosts" host 'Bücher.example\nmünchen.test\nmañana.test\n' 0 \
    'xn--bcher-kva.example\nxn--mnchen-3ya.test\nxn--maana-pta.test\n' ''

check "other scripts and the ideographic stop" host \
    '例え。テスト\nпочемужеонинеговорятпорусски\n3年b組金八先生\n😀.test' 0 \
    'xn--r8jz45g.xn--zckzah\nxn--b1abfaaepdrnnbgefbadotcwatmq2g4l\nxn--3b-ww4c5e180e575a65lsy2b\nxn--e28h.test\n' ''

check "malformed labels" host 'a..b\n-a.b\nfine\na.b-\n' 1 'fine\n' \
    'quill: line 1: empty label\nquill: line 2: hyphen at the edge of a label\nquill: line 4: hyphen at the edge of a label\n'

label=$(printf '%063d' 0)
check "the longest label" host "$label\n${label}0\n" 1 "$label\n" 'quill: line 2: label too long\n'

check "hosts are decoded" unhost \
    'XN--Bcher-KVA.example\nxn--r8jz45g.xn--zckzah\nxn--3b-ww4c5e180e575a65lsy2b\nxn--e28h\nxn--b1abfaaepdrnnbgefbadotcwatmq2g4l\n' 0 \
    'bücher.example\n例え.テスト\n3年b組金八先生\n😀\nпочемужеонинеговорятпорусски\n' ''

check "broken Punycode" unhost 'xn--a_b\nxn--bcher-kv\nxn--99999999999\nxn--ü-kva\nxn--99999a\n' 1 '' \
    'quill: line 1: bad digit\nquill: line 2: sequence cut short\nquill: line 3: value out of range\nquill: line 4: bad digit\nquill: line 5: value out of range\n'

check "mailboxes are encoded" mailbox 'mail~/台北/日本語\nEntwürfe\nQ & A\n\n' 0 \
    'mail~/&U,BTFw-/&ZeVnLIqe-\nEntw&APw-rfe\nQ &- A\n\n' ''

check "controls and surrogate pairs" mailbox 'a\tb\x7f\n😀&\n' 0 'a&AAk-b&AH8-\n&2D3eAA-&-\n' ''

check "mailboxes are decoded" unmailbox 'mail~/&U,BTFw-/&ZeVnLIqe-\nEntw&APw-rfe\n&2D3eAA-&-x-y\n' 0 \
    'mail~/台北/日本語\nEntwürfe\n😀&x-y\n' ''

check "broken shift sequences" unmailbox '&APw\n&A/w-\n&APx-\n&A-\n&2D0-\n' 1 '' \
    'quill: line 1: sequence cut short\nquill: line 2: bad digit\nquill: line 3: bad padding\nquill: line 4: bad padding\nquill: line 5: unpaired surrogate\n'

check "invalid UTF-8" mailbox '\xc0\xaf\nok\n\xed\xa0\x80\n\xe2\x82\n' 1 'ok\n' \
    'quill: line 1: invalid UTF-8\nquill: line 3: invalid UTF-8\nquill: line 4: invalid UTF-8\n'

line=$(printf '%0255d' 0)
check "the longest line" mailbox "${line}0\n$line\n" 1 "$line\n" 'quill: line 1: line too long\n'

check "empty input" host '' 0 '' ''

check "an unknown mode" ink '' 2 '' 'usage: quill host|unhost|mailbox|unmailbox\n'

echo "all good"
