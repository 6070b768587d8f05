//! Syntax trees as LaTeX mathematics, on one line so that they fit a table's row.

use super::{decimal, symbols};
use crate::formula::{Claim, Expr, Form, MOMENT, Node, Operator, Relation};

/// How tightly a piece holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Quotient,
    Product,
    Power,
    Atom,
}

fn relation(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "=",
        Relation::Less => "<",
        Relation::AtMost => "\\le",
        Relation::Greater => ">",
        Relation::AtLeast => "\\ge",
    }
}

pub fn claim(claim: &Claim) -> String {
    let (left, right) = (formula(&claim.left), formula(&claim.right));
    match claim.form {
        Form::At(kind) => format!("{left} {} {right}", relation(kind)),
        Form::Eventually(kind) => {
            format!("{left} {} {right}\\mbox{{ for large }}n", relation(kind))
        }
        Form::Tends => format!("{left} \\to {right}"),
        Form::Equivalent => format!("{left} \\sim {right}"),
        Form::BigO => format!("{left} = O({right})"),
        Form::LittleO => format!("{left} = o({right})"),
        Form::Theta => format!("{left} = \\Theta({right})"),
    }
}

pub fn formula(formula: &Expr) -> String {
    piece(formula).0
}

/// In brackets if it binds less tightly than `least`.
fn operand(formula: &Expr, least: Binding) -> String {
    let (latex, binding) = piece(formula);
    if binding < least { format!("({latex})") } else { latex }
}

fn piece(expr: &Expr) -> (String, Binding) {
    match expr.node() {
        Node::Number(_) => {
            let digits = expr.place().text();
            (
                decimal(digits, false),
                if digits.contains(['e', 'E']) { Binding::Quotient } else { Binding::Atom },
            )
        }
        Node::Name(name) => (symbols::name(name), Binding::Atom),
        Node::Negate(x) => (format!("-{}", operand(x, Binding::Quotient)), Binding::Sum),
        // A sign in front of a product needs no brackets, and holds as loosely as a sum.
        Node::Binary(..) if let Some(size) = without_sign(expr) => {
            (format!("-{}", formula(&size)), Binding::Sum)
        }
        Node::Binary(operator, x, y) => binary(*operator, x, y),
        Node::Comparison(kind, x, y) => {
            (format!("{} {} {}", formula(x), relation(*kind), formula(y)), Binding::Sum)
        }
        Node::Call(name, factors) if name == MOMENT => {
            let labels: Vec<&str> = factors.iter().map(|factor| factor.place().text()).collect();
            (symbols::moment(&labels), Binding::Atom)
        }
        Node::Call(name, arguments) => {
            let inside = arguments.iter().map(formula).collect::<Vec<_>>().join(", ");
            (symbols::call(name, &inside), Binding::Atom)
        }
    }
}

/// A product or a quotient whose first factor has a sign, without that.
fn without_sign(expr: &Expr) -> Option<Expr> {
    let Node::Binary(operator @ (Operator::Multiply | Operator::Divide), x, y) = expr.node() else {
        return None;
    };
    let first = if let Node::Negate(x) = x.node() { x.clone() } else { without_sign(x)? };
    Expr::new(Node::Binary(*operator, first, y.clone()), expr.place().clone()).ok()
}

fn binary(operator: Operator, x: &Expr, y: &Expr) -> (String, Binding) {
    match operator {
        Operator::Add => {
            (format!("{} + {}", formula(x), operand(y, Binding::Quotient)), Binding::Sum)
        }
        Operator::Subtract => {
            (format!("{} - {}", formula(x), operand(y, Binding::Quotient)), Binding::Sum)
        }
        Operator::Multiply => {
            let (first, second) = (operand(x, Binding::Product), operand(y, Binding::Product));
            // Side by side, two numbers would read as one.
            let needs_dot = second.starts_with(|c: char| c.is_ascii_digit() || c == '.')
                || second.starts_with("(-");
            (
                format!("{first}{}{second}", if needs_dot { "\\cdot " } else { "\\," }),
                Binding::Product,
            )
        }
        Operator::Divide => (
            format!("{}/{}", operand(x, Binding::Product), operand(y, Binding::Power)),
            Binding::Quotient,
        ),
        Operator::Power => {
            let base = operand(x, Binding::Atom);
            let base = if base.contains('^') && !(base.starts_with('(') && base.ends_with(')')) {
                format!("{{{base}}}")
            } else {
                base
            };
            (format!("{base}^{{{}}}", formula(y)), Binding::Power)
        }
    }
}
