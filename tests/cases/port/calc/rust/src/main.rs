//! Evaluates one expression for each line of standard input.

mod error;
mod eval;
mod lexer;
mod parser;
mod value;

use eval::Env;
use parser::Expr;
use std::io::{self, BufRead};
use std::process::ExitCode;

fn execute(env: &mut Env, line: &[u8]) -> error::Result<()> {
    if line == b":vars" {
        env.list();
    } else if let Some(expr) = parser::parse(line)? {
        let value = env.eval(&expr)?;
        if !matches!(expr, Expr::Assign(..)) {
            println!("{value}");
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let keep_going = match args.as_slice() {
        [] => false,
        [flag] if flag == "-k" => true,
        _ => {
            eprintln!("usage: calc [-k]");
            return ExitCode::from(2);
        }
    };
    let mut env = Env::default();
    let mut status = ExitCode::SUCCESS;
    let lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
    for (number, line) in (1..).zip(lines) {
        if let Err(error) = execute(&mut env, &line) {
            eprintln!("line {number}: {error}");
            status = ExitCode::FAILURE;
            if !keep_going {
                break;
            }
        }
    }
    status
}
