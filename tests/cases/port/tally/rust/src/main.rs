use std::process::ExitCode;
use tally::csv::Table;
use tally::{report, Error};

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let outcome = match args[..] {
        ["stats", path, name] => Table::load(path).and_then(|t| report::summary(&t, name)),
        ["span", path, name] => Table::load(path).and_then(|t| report::span(&t, name)),
        ["group", path, key, name] => {
            Table::load(path).and_then(|t| report::grouped(&t, key, name))
        }
        _ => Err(Error::Usage),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(match error {
                Error::Unreadable(_) => 1,
                Error::Usage => 2,
                _ => 3,
            })
        }
    }
}
