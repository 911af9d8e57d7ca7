use crate::error::{Error, Result};
use crate::parser::Expr;
use crate::value::{Op, Value};
use std::cmp::Ordering;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Env {
    vars: BTreeMap<String, Value>,
}

impl Env {
    pub fn list(&self) {
        for (name, value) in &self.vars {
            println!("{name} = {value}");
        }
    }

    pub fn eval(&mut self, expr: &Expr) -> Result<Value> {
        match expr {
            Expr::Number(value) => Ok(*value),
            Expr::Var(name) => self
                .vars
                .get(name)
                .copied()
                .ok_or_else(|| Error::UnknownVariable(name.clone())),
            Expr::Assign(name, source) => {
                let value = self.eval(source)?;
                self.vars.insert(name.clone(), value);
                Ok(value)
            }
            Expr::Neg(inner) => Op::Mul.apply(self.eval(inner)?, Value::Int(-1)),
            Expr::Binary(op, left, right) => op.apply(self.eval(left)?, self.eval(right)?),
            Expr::Call(name, args) => {
                let args: Result<Vec<_>> = args.iter().map(|arg| self.eval(arg)).collect();
                builtin(name, &args?)
            }
        }
    }
}

fn builtin(name: &str, args: &[Value]) -> Result<Value> {
    match (name, args) {
        ("min", [first, rest @ ..]) => Ok(extreme(*first, rest, Ordering::Less)),
        ("max", [first, rest @ ..]) => Ok(extreme(*first, rest, Ordering::Greater)),
        ("sqrt", [x]) => Value::finite(x.as_f64().sqrt()),
        ("round", [Value::Real(x)]) => Value::finite(x.round()),
        ("round", [whole]) => Ok(*whole),
        ("fact", &[Value::Int(n)]) if n >= 0 => factorial(n).map(Value::Int).ok_or(Error::Overflow),
        _ => Err(Error::NoFunction(name.to_owned())),
    }
}

/// The earliest of several equal values wins.
fn extreme(first: Value, rest: &[Value], wanted: Ordering) -> Value {
    rest.iter().fold(first, |best, &value| {
        if value.as_f64().partial_cmp(&best.as_f64()) == Some(wanted) {
            value
        } else {
            best
        }
    })
}

fn factorial(n: i64) -> Option<i64> {
    (2..=n).try_fold(1, i64::checked_mul)
}
