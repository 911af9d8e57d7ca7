//! Statistics and grouping for CSV files.

pub mod csv;
pub mod date;
pub mod group;
pub mod report;
pub mod stats;

use std::fmt;

#[derive(Debug)]
pub enum Error {
    Usage,
    Unreadable(String),
    Malformed {
        row: usize,
    },
    Ragged {
        row: usize,
        found: usize,
        expected: usize,
    },
    NoColumn(String),
    BadDate {
        row: usize,
        text: String,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usage => {
                f.write_str("usage: tally stats|span FILE COLUMN, or tally group FILE KEY COLUMN")
            }
            Self::Unreadable(path) => write!(f, "tally: cannot read {path}"),
            Self::Malformed { row } => write!(f, "tally: row {row}: malformed field"),
            Self::Ragged {
                row,
                found,
                expected,
            } => write!(f, "tally: row {row}: {found} fields, expected {expected}"),
            Self::NoColumn(name) => write!(f, "tally: no column {name}"),
            Self::BadDate { row, text } => write!(f, "tally: row {row}: bad date {text}"),
        }
    }
}

impl std::error::Error for Error {}
