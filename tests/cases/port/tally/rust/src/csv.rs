use crate::Error;
use std::str::FromStr;

pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

/// Reads up to the closing quote, and returns the field and what follows it.
fn unquote(mut text: &str) -> Option<(String, &str)> {
    let mut field = String::new();
    loop {
        let (part, rest) = text.split_once('"')?;
        field.push_str(part);
        match rest.strip_prefix('"') {
            Some(more) => text = more,
            None => return Some((field, rest)),
        }
        field.push('"');
    }
}

fn split_field(text: &str) -> Option<(String, &str)> {
    if let Some(quoted) = text.strip_prefix('"') {
        return unquote(quoted);
    }
    let (field, rest) = text.split_at(text.find([',', '\r', '\n']).unwrap_or(text.len()));
    Some((field.to_owned(), rest))
}

fn split_record(mut text: &str) -> Option<(Vec<String>, &str)> {
    let mut fields = Vec::new();
    loop {
        let (field, rest) = split_field(text)?;
        fields.push(field);
        match rest.as_bytes() {
            [b',', ..] => text = &rest[1..],
            [b'\r', b'\n', ..] => return Some((fields, &rest[2..])),
            [b'\n', ..] => return Some((fields, &rest[1..])),
            [] => return Some((fields, rest)),
            _ => return None,
        }
    }
}

impl FromStr for Table {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (header, mut text) = split_record(text).ok_or(Error::Malformed { row: 1 })?;
        let mut rows = Vec::new();
        while !text.is_empty() {
            let row = rows.len() + 2;
            let (fields, rest) = split_record(text).ok_or(Error::Malformed { row })?;
            if fields.len() != header.len() {
                return Err(Error::Ragged {
                    row,
                    found: fields.len(),
                    expected: header.len(),
                });
            }
            rows.push(fields);
            text = rest;
        }
        Ok(Self { header, rows })
    }
}

impl Table {
    pub fn load(path: &str) -> Result<Self, Error> {
        std::fs::read_to_string(path)
            .map_err(|_| Error::Unreadable(path.to_owned()))?
            .parse()
    }

    pub fn column(&self, name: &str) -> Result<impl ExactSizeIterator<Item = &str>, Error> {
        let index = self
            .header
            .iter()
            .position(|title| title == name)
            .ok_or_else(|| Error::NoColumn(name.to_owned()))?;
        Ok(self.rows.iter().map(move |row| row[index].as_str()))
    }
}
