//! quill: spell Unicode names in ASCII and back, one name per input line.

mod error;
mod host;
mod mailbox;
mod punycode;

use error::Error;
use std::io::{self, BufRead};
use std::process::ExitCode;

const MAX_LINE: usize = 255;

#[derive(Clone, Copy)]
enum Mode {
    Host,
    Unhost,
    Mailbox,
    Unmailbox,
}

impl Mode {
    fn from_args() -> Option<Self> {
        let mut args = std::env::args_os().skip(1);
        let mode = match args.next()?.to_str()? {
            "host" => Self::Host,
            "unhost" => Self::Unhost,
            "mailbox" => Self::Mailbox,
            "unmailbox" => Self::Unmailbox,
            _ => return None,
        };
        args.next().is_none().then_some(mode)
    }

    fn apply(self, line: &[u8]) -> Result<String, Error> {
        if line.len() > MAX_LINE {
            return Err(Error::LineTooLong);
        }
        let name = std::str::from_utf8(line).map_err(|_| Error::Utf8)?;
        match self {
            Self::Host => host::map_labels(name, host::to_ascii),
            Self::Unhost => host::map_labels(name, host::to_unicode),
            Self::Mailbox => Ok(mailbox::escape(name)),
            Self::Unmailbox => mailbox::unescape(name),
        }
    }
}

fn main() -> ExitCode {
    let Some(mode) = Mode::from_args() else {
        eprintln!("usage: quill host|unhost|mailbox|unmailbox");
        return ExitCode::from(2);
    };
    let mut status = ExitCode::SUCCESS;
    let lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
    for (index, line) in lines.enumerate() {
        match mode.apply(&line) {
            Ok(name) => println!("{name}"),
            Err(error) => {
                eprintln!("quill: line {}: {error}", index + 1);
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}
