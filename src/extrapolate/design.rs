//! The columns of a fit, and those of the bases that are functions of n alone.

use std::fmt;

use rug::Float;
use rug::ops::Pow;

use super::Basis;
use super::fit::Fit;
use super::sample::Sample;
use super::size::LogSize;

/// The columns of a fit, one entry for each term. The first is the constant, whose coefficient is the limit.
#[derive(Clone)]
pub struct Design {
    pub columns: Vec<Vec<Float>>,
    /// The terms before this one have no row.
    pub first_row: usize,
    /// How many columns make up one order of smallness.
    pub block: usize,
    /// The lowest order that makes sense.
    pub least_order: usize,
}

impl Design {
    /// The constant, and as many of `columns` as the rows can determine.
    pub fn new(
        sample: &Sample,
        first_row: usize,
        block: usize,
        columns: impl Iterator<Item = Vec<Float>>,
    ) -> Self {
        let most = sample.most_order.min(sample.len().saturating_sub(first_row + 1));
        let constant = vec![Float::with_val(sample.prec, 1); sample.len()];
        let columns = std::iter::once(constant).chain(columns.take(most)).collect();
        Self { columns, first_row, block, least_order: 0 }
    }

    /// `None` for a basis whose columns depend on the values, and for parity on nodes that have none.
    pub fn of(sample: &Sample, basis: Basis) -> Option<Self> {
        Some(Self::new(sample, 0, basis.pattern()?.0.len(), basis.columns(sample)?))
    }

    /// The same with `extra` columns right after the constant, which every fit then includes.
    pub fn with_leading(&self, extra: Vec<Vec<Float>>) -> Self {
        let mut design = self.clone();
        design.least_order += extra.len();
        design.columns.splice(1..1, extra);
        design
    }

    /// The fits up to `order` on the terms from `start` on.
    pub fn fit(&self, sample: &Sample, start: usize, order: usize) -> Fit {
        let window = Self { columns: self.columns[..=order].to_vec(), first_row: start, ..*self };
        window.sweep(sample, &sample.noise, |_, _| ())
    }

    /// Feeds a fit the rows for which `noise` has an entry, last first, and shows it to `visit` after each.
    pub fn sweep(
        &self,
        sample: &Sample,
        noise: &[LogSize],
        mut visit: impl FnMut(usize, &Fit),
    ) -> Fit {
        let end = noise.len();
        let width = self.columns.len().min(end.saturating_sub(self.first_row));
        let mut fit = Fit::new(width, sample.prec);
        let mut row = vec![Float::new(sample.prec); width + 1];
        for i in (self.first_row..end).rev() {
            for (entry, column) in
                row.iter_mut().zip(self.columns[..width].iter().chain([&sample.y]))
            {
                rug::Assign::assign(entry, &column[i]);
            }
            fit.push(&mut row, noise[i]);
            visit(i, &fit);
        }
        fit
    }
}

/// The `seeds`, then the same over x^step, over x^(2·step), and so on for ever.
pub fn descending(
    sample: &Sample,
    seeds: Vec<Vec<Float>>,
    step: i32,
) -> impl Iterator<Item = Vec<Float>> {
    let factor: Vec<_> = sample.x.iter().map(|x| x.clone().pow(-step)).collect();
    let next = move |block: &Vec<Vec<Float>>| {
        Some(block.iter().map(|column| product(column, &factor)).collect())
    };
    std::iter::successors(Some(seeds), next).flatten()
}

/// `None` if one of them alternates, and the nodes have no parity.
pub fn columns(sample: &Sample, monomials: &[Monomial]) -> Option<Vec<Vec<Float>>> {
    monomials.iter().map(|monomial| monomial.column(sample)).collect()
}

pub fn product(a: &[Float], b: &[Float]) -> Vec<Float> {
    a.iter().zip(b).map(|(a, b)| a.clone() * b).collect()
}

/// n^(halves/2) · (log n)^logs, times (−1)^n if it alternates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Monomial {
    pub halves: i32,
    pub logs: u32,
    pub alternates: bool,
}

impl Monomial {
    pub const LOG: Self = Self::new(0, 1);

    pub const fn new(halves: i32, logs: u32) -> Self {
        Self { halves, logs, alternates: false }
    }

    pub const fn alternating(halves: i32) -> Self {
        Self { halves, logs: 0, alternates: true }
    }

    /// Its values at x, the scaled n.
    fn column(self, sample: &Sample) -> Option<Vec<Float>> {
        let odd = if self.alternates { sample.odd()? } else { vec![false; sample.len()] };
        let value = |(i, odd): (usize, bool)| {
            let x = sample.x[i].clone();
            let mut value = if self.halves % 2 == 0 {
                x.pow(self.halves / 2)
            } else {
                x.sqrt().pow(self.halves)
            };
            if self.logs > 0 {
                value *= sample.log_x()[i].clone().pow(self.logs);
            }
            if odd { -value } else { value }
        };
        Some(odd.into_iter().enumerate().map(value).collect())
    }
}

impl fmt::Display for Monomial {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = match self.halves.abs() {
            0 => None,
            1 => Some("sqrt(n)".to_owned()),
            2 => Some("n".to_owned()),
            halves if halves % 2 == 0 => Some(format!("n^{}", halves / 2)),
            halves => Some(format!("n^({halves}/2)")),
        };
        let (above, below) = if self.halves > 0 { (power, None) } else { (None, power) };
        let log = match self.logs {
            0 => None,
            1 => Some("log(n)".to_owned()),
            logs => Some(format!("log(n)^{logs}")),
        };
        let factors: Vec<_> = [self.alternates.then(|| "(-1)^n".to_owned()), above, log]
            .into_iter()
            .flatten()
            .collect();
        out.write_str(&if factors.is_empty() { "1".to_owned() } else { factors.join("*") })?;
        below.map_or(Ok(()), |power| write!(out, "/{power}"))
    }
}

impl Basis {
    /// Its functions at the nodes, without end.
    pub(super) fn columns(self, sample: &Sample) -> Option<impl Iterator<Item = Vec<Float>>> {
        let (leading, step) = self.pattern()?;
        Some(descending(sample, columns(sample, &leading)?, step))
    }

    /// The first block of functions, and the power of n by which each block is smaller than the last.
    pub(super) fn pattern(self) -> Option<(Vec<Monomial>, i32)> {
        let power = |halves| Monomial::new(halves, 0);
        Some(match self {
            Self::Whole => (vec![power(-2)], 1),
            Self::Even => (vec![power(-4)], 2),
            Self::Half => (vec![power(-1), power(-2)], 1),
            Self::OddHalf => (vec![power(-1)], 1),
            Self::Log => ((0..2).map(|logs| Monomial::new(-2, logs)).collect(), 1),
            Self::LogSquared => ((0..3).map(|logs| Monomial::new(-2, logs)).collect(), 1),
            Self::Parity => (vec![power(-2), Monomial::alternating(-2)], 1),
            Self::Exponent => return None,
        })
    }
}
