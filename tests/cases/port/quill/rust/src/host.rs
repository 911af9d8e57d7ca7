//! Host names, converted label by label.

use crate::{error::Error, punycode};

const MAX_LABEL: usize = 63;
const PREFIX: &str = "xn--";

fn validate(label: &str) -> Result<&str, Error> {
    if label.is_empty() {
        Err(Error::EmptyLabel)
    } else if label.starts_with('-') || label.ends_with('-') {
        Err(Error::EdgeHyphen)
    } else {
        Ok(label)
    }
}

pub fn to_ascii(label: &str) -> Result<String, Error> {
    let ascii = if label.is_ascii() {
        label.to_owned()
    } else {
        format!("{PREFIX}{}", punycode::encode(label))
    };
    if ascii.len() > MAX_LABEL {
        return Err(Error::LabelTooLong);
    }
    Ok(ascii)
}

pub fn to_unicode(label: &str) -> Result<String, Error> {
    match label.strip_prefix(PREFIX) {
        Some(encoded) => punycode::decode(encoded),
        None => Ok(label.to_owned()),
    }
}

pub fn map_labels(
    name: &str,
    convert: impl Fn(&str) -> Result<String, Error>,
) -> Result<String, Error> {
    let labels = name
        .to_ascii_lowercase()
        .split(['.', '\u{3002}'])
        .map(|label| convert(validate(label)?))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(labels.join("."))
}
