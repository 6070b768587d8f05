//! The syntax trees.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rug::Rational;

use crate::error::{Error, Place, Result};
use crate::limits;

/// The function whose arguments are labels, and not formulas.
pub const MOMENT: &str = "moment";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[derive(Clone, Debug)]
pub enum Node {
    /// Not negative when it is parsed. The place of its [`Expr`] holds the digits as written.
    Number(Rational),
    Name(String),
    Negate(Expr),
    Binary(Operator, Expr, Expr),
    Call(String, Vec<Expr>),
    /// It stands only as an argument, and is 1 where it is true and 0 elsewhere.
    Comparison(Relation, Expr, Expr),
}

impl Node {
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Number(_) | Self::Name(_) => vec![],
            Self::Negate(x) => vec![x],
            Self::Binary(_, x, y) | Self::Comparison(_, x, y) => vec![x, y],
            Self::Call(_, arguments) => arguments.iter().collect(),
        }
    }
}

/// A formula, within the limits on depth and size. Clones share the tree.
#[derive(Clone, Debug)]
pub struct Expr(Arc<Tree>);

#[derive(Debug)]
struct Tree {
    node: Node,
    place: Place,
    depth: u32,
    size: u32,
}

impl Expr {
    pub fn new(node: Node, place: Place) -> Result<Self> {
        let children = node.children();
        let depth = 1 + children.iter().map(|child| child.0.depth).max().unwrap_or(0);
        let size = 1 + children.iter().map(|child| child.0.size).sum::<u32>();
        if depth as usize > limits::FORMULA_DEPTH || size as usize > limits::FORMULA_SIZE {
            return Err(too_large(&place));
        }
        Ok(Self(Arc::new(Tree { node, place, depth, size })))
    }

    pub fn number(value: Rational, place: Place) -> Self {
        Self(Arc::new(Tree { node: Node::Number(value), place, depth: 1, size: 1 }))
    }

    pub fn node(&self) -> &Node {
        &self.0.node
    }

    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// Every name in the formula; and each function that it calls, followed by `(`.
    pub fn words(&self) -> BTreeSet<String> {
        let (mut words, mut pending) = (BTreeSet::new(), vec![self]);
        while let Some(formula) = pending.pop() {
            words.extend(formula.word());
            pending.extend(formula.node().children().into_iter().filter(|_| !formula.is_moment()));
        }
        words
    }

    /// That of its outermost operation.
    pub(super) fn word(&self) -> Option<String> {
        match self.node() {
            Node::Name(name) => Some(name.clone()),
            Node::Call(name, _) => Some(format!("{name}(")),
            Node::Number(_) | Node::Negate(_) | Node::Binary(..) | Node::Comparison(..) => None,
        }
    }

    fn is_moment(&self) -> bool {
        matches!(self.node(), Node::Call(name, _) if name == MOMENT)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.words().contains(name)
    }

    /// Applies `rewrite` to each part, after its own parts.
    pub fn rewritten(&self, rewrite: &impl Fn(Self) -> Result<Self>) -> Result<Self> {
        let part = |x: &Self| x.rewritten(rewrite);
        let node = match self.node() {
            _ if self.is_moment() => return Ok(self.clone()),
            Node::Number(_) | Node::Name(_) => return rewrite(self.clone()),
            Node::Negate(x) => Node::Negate(part(x)?),
            Node::Binary(operator, x, y) => Node::Binary(*operator, part(x)?, part(y)?),
            Node::Comparison(relation, x, y) => Node::Comparison(*relation, part(x)?, part(y)?),
            Node::Call(name, all) => {
                Node::Call(name.clone(), all.iter().map(part).collect::<Result<_>>()?)
            }
        };
        rewrite(Self::new(node, self.place().clone())?)
    }

    /// Replaces each name that `definition` knows. An error in the replacement points at its own text.
    pub fn substitute(
        &self,
        definition: &impl Fn(&str, &Place) -> Result<Option<Self>>,
    ) -> Result<Self> {
        self.rewritten(&|part| {
            let Node::Name(name) = part.node() else { return Ok(part) };
            Ok(definition(name, part.place())?.unwrap_or(part))
        })
    }

    /// Its outermost operation, as if it stood at `place`.
    pub(super) fn at(&self, place: &Place) -> Self {
        let Tree { node, depth, size, .. } = &*self.0;
        Self(Arc::new(Tree {
            node: node.clone(),
            place: place.clone(),
            depth: *depth,
            size: *size,
        }))
    }
}

pub(super) fn too_large(place: &Place) -> Error {
    let (depth, size) = (limits::FORMULA_DEPTH, limits::FORMULA_SIZE);
    Error::limit(format!("a formula may nest {depth} levels deep and hold {size} operations"))
        .at(place)
}

/// The definitions, each after those that it mentions.
pub fn in_dependency_order(mut pending: BTreeMap<String, Expr>) -> Result<Vec<(String, Expr)>> {
    let mut ordered = Vec::new();
    while let Some((name, formula)) = pending.first_key_value() {
        if ordered.len() + pending.len() > limits::DEFINITIONS {
            return Err(Error::limit(format!(
                "there may be at most {} definitions",
                limits::DEFINITIONS
            ))
            .at(formula.place()));
        }
        let is_ready =
            |formula: &Expr| formula.words().iter().all(|word| !pending.contains_key(word));
        let ready: BTreeSet<String> =
            pending.iter().filter(|(_, x)| is_ready(x)).map(|(name, _)| name.clone()).collect();
        if ready.is_empty() {
            return Err(formula.place().error(format!(
                "the definition of `{}` runs in a circle",
                name.trim_end_matches('(')
            )));
        }
        ordered.extend(pending.extract_if(.., |name, _| ready.contains(name)));
    }
    Ok(ordered)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    /// Whether it holds when the left side compares with the right in this way.
    pub fn allows(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }
}

/// What a claim says of its two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// At each n asked for.
    At(Relation),
    Eventually(Relation),
    Tends,
    Equivalent,
    BigO,
    LittleO,
    Theta,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub left: Expr,
    pub form: Form,
    pub right: Expr,
}

impl Claim {
    pub fn sides(&self) -> [&Expr; 2] {
        [&self.left, &self.right]
    }

    pub fn is_asymptotic(&self) -> bool {
        !matches!(self.form, Form::At(_))
    }
}
