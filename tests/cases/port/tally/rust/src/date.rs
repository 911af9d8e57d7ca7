use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    year: u32,
    month: u32,
    day: u32,
}

#[derive(Debug)]
pub struct InvalidDate;

fn month_length(year: u32, month: u32) -> u32 {
    match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn digits(bytes: &[u8]) -> Result<u32, InvalidDate> {
    bytes
        .iter()
        .try_fold(0, |n, &b| Some(n * 10 + char::from(b).to_digit(10)?))
        .ok_or(InvalidDate)
}

impl Date {
    /// Days since Monday, 0001-01-01.
    pub fn ordinal(self) -> u32 {
        let y = self.year - 1;
        let months: u32 = (1..self.month).map(|m| month_length(self.year, m)).sum();
        y * 365 + y / 4 - y / 100 + y / 400 + months + self.day - 1
    }
}

impl FromStr for Date {
    type Err = InvalidDate;

    fn from_str(text: &str) -> Result<Self, InvalidDate> {
        let (year, month, day) = match text.as_bytes() {
            b @ [_, _, _, _, b'-', _, _, b'-', _, _] => {
                (digits(&b[..4])?, digits(&b[5..7])?, digits(&b[8..])?)
            }
            _ => return Err(InvalidDate),
        };
        let valid = year >= 1
            && (1..=12).contains(&month)
            && (1..=month_length(year, month)).contains(&day);
        valid
            .then_some(Self { year, month, day })
            .ok_or(InvalidDate)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
        let Self { year, month, day } = self;
        let weekday = NAMES[self.ordinal() as usize % 7];
        write!(f, "{year:04}-{month:02}-{day:02} {weekday}")
    }
}
