//! Punycode (RFC 3492).

use crate::error::Error;

const BASE: u32 = 36;
const T_MIN: u32 = 1;
const T_MAX: u32 = 26;
const SKEW: u32 = 38;
const DAMP: u32 = 700;
const FIRST_CODE: u32 = 0x80;
const DIGITS: &[u8; 36] = b"abcdefghijklmnopqrstuvwxyz0123456789";

/// The adaptive state of the variable-length integer code.
struct Coder {
    bias: u32,
    damping: u32,
}

impl Coder {
    fn new() -> Self {
        Self {
            bias: 72,
            damping: DAMP,
        }
    }

    fn threshold(&self, place: u32) -> u32 {
        (place * BASE).saturating_sub(self.bias).clamp(T_MIN, T_MAX)
    }

    fn adapt(&mut self, delta: u32, points: u32) {
        let mut delta = delta / self.damping;
        delta += delta / points;
        let mut k = 0;
        while delta > (BASE - T_MIN) * T_MAX / 2 {
            delta /= BASE - T_MIN;
            k += BASE;
        }
        self.bias = k + (BASE - T_MIN + 1) * delta / (delta + SKEW);
        self.damping = 2;
    }

    fn write(&self, mut value: u32, out: &mut String) {
        for t in (1..).map(|place| self.threshold(place)) {
            if value < t {
                break;
            }
            let digit = t + (value - t) % (BASE - t);
            out.push(DIGITS[digit as usize].into());
            value = (value - t) / (BASE - t);
        }
        out.push(DIGITS[value as usize].into());
    }

    fn read(&self, input: &mut impl Iterator<Item = char>) -> Result<u32, Error> {
        let (mut sum, mut weight) = (0u64, 1u64);
        for (place, c) in (1..).zip(input) {
            let t = self.threshold(place);
            let digit = parse_digit(c).ok_or(Error::BadDigit)?;
            sum += u64::from(digit) * weight;
            if sum > i32::MAX as u64 {
                return Err(Error::OutOfRange);
            }
            if digit < t {
                return Ok(sum as u32);
            }
            weight *= u64::from(BASE - t);
        }
        Err(Error::Truncated)
    }
}

fn parse_digit(c: char) -> Option<u32> {
    match c {
        'a'..='z' => Some(u32::from(c) - u32::from('a')),
        _ => c.to_digit(10).map(|digit| digit + 26),
    }
}

pub fn encode(label: &str) -> String {
    let mut out: String = label.chars().filter(char::is_ascii).collect();
    let mut done = out.len() as u32;
    if done > 0 {
        out.push('-');
    }
    let points = || label.chars().map(u32::from);
    let mut coder = Coder::new();
    let (mut code, mut delta) = (FIRST_CODE, 0);
    while let Some(next) = points().filter(|&point| point >= code).min() {
        delta += (next - code) * (done + 1);
        for point in points() {
            if point < next {
                delta += 1;
            } else if point == next {
                done += 1;
                coder.write(delta, &mut out);
                coder.adapt(delta, done);
                delta = 0;
            }
        }
        delta += 1;
        code = next + 1;
    }
    out
}

pub fn decode(encoded: &str) -> Result<String, Error> {
    let (basic, deltas) = encoded.rsplit_once('-').unwrap_or(("", encoded));
    if !basic.is_ascii() {
        return Err(Error::BadDigit);
    }
    let mut label: Vec<char> = basic.chars().collect();
    let mut input = deltas.chars().peekable();
    let mut coder = Coder::new();
    let (mut code, mut at) = (FIRST_CODE, 0);
    while input.peek().is_some() {
        let slots = label.len() as u32 + 1;
        let delta = coder.read(&mut input)?;
        coder.adapt(delta, slots);
        at += delta;
        code += at / slots;
        at %= slots;
        label.insert(at as usize, char::from_u32(code).ok_or(Error::OutOfRange)?);
        at += 1;
    }
    Ok(label.into_iter().collect())
}
