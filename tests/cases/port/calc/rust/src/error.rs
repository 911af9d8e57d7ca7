use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub enum Error {
    NumberTooLarge,
    NameTooLong,
    Stray { byte: u8, column: usize },
    Expected { what: &'static str, column: usize },
    TooManyArguments,
    NotAssignable,
    UnknownVariable(String),
    NoFunction(String),
    DivisionByZero,
    Overflow,
    NotFinite,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NumberTooLarge => f.write_str("number too large"),
            Self::NameTooLong => f.write_str("name too long"),
            Self::Stray { byte, column } => write!(f, "stray byte {byte:#04x} at column {column}"),
            Self::Expected { what, column } => write!(f, "expected {what} at column {column}"),
            Self::TooManyArguments => f.write_str("too many arguments"),
            Self::NotAssignable => f.write_str("only a variable can be assigned"),
            Self::UnknownVariable(name) => write!(f, "unknown variable {name}"),
            Self::NoFunction(name) => write!(f, "no function {name} for these arguments"),
            Self::DivisionByZero => f.write_str("division by zero"),
            Self::Overflow => f.write_str("integer overflow"),
            Self::NotFinite => f.write_str("result is not finite"),
        }
    }
}

impl std::error::Error for Error {}
