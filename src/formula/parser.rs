//! Builds formulas and claims from tokens, by precedence climbing.

use super::lexer::{Token, tokens};
use super::syntax::too_large;
use super::{Claim, Expr, Form, Node, Operator, Relation};
use crate::error::{Error, Place, Result};
use crate::limits;
use crate::number::parse_decimal;

impl Expr {
    pub fn parse(place: &Place) -> Result<Self> {
        let mut parser = Parser::new(place)?;
        let formula = parser.formula(0)?;
        parser.finish().map(|()| formula)
    }
}

impl Claim {
    pub fn parse(place: &Place) -> Result<Self> {
        let mut parser = Parser::new(place)?;
        let eventually = parser.accept(&Token::Name("eventually".into()));
        let left = parser.formula(0)?;
        let relation =
            |relation| if eventually { Form::Eventually(relation) } else { Form::At(relation) };
        let form = match parser.peek() {
            Token::Symbol("==") if !eventually => relation(Relation::Equal),
            _ if let Some(inequality) = parser.inequality() => relation(inequality),
            _ if eventually => return Err(parser.expected("`<`, `<=`, `>` or `>=`")),
            Token::Symbol("->") => Form::Tends,
            Token::Symbol("~") => Form::Equivalent,
            Token::Symbol("=") => parser.order()?,
            Token::Number | Token::Name(_) | Token::Symbol(_) | Token::End => {
                return Err(
                    parser.expected("a comparison, such as `==`, `<=`, `->`, `~` or `= O(...)`")
                );
            }
        };
        parser.advance();
        let is_order = matches!(form, Form::BigO | Form::LittleO | Form::Theta);
        let right = if is_order { parser.bracketed()? } else { parser.formula(0)? };
        parser.finish().map(|()| Self { left, form, right })
    }
}

struct Parser {
    tokens: Vec<(Token, Place)>,
    next: usize,
    depth: usize,
}

/// How tightly a sign binds: less than `^`, so that -x^2 is -(x^2).
const SIGN: u8 = 3;

impl Parser {
    fn new(place: &Place) -> Result<Self> {
        Ok(Self { tokens: tokens(place)?, next: 0, depth: 0 })
    }

    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn place(&self) -> Place {
        self.tokens[self.next].1.clone()
    }

    fn advance(&mut self) {
        self.next = (self.next + 1).min(self.tokens.len() - 1);
    }

    fn accept(&mut self, token: &Token) -> bool {
        let found = self.peek() == token;
        if found {
            self.advance();
        }
        found
    }

    fn require(&mut self, symbol: &'static str) -> Result<()> {
        if self.accept(&Token::Symbol(symbol)) {
            return Ok(());
        }
        let other =
            if self.is_at_factor() && symbol == ")" { " or an operator such as `*`" } else { "" };
        Err(self.expected(&format!("`{symbol}`{other}")))
    }

    fn expected(&self, what: &str) -> Error {
        let place = self.place();
        match self.peek() {
            Token::End => place.error(format!("expected {what}, but the formula ends")),
            Token::Number | Token::Name(_) | Token::Symbol(_) => {
                place.error(format!("expected {what}, found `{}`", place.text()))
            }
        }
    }

    /// After a whole formula, that suggests a missing `*`.
    fn is_at_factor(&self) -> bool {
        matches!(self.peek(), Token::Symbol("(") | Token::Name(_) | Token::Number)
    }

    fn finish(&self) -> Result<()> {
        match self.peek() {
            Token::End => Ok(()),
            _ if self.is_at_factor() => Err(self.expected("an operator such as `*`")),
            Token::Symbol(_) | Token::Name(_) | Token::Number => {
                Err(self.expected("the end of the formula"))
            }
        }
    }

    /// A node that runs from `start` to the last token taken.
    fn node(&self, node: Node, start: &Place) -> Result<Expr> {
        Expr::new(node, start.through(&self.tokens[self.next - 1].1))
    }

    /// Moves from `=` to the name of an order.
    fn order(&mut self) -> Result<Form> {
        let equals = self.place();
        self.advance();
        match self.peek() {
            Token::Name(name) if name == "O" => Ok(Form::BigO),
            Token::Name(name) if name == "o" => Ok(Form::LittleO),
            Token::Name(name) if name == "Theta" => Ok(Form::Theta),
            Token::Number | Token::Name(_) | Token::Symbol(_) | Token::End => Err(equals.error(
                "write `==` for equality; `=` goes with `O(...)`, `o(...)` or `Theta(...)`",
            )),
        }
    }

    /// A formula whose operators all bind more tightly than `floor`.
    fn formula(&mut self, floor: u8) -> Result<Expr> {
        let start = self.place();
        self.depth += 1;
        if self.depth > limits::FORMULA_DEPTH {
            return Err(too_large(&start));
        }
        let mut left = self.operand()?;
        loop {
            let (operator, strength) = match self.peek() {
                Token::Symbol("+") => (Operator::Add, 1),
                Token::Symbol("-") => (Operator::Subtract, 1),
                Token::Symbol("*") => (Operator::Multiply, 2),
                Token::Symbol("/") => (Operator::Divide, 2),
                Token::Symbol("^") => (Operator::Power, SIGN + 1),
                Token::Number | Token::Name(_) | Token::Symbol(_) | Token::End => break,
            };
            if strength <= floor {
                break;
            }
            self.advance();
            // Powers group to the right.
            let right = self.formula(strength.min(SIGN))?;
            left = self.node(Node::Binary(operator, left, right), &start)?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn bracketed(&mut self) -> Result<Expr> {
        self.require("(")?;
        let inner = self.formula(0)?;
        self.require(")").map(|()| inner)
    }

    fn operand(&mut self) -> Result<Expr> {
        let start = self.place();
        let node = match self.peek().clone() {
            Token::Symbol("(") => return self.bracketed(),
            Token::Symbol("+") => {
                self.advance();
                return self.formula(SIGN);
            }
            Token::Symbol("-") => {
                self.advance();
                Node::Negate(self.formula(SIGN)?)
            }
            Token::Number => {
                self.advance();
                Node::Number(parse_decimal(start.text()).map_err(|error| error.at(&start))?)
            }
            Token::Name(name) => {
                self.advance();
                if self.accept(&Token::Symbol("(")) {
                    Node::Call(name, self.arguments()?)
                } else {
                    Node::Name(name)
                }
            }
            Token::Symbol(_) | Token::End => return Err(self.expected("a number, a name or `(`")),
        };
        self.node(node, &start)
    }

    fn inequality(&self) -> Option<Relation> {
        use Relation::*;
        let all = [("<", Less), ("<=", AtMost), (">", Greater), (">=", AtLeast)];
        all.into_iter()
            .find(|(symbol, _)| *self.peek() == Token::Symbol(symbol))
            .map(|(_, relation)| relation)
    }

    /// A formula, or a comparison of two.
    fn argument(&mut self) -> Result<Expr> {
        let (start, left) = (self.place(), self.formula(0)?);
        let is_equality = *self.peek() == Token::Symbol("==");
        let Some(relation) = self.inequality().or(is_equality.then_some(Relation::Equal)) else {
            return Ok(left);
        };
        self.advance();
        let right = self.formula(0)?;
        self.node(Node::Comparison(relation, left, right), &start)
    }

    fn arguments(&mut self) -> Result<Vec<Expr>> {
        let mut arguments = vec![self.argument()?];
        while self.accept(&Token::Symbol(",")) {
            arguments.push(self.argument()?);
        }
        self.require(")").map(|()| arguments)
    }
}
