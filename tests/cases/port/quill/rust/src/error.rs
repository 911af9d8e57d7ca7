use std::fmt;

/// Why a line could not be converted.
#[derive(Debug, Clone, Copy)]
pub enum Error {
    LineTooLong,
    Utf8,
    EmptyLabel,
    LabelTooLong,
    EdgeHyphen,
    BadDigit,
    Truncated,
    OutOfRange,
    Padding,
    LoneSurrogate,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LineTooLong => "line too long",
            Self::Utf8 => "invalid UTF-8",
            Self::EmptyLabel => "empty label",
            Self::LabelTooLong => "label too long",
            Self::EdgeHyphen => "hyphen at the edge of a label",
            Self::BadDigit => "bad digit",
            Self::Truncated => "sequence cut short",
            Self::OutOfRange => "value out of range",
            Self::Padding => "bad padding",
            Self::LoneSurrogate => "unpaired surrogate",
        })
    }
}
