use crate::error::{Error, Result};
use crate::value::{Op, Value};

const MAX_NAME: usize = 15;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(Value),
    Name(String),
    Op(Op),
    Open,
    Close,
    Comma,
    Equals,
    End,
}

pub struct Lexer<'a> {
    text: &'a [u8],
    pos: usize,
    /// Where the latest token began, counting from one.
    pub column: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            pos: 0,
            column: 1,
        }
    }

    fn take_while(&mut self, keep: impl Fn(&u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.pos..];
        let len = rest.iter().take_while(|b| keep(b)).count();
        self.pos += len;
        &rest[..len]
    }

    fn number(&mut self) -> Result<Value> {
        let whole = self
            .take_while(u8::is_ascii_digit)
            .iter()
            .try_fold(0i64, |n, b| {
                n.checked_mul(10)?.checked_add(i64::from(b - b'0'))
            })
            .ok_or(Error::NumberTooLarge)?;
        if self.text.get(self.pos) != Some(&b'.') {
            return Ok(Value::Int(whole));
        }
        self.pos += 1;
        let (frac, scale) = self
            .take_while(u8::is_ascii_digit)
            .iter()
            .fold((0.0, 1.0), |(frac, scale), b| {
                (frac * 10.0 + f64::from(b - b'0'), scale * 10.0)
            });
        Value::finite(whole as f64 + frac / scale)
    }

    fn name(&mut self) -> Result<String> {
        let name = self.take_while(|&b| b.is_ascii_alphanumeric() || b == b'_');
        if name.len() > MAX_NAME {
            return Err(Error::NameTooLong);
        }
        Ok(String::from_utf8_lossy(name).into_owned())
    }

    pub fn next_token(&mut self) -> Result<Token> {
        self.take_while(|b| matches!(b, b' ' | b'\t'));
        self.column = self.pos + 1;
        let token = match self.text.get(self.pos) {
            None | Some(b'#') => return Ok(Token::End),
            Some(b'0'..=b'9') => return self.number().map(Token::Number),
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => return self.name().map(Token::Name),
            Some(b'+') => Token::Op(Op::Add),
            Some(b'-') => Token::Op(Op::Sub),
            Some(b'*') => Token::Op(Op::Mul),
            Some(b'/') => Token::Op(Op::Div),
            Some(b'%') => Token::Op(Op::Rem),
            Some(b'^') => Token::Op(Op::Pow),
            Some(b'(') => Token::Open,
            Some(b')') => Token::Close,
            Some(b',') => Token::Comma,
            Some(b'=') => Token::Equals,
            Some(&byte) => {
                return Err(Error::Stray {
                    byte,
                    column: self.column,
                })
            }
        };
        self.pos += 1;
        Ok(token)
    }
}
