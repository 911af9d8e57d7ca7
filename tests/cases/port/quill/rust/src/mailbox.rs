//! Mailbox names in modified UTF-7 (RFC 3501).

use crate::error::Error;

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+,";

fn is_printable(c: char) -> bool {
    matches!(c, ' '..='~')
}

fn push_shifted(run: &str, out: &mut String) {
    let symbol = |value: u32| char::from(ALPHABET[(value & 63) as usize]);
    let (mut acc, mut bits) = (0u32, 0);
    out.push('&');
    for unit in run.encode_utf16() {
        acc = acc << 16 | u32::from(unit);
        bits += 16;
        while bits >= 6 {
            bits -= 6;
            out.push(symbol(acc >> bits));
        }
    }
    if bits > 0 {
        out.push(symbol(acc << (6 - bits)));
    }
    out.push('-');
}

pub fn escape(mut name: &str) -> String {
    let mut out = String::new();
    while !name.is_empty() {
        let (plain, rest) = name.split_at(name.find(|c| !is_printable(c)).unwrap_or(name.len()));
        let (run, rest) = rest.split_at(rest.find(is_printable).unwrap_or(rest.len()));
        out.push_str(&plain.replace('&', "&-"));
        if !run.is_empty() {
            push_shifted(run, &mut out);
        }
        name = rest;
    }
    out
}

fn unpack_units(run: &str) -> Result<Vec<u16>, Error> {
    let mut units = Vec::new();
    let (mut acc, mut bits) = (0u32, 0);
    for byte in run.bytes() {
        let value = ALPHABET
            .iter()
            .position(|&symbol| symbol == byte)
            .ok_or(Error::BadDigit)?;
        acc = acc << 6 | value as u32;
        bits += 6;
        if bits >= 16 {
            bits -= 16;
            units.push((acc >> bits) as u16);
            acc &= (1 << bits) - 1;
        }
    }
    if bits >= 6 || acc != 0 {
        return Err(Error::Padding);
    }
    Ok(units)
}

fn unshift(run: &str) -> Result<String, Error> {
    if run.is_empty() {
        return Ok("&".to_owned());
    }
    String::from_utf16(&unpack_units(run)?).map_err(|_| Error::LoneSurrogate)
}

pub fn unescape(mut name: &str) -> Result<String, Error> {
    let mut out = String::new();
    while let Some((plain, shifted)) = name.split_once('&') {
        let (run, rest) = shifted.split_once('-').ok_or(Error::Truncated)?;
        out.push_str(plain);
        out.push_str(&unshift(run)?);
        name = rest;
    }
    Ok(out + name)
}
