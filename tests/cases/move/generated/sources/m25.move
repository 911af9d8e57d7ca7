module 0x42::m25 {
    struct P<T> has copy, drop { a: T, b: T }
    enum E<T> has copy, drop { None, One(T), Two { x: T, y: T } }
    fun note<T>(log: &mut u256, mark: u256, value: T): T { *log = (*log * 31 + mark) % 1000000007; value }
    fun pick<T: drop>(first: bool, a: T, b: T): T { if (first) a else b }
    fun put<T: copy + drop>(value: T, place: &mut T): T { let old = *place; *place = value; old }
    inline fun twice<T>(value: T, f: |T| T): T { f(f(value)) }
    fun mix(sum: u256, value: u256): u256 { (sum * 1000003 + value % 2305843009213693951) % 2305843009213693951 }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun t1() {
        let log = 0u256;
        let x0 = 6u32; let p0 = P { a: 0u32, b: 4294967293u32 }; let v0 = vector[11u32, 4294967295u32];
        let x1 = 253u8; let p1 = P { a: 3u8, b: 6u8 }; let v1 = vector[254u8, 9u8];
        { let t = ({ let t = vector[({ let (s, t) = (p1.b, p1.a); s ^ (t >> 1) }), (v1[note(&mut log, 22, 1)] * 0u8)]; t[1] }); let r = &mut v1[0]; *r = *r ^ t };
        assert!(({ for (i in 0..3) { if (((4u32 >= 11u32) == (p1.b >= 2u8))) continue; p0 = P { b: 0u32, a: p0.b }; if (i == 1 && ((v0[note(&mut log, 28, 1)] != x0) && (11u32 != p0.b))) break }; (p0.a == 7u32) }) || ((match (if ((p1.b >= v1[0])) E::One(x1) else E::Two { y: p1.a, x: p1.a }) { One(t) if t > 3 => t, Two { x, .. } => x, _ => 2u8 }) <= (255u8 << 6)) || ((x0 > 0u32) == ((x0 != p0.a) && (v0[1] != v0[note(&mut log, 45, 1)]))), (((v0[1] ^ p0.b) as u8) % 100 as u64));
        v0.swap(0, 1);
        x1 >>= 8;
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun t2() {
        let log = 0u256;
        let x0 = 8u256; let p0 = P { a: 10u256, b: 115792089237316195423570985008687907853269984665640564039457584007913129639935u256 }; let v0 = vector[18446744073709551616u256, 2u256];
        let x1 = 2u8; let p1 = P { a: 11u8, b: 9u8 }; let v1 = vector[253u8, 9u8];
        x0 += (if (({ x0 ^= p0.b; (11u8 != x1) })) (x0 + 0u256 & x0) else (x1 as u256));
        v1.swap(0, 1);
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 601187641949548540, location = Self)]
    fun t3() {
        let log = 0u256;
        let x0 = 0u8; let p0 = P { a: 1u8, b: 9u8 }; let v0 = vector[8u8, 7u8];
        let x1 = 10u16; let p1 = P { a: 5u16, b: 11u16 }; let v1 = vector[2u16, 256u16];
        (x1, _) = ((65533u16 >> 2), note(&mut log, 78, 0));
        v0.swap(0, 1);
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 1388989253046835541, location = Self)]
    fun t4() {
        let log = 0u256;
        let x0 = 4u64; let p0 = P { a: 2u64, b: 254u64 }; let v0 = vector[3u64, 18446744073709551615u64];
        let x1 = 65535u16; let p1 = P { a: 11u16, b: 6u16 }; let v1 = vector[6u16, 11u16];
        x1 = twice(twice(x1, |t| t ^ p1.b), |t| t ^ twice(x1, |t| t ^ p1.a));
        (x1, _) = (put(({ let t = vector[3u16, x1]; t[1] }) | 1, &mut x1), note(&mut log, 34, 0));
        v1.push_back(x1);
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 1768302634319412750, location = Self)]
    fun t5() {
        let log = 0u256;
        let x0 = 11u256; let p0 = P { a: 3u256, b: 1u256 }; let v0 = vector[4u256, 65536u256];
        let x1 = 2u8; let p1 = P { a: 255u8, b: 7u8 }; let v1 = vector[11u8, 3u8];
        p0 = P { b: put(7u256 | 1, &mut x0), a: ({ let t = vector[p0.b, x0]; t[1] }) };
        x1 = P { b: ({ x1 ^= x1; x1 }), a: (p1.b - p1.b) }.a;
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 1090418606153945008, location = Self)]
    fun t6() {
        let log = 0u256;
        let x0 = 8u128; let p0 = P { a: 3u128, b: 2u128 }; let v0 = vector[6u128, 4u128];
        let x1 = 3u64; let p1 = P { a: 4u64, b: 10u64 }; let v1 = vector[7u64, 65536u64];
        p1 = P { b: ((p0.b % 200) as u64), a: twice(p1.a, |t| t ^ p1.b) };
        v0.swap(0, 1);
        (x0, _) = (put(x0 | 1, &mut x0), note(&mut log, 48, 0));
        v1.swap(0, 1);
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 117768230945785937, location = Self)]
    fun t7() {
        let log = 0u256;
        let x0 = 2u64; let p0 = P { a: 6u64, b: 1u64 }; let v0 = vector[5u64, 7u64];
        let x1 = 11u256; let p1 = P { a: 4u256, b: 3u256 }; let v1 = vector[11u256, 16u256];
        x1 = ({ x1 = x1; x1 });
        p0 = P { b: ((p0.a ^ 1u64 + v0[note(&mut log, 22, 1)]) >> 56), a: (((if ((x1 >= 11u256)) p1.b else 8u256) % 200) as u64) };
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 897268025070183771, location = Self)]
    fun t8() {
        let log = 0u256;
        let x0 = 10u256; let p0 = P { a: 65535u256, b: 4294967296u256 }; let v0 = vector[2u256, 4u256];
        let x1 = 6u32; let p1 = P { a: 9u32, b: 9u32 }; let v1 = vector[7u32, 4294967295u32];
        { let t = (({ let t = vector[p1.a, x1]; t[1] }) << 12); let r = &mut p1.b; *r = *r ^ t };
        (x0, _) = (P { b: (if ((256u32 < x1)) 9u256 else v0[1]), a: (if ((10u32 < p1.b)) p0.b else p0.a) }.a, note(&mut log, 50, 0));
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 1802366544683830322, location = Self)]
    fun t9() {
        let log = 0u256;
        let x0 = 4u8; let p0 = P { a: 3u8, b: 4u8 }; let v0 = vector[10u8, 253u8];
        let x1 = 0u16; let p1 = P { a: 65533u16, b: 4u16 }; let v1 = vector[6u16, 1u16];
        (x0, _) = ((twice(x0, |t| t ^ x0) / ({ x0 = p0.a; x0 })), note(&mut log, 78, 0));
        v1[note(&mut log, 63, 1)] = ({ let (s, t) = (65535u16, p1.a); s ^ (t >> 1) });
        x1 = (if ((6u16 >= v1[1])) 0u16 else 65534u16);
        x1 >>= 3;
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 7, location = Self)]
    fun t10() {
        let log = 0u256;
        let x0 = 254u8; let p0 = P { a: 1u8, b: 255u8 }; let v0 = vector[253u8, 253u8];
        let x1 = 7u8; let p1 = P { a: 0u8, b: 2u8 }; let v1 = vector[3u8, 3u8];
        assert!((((x0 >= 10u8) && (4u8 != x0)) == !(253u8 >= x1)) || ({ v1[1] = ({ log = log + 86; x1 }); ((p1.a < p1.a) || (4u8 >= p0.b)) }) || ((p1.b as u8) == put(x0 | 1, &mut x0)), ((({ x1 ^= p1.b; v1[1] }) as u8) % 100 as u64));
        if ((p0 == P { a: ({ let t = vector[253u8, p0.b]; t[1] }), b: p0.b })) { if ((x1 > v1[1])) { p0 = P { b: v0[0], a: 6u8 } } else { p1.a = x1 } } else { p0.b >>= 6 };
        x0 >>= 6;
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 166678418305217871, location = Self)]
    fun t11() {
        let log = 0u256;
        let x0 = 6u32; let p0 = P { a: 4294967294u32, b: 4u32 }; let v0 = vector[2u32, 7u32];
        let x1 = 0u64; let p1 = P { a: 9u64, b: 7u64 }; let v1 = vector[9u64, 10u64];
        x0 = (if ((v0[note(&mut log, 65, 1)] >= p0.b)) v0[1] else 3u32);
        p0 = P { b: (x0 ^ x0 & v0[1]), a: ((4u64 % 200) as u32) };
        v0.swap(0, 1);
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 15, location = Self)]
    fun t12() {
        let log = 0u256;
        let x0 = 1u64; let p0 = P { a: 18446744073709551615u64, b: 18446744073709551615u64 }; let v0 = vector[3u64, 18446744073709551614u64];
        let x1 = 3u8; let p1 = P { a: 3u8, b: 6u8 }; let v1 = vector[254u8, 6u8];
        { let t = ({ let (s, t) = (x0, v0[note(&mut log, 55, 1)]); s ^ (t >> 1) }); let r = &mut p0.b; *r = *r ^ t };
        assert!(((p0.a < x0) == (v1[note(&mut log, 36, 1)] >= p1.a)) || (p0 == P { a: p0.b, b: p0.b }) || (5u8 <= p1.a), (({ log = log + 44; p0.a }) % 100 as u64));
        v1.push_back(x1);
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 812288816088910123, location = Self)]
    fun t13() {
        let log = 0u256;
        let x0 = 11u8; let p0 = P { a: 4u8, b: 254u8 }; let v0 = vector[10u8, 2u8];
        let x1 = 65536u256; let p1 = P { a: 6u256, b: 7u256 }; let v1 = vector[65535u256, 256u256];
        v1.swap(0, 1);
        { let t = (match (if ((10u256 > x1)) E::One(P { b: v1[2], a: x1 }.a) else E::Two { y: ({ x1 = 0u256; x1 }), x: ({ let t = vector[x1, p1.b]; t[1] }) }) { One(t) if t > 3 => t, Two { x, .. } => x, _ => (if ((x0 >= p0.b)) 3u256 else x1) }); let r = &mut x1; *r = *r ^ t };
        (x1, _) = (put(p1.a | 1, &mut x1), note(&mut log, 69, 0));
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 1326043055993146955, location = Self)]
    fun t14() {
        let log = 0u256;
        let x0 = 4294967294u256; let p0 = P { a: 65536u256, b: 7u256 }; let v0 = vector[10u256, 5u256];
        let x1 = 11u64; let p1 = P { a: 5u64, b: 5u64 }; let v1 = vector[0u64, 5u64];
        x1 >>= 56;
        v0.swap(0, 1);
        v0.push_back(x0);
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 916787092231042209, location = Self)]
    fun t15() {
        let log = 0u256;
        let x0 = 7u256; let p0 = P { a: 256u256, b: 2u256 }; let v0 = vector[7u256, 9u256];
        let x1 = 65536u64; let p1 = P { a: 11u64, b: 8u64 }; let v1 = vector[1u64, 0u64];
        v0.push_back(x0);
        v1.push_back(x1);
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 190968272716530319, location = Self)]
    fun t16() {
        let log = 0u256;
        let x0 = 1u256; let p0 = P { a: 65535u256, b: 9u256 }; let v0 = vector[8u256, 11u256];
        let x1 = 4294967295u32; let p1 = P { a: 3u32, b: 6u32 }; let v1 = vector[1u32, 10u32];
        x1 = twice((if ((p1.a >= 7u32)) p1.b else 2u32), |t| t ^ pick((x0 >= x0), x1, x1));
        p1 = P { b: ((2u32 + p1.b) + twice(p1.b, |t| t ^ p1.b)), a: (P { b: p1.b, a: 11u32 }.a ^ ({ let t = vector[p1.b, x1]; t[1] })) };
        v1.swap(0, 1);
        { let t = (3u32 << 30); let r = &mut x1; *r = *r ^ t };
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 1, location = Self)]
    fun t17() {
        let log = 0u256;
        let x0 = 6u32; let p0 = P { a: 4294967295u32, b: 7u32 }; let v0 = vector[2u32, 4294967295u32];
        let x1 = 7u16; let p1 = P { a: 6u16, b: 10u16 }; let v1 = vector[65534u16, 5u16];
        v0.push_back(x0);
        assert!((({ let t = p1.a; note(&mut log, 43, t) }) <= ({ let (s, t) = (x1, x1); s ^ (t >> 1) })) || ((p0.b <= 11u32) && ({ x1 ^= p1.a; (p0.b >= v0[0]) })) || (!(v1[note(&mut log, 99, 1)] >= x1) && ({ x1 ^= v1[0]; (9u32 < x0) })), (((p0.a / 9u32) ^ ({ let t = vector[10u32, x0]; t[1] }) | ({ x0 = v0[0]; x0 })) % 100 as u64));
        assert!((x1 == p1.a) || (p1.a <= x1) || !(v0[0] != 4294967294u32), (put(p1.b | 1, &mut x1) % 100 as u64));
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 864942685217353378, location = Self)]
    fun t18() {
        let log = 0u256;
        let x0 = 0u64; let p0 = P { a: 18446744073709551615u64, b: 9u64 }; let v0 = vector[18446744073709551614u64, 11u64];
        let x1 = 65536u32; let p1 = P { a: 65535u32, b: 255u32 }; let v1 = vector[11u32, 4294967294u32];
        for (i in 0..3) { if (((7u32 < 2u32) || (1u64 >= 9u64))) continue; if (((p1.b >= 8u32) == (p0.b != v0[1]))) { { let t = x1; let r = &mut x1; *r = *r ^ t } } else { v0[note(&mut log, 0, 1)] /= (x1 as u64) }; if (i == 1 && ((4u64 >= p0.a) || (2u64 >= p0.b))) break };
        { let t = ((8u64 ^ p0.b) >> 10); let r = &mut p0.a; *r = *r ^ t };
        x1 >>= 13;
        p0 = P { b: ((match (if ((p1.b != 11u32)) E::One(p0.b) else E::Two { y: 254u64, x: 11u64 }) { One(t) if t > 3 => t, Two { x, .. } => x, _ => v0[0] }) << 57), a: ({ let (s, t) = ((match (if ((x0 >= 8u64)) E::One(x0) else E::Two { y: 0u64, x: x0 }) { One(t) if t > 3 => t, Two { x, .. } => x, _ => 4u64 }), (11u64 >> 60)); s ^ (t >> 1) }) };
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 2151900664281330406, location = Self)]
    fun t19() {
        let log = 0u256;
        let x0 = 16u128; let p0 = P { a: 6u128, b: 0u128 }; let v0 = vector[7u128, 18446744073709551614u128];
        let x1 = 7u64; let p1 = P { a: 9u64, b: 18446744073709551614u64 }; let v1 = vector[1u64, 5u64];
        p0 = P { b: ({ log = log + 38; 4u128 }), a: ({ x0 = x0; p0.b }) };
        p1.a %= ({ x1 ^= v1[note(&mut log, 65, 1)]; 8u64 });
        p1.a >>= 1;
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun t20() {
        let log = 0u256;
        let x0 = 4u8; let p0 = P { a: 255u8, b: 11u8 }; let v0 = vector[11u8, 255u8];
        let x1 = 65533u16; let p1 = P { a: 8u16, b: 8u16 }; let v1 = vector[65535u16, 6u16];
        assert!((((10u16 < x1) && (255u8 < x0)) || ((x0 >= p0.a) == (9u8 < 10u8))) || !(x1 == x1) || ((x1 == 0u16) && (1u8 <= p0.b)), (((x1 << 10) as u8) % 100 as u64));
        x1 >>= 15;
        { let t = ({ let t = pick((x1 >= v1[1]), 0u8, x0); note(&mut log, 82, t) }); let r = &mut p0.a; *r = *r ^ t };
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun t21() {
        let log = 0u256;
        let x0 = 5u32; let p0 = P { a: 255u32, b: 4294967293u32 }; let v0 = vector[15u32, 3u32];
        let x1 = 7u32; let p1 = P { a: 0u32, b: 256u32 }; let v1 = vector[3u32, 6u32];
        v1.swap(0, 1);
        v1.push_back(x1);
        v0[1] += (pick((v0[1] < v0[1]), x0, x0) << 32);
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 970124747231306730, location = Self)]
    fun t22() {
        let log = 0u256;
        let x0 = 5u256; let p0 = P { a: 3u256, b: 115792089237316195423570985008687907853269984665640564039457584007913129639934u256 }; let v0 = vector[2u256, 9u256];
        let x1 = 10u128; let p1 = P { a: 15u128, b: 6u128 }; let v1 = vector[1u128, 7u128];
        p1 = P { b: ({ let (s, t) = (p1.a, p1.a); s ^ (t >> 1) }), a: ({ let (s, t) = (p1.a, x1); s ^ (t >> 1) }) };
        assert!((10u128 <= x1) || ((x0 != p0.b) == (p1.b != x1)) || (p1.a == 1u128), (({ let t = v0[note(&mut log, 81, 1)]; note(&mut log, 78, t) }) % 100 as u64));
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 286418154105273667, location = Self)]
    fun t23() {
        let log = 0u256;
        let x0 = 4294967294u256; let p0 = P { a: 8u256, b: 8u256 }; let v0 = vector[3u256, 8u256];
        let x1 = 255u8; let p1 = P { a: 254u8, b: 1u8 }; let v1 = vector[3u8, 255u8];
        v1.push_back(x1);
        { let t = (match (if (!(p0.b >= 10u256)) E::One((p0.a * x0 - 7u256)) else E::Two { y: put(4u256 | 1, &mut x0), x: (x0 << 108) }) { One(t) if t > 3 => t, Two { x, .. } => x, _ => ((p1.b % 200) as u256) }); let r = &mut x0; *r = *r ^ t };
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(vector_error, minor_status = 1, location = Self)]
    fun t24() {
        let log = 0u256;
        let x0 = 2u64; let p0 = P { a: 6u64, b: 0u64 }; let v0 = vector[4294967295u64, 4u64];
        let x1 = 254u8; let p1 = P { a: 9u8, b: 1u8 }; let v1 = vector[254u8, 5u8];
        P { a: x1, b: _ } = P { a: ({ x1 = (p1.a | p1.a & x1); x1 }), b: x1 };
        v0[2] >>= 17;
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }

    #[test, expected_failure(abort_code = 321308401037852391, location = Self)]
    fun t25() {
        let log = 0u256;
        let x0 = 4u8; let p0 = P { a: 11u8, b: 7u8 }; let v0 = vector[4u8, 11u8];
        let x1 = 2u128; let p1 = P { a: 0u128, b: 8u128 }; let v1 = vector[8u128, 255u128];
        v0[note(&mut log, 78, 1)] += ({ let t = ({ let (s, t) = (v0[note(&mut log, 53, 1)], v0[0]); s ^ (t >> 1) }); note(&mut log, 11, t) });
        for (i in 0..3) { if (((x0 < p0.a) == (1u128 != p1.b))) continue; (x0, _) = (({ x1 = x1; v0[0] }), note(&mut log, 26, 0)); if (i == 1 && ((v0[1] >= 7u8) == (v1[note(&mut log, 89, 1)] != 1u128))) break };
        p0.a *= ({ if ((2u8 != x0)) { x0 = 4u8 } else { log = log + 36 }; ({ p0.b = p0.a; x0 }) });
        log = mix(mix(mix(log, (x0 as u256)), (p0.a as u256)), (p0.b as u256));
        while (v0.length() > 0) log = mix(log, (v0.pop_back() as u256));
        log = mix(mix(mix(log, (x1 as u256)), (p1.a as u256)), (p1.b as u256));
        while (v1.length() > 0) log = mix(log, (v1.pop_back() as u256));
        abort (log as u64)
    }
}
