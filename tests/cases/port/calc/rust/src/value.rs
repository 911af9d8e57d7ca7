use crate::error::{Error, Result};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Int(i64),
    Real(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
}

impl Value {
    pub fn finite(x: f64) -> Result<Self> {
        x.is_finite()
            .then_some(Self::Real(x))
            .ok_or(Error::NotFinite)
    }

    pub fn as_f64(self) -> f64 {
        match self {
            Self::Int(n) => n as f64,
            Self::Real(x) => x,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(n) => write!(f, "{n}"),
            Self::Real(x) => {
                let fixed = format!("{x:.6}");
                let short = fixed.trim_end_matches('0');
                let pad = if short.ends_with('.') { "0" } else { "" };
                write!(f, "{short}{pad}")
            }
        }
    }
}

impl Op {
    pub fn apply(self, a: Value, b: Value) -> Result<Value> {
        if matches!(self, Self::Div | Self::Rem) && b.as_f64() == 0.0 {
            return Err(Error::DivisionByZero);
        }
        match (a, b) {
            (Value::Int(a), Value::Int(b)) if self != Self::Pow || u32::try_from(b).is_ok() => {
                self.on_ints(a, b).map(Value::Int).ok_or(Error::Overflow)
            }
            _ => Value::finite(self.on_reals(a.as_f64(), b.as_f64())),
        }
    }

    fn on_ints(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::Div => a.checked_div(b),
            Self::Rem => a.checked_rem(b),
            Self::Pow => a.checked_pow(b.try_into().ok()?),
        }
    }

    fn on_reals(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => a % b,
            Self::Pow => a.powf(b),
        }
    }
}
