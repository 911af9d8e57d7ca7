use crate::error::{Error, Result};
use crate::lexer::{Lexer, Token};
use crate::value::{Op, Value};
use std::mem;

const MAX_ARGS: usize = 8;

/// The left-associative operators, loosest first.
const LEVELS: &[&[Op]] = &[&[Op::Add, Op::Sub], &[Op::Mul, Op::Div, Op::Rem]];

#[derive(Debug)]
pub enum Expr {
    Number(Value),
    Var(String),
    Assign(String, Box<Expr>),
    Neg(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    Call(String, Vec<Expr>),
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token,
}

/// Parses one line, which may hold no expression at all.
pub fn parse(text: &[u8]) -> Result<Option<Expr>> {
    let mut lexer = Lexer::new(text);
    let mut parser = match lexer.next_token()? {
        Token::End => return Ok(None),
        token => Parser { lexer, token },
    };
    let expr = parser.expression()?;
    parser.expect(&Token::End, "end of line")?;
    Ok(Some(expr))
}

impl Parser<'_> {
    fn advance(&mut self) -> Result<Token> {
        Ok(mem::replace(&mut self.token, self.lexer.next_token()?))
    }

    fn eat(&mut self, token: &Token) -> Result<bool> {
        let found = self.token == *token;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn expect(&mut self, token: &Token, what: &'static str) -> Result<()> {
        let column = self.lexer.column;
        self.eat(token)?
            .then_some(())
            .ok_or(Error::Expected { what, column })
    }

    fn expression(&mut self) -> Result<Expr> {
        match (self.binary(LEVELS)?, self.eat(&Token::Equals)?) {
            (expr, false) => Ok(expr),
            (Expr::Var(name), true) => Ok(Expr::Assign(name, Box::new(self.expression()?))),
            _ => Err(Error::NotAssignable),
        }
    }

    fn binary(&mut self, levels: &[&[Op]]) -> Result<Expr> {
        let (ops, tighter) = match levels.split_first() {
            Some(split) => split,
            None => return self.unary(),
        };
        let mut left = self.binary(tighter)?;
        while let Some(&op) = ops.iter().find(|&&op| self.token == Token::Op(op)) {
            self.advance()?;
            left = Expr::Binary(op, Box::new(left), Box::new(self.binary(tighter)?));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr> {
        if self.eat(&Token::Op(Op::Sub))? {
            return Ok(Expr::Neg(Box::new(self.unary()?)));
        }
        let base = self.primary()?;
        if self.eat(&Token::Op(Op::Pow))? {
            return Ok(Expr::Binary(
                Op::Pow,
                Box::new(base),
                Box::new(self.unary()?),
            ));
        }
        Ok(base)
    }

    fn primary(&mut self) -> Result<Expr> {
        match self.token.clone() {
            Token::Number(value) => {
                self.advance()?;
                Ok(Expr::Number(value))
            }
            Token::Name(name) => {
                self.advance()?;
                if self.eat(&Token::Open)? {
                    Ok(Expr::Call(name, self.arguments()?))
                } else {
                    Ok(Expr::Var(name))
                }
            }
            _ => {
                self.expect(&Token::Open, "a value")?;
                let inner = self.expression()?;
                self.expect(&Token::Close, "')'")?;
                Ok(inner)
            }
        }
    }

    fn arguments(&mut self) -> Result<Vec<Expr>> {
        let mut args = vec![self.expression()?];
        while self.eat(&Token::Comma)? {
            if args.len() == MAX_ARGS {
                return Err(Error::TooManyArguments);
            }
            args.push(self.expression()?);
        }
        self.expect(&Token::Close, "')'")?;
        Ok(args)
    }
}
