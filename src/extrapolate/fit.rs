//! Weighted least squares that takes one row at a time and solves for every order at once.
//!
//! Gentleman's square-root-free Givens rotations keep the design as Q·√D·R, with R unit upper
//! triangular, and z = D^(−1/2)·Qᵀy. The fit on columns 0..=k uses only the leading block. With
//! u = R^(−T)·e_t, its coefficient of column t is Σ u_i z_i and has variance Σ u_i²/d_i, over i ≤ k.
//! Feeding the rows from the last term backwards therefore gives every window and every order
//! for the price of one factorisation.

use rug::{Assign, Float};

use super::size::{self, LogSize};

/// One coefficient of the fit of one order.
#[derive(Clone, Debug)]
pub struct Solution {
    pub value: Float,
    /// The standard deviation that the noise of the terms gives `value`.
    pub noise: LogSize,
    /// The root mean square residual in units of the terms' noise; zero for an interpolant.
    pub misfit: LogSize,
}

pub struct Fit {
    diagonal: Vec<Float>,
    /// Row i holds r_ij for j > i, and then z_i.
    upper: Vec<Vec<Float>>,
    /// The weighted sum of squares that no column explains.
    unexplained: LogSize,
    rows: usize,
    prec: u32,
}

impl Fit {
    pub fn new(columns: usize, prec: u32) -> Self {
        let zeros = |count| vec![Float::new(prec); count];
        let upper = (0..columns).map(|i| zeros(columns - i)).collect();
        Self { diagonal: zeros(columns), upper, unexplained: size::ZERO, rows: 0, prec }
    }

    /// Adds an equation, and uses it up: `row` holds the columns' values and then the term's.
    pub fn push(&mut self, row: &mut [Float], noise: LogSize) {
        self.rows += 1;
        let mut weight = Float::with_val(self.prec, size::to_float(-2.0 * noise));
        let [mut gain, mut product] = [0; 2].map(|_| Float::new(self.prec));
        for (i, (diagonal, upper)) in self.diagonal.iter_mut().zip(&mut self.upper).enumerate() {
            let (pivot, rest) =
                row[i..].split_first_mut().expect("a row is longer than the diagonal");
            if pivot.is_zero() {
                continue;
            }
            gain.assign(&weight * &*pivot);
            product.assign(&gain * &*pivot);
            weight *= &*diagonal;
            *diagonal += &product;
            weight /= &*diagonal;
            gain /= &*diagonal;
            for (x, r) in rest.iter_mut().zip(upper) {
                product.assign(&*pivot * &*r);
                *x -= &product;
                product.assign(&gain * &*x);
                *r += &product;
            }
            if weight.is_zero() {
                return;
            }
        }
        let square = size::of(&weight) + 2.0 * size::of(&row[self.diagonal.len()]);
        self.unexplained = size::sum(self.unexplained, square);
    }

    /// The coefficient of column `target`, indexed by order. It is zero at orders below `target`.
    pub fn solutions(&self, target: usize) -> Vec<Solution> {
        let orders = self.diagonal.len().min(self.rows);
        let mut u: Vec<_> =
            (0..orders).map(|i| Float::with_val(self.prec, u8::from(i == target))).collect();
        let [mut value, mut product] = [0; 2].map(|_| Float::new(self.prec));
        let mut variance = size::ZERO;
        let mut solutions = Vec::with_capacity(orders);
        for (i, misfit) in self.misfits().into_iter().enumerate() {
            let (pivot, rest) = u[i..].split_first_mut().expect("one entry for each order");
            if !pivot.is_zero() {
                for (u, r) in rest.iter_mut().zip(&self.upper[i]) {
                    product.assign(&*pivot * r);
                    *u -= &product;
                }
                product.assign(&*pivot * self.z(i));
                value += &product;
                // A column that repeats earlier ones has no pivot, and adds nothing.
                if !self.diagonal[i].is_zero() || i == target {
                    variance =
                        size::sum(variance, 2.0 * size::of(pivot) - size::of(&self.diagonal[i]));
                }
            }
            solutions.push(Solution { value: value.clone(), noise: variance / 2.0, misfit });
        }
        solutions
    }

    /// All the coefficients of the fit of one order.
    pub fn coefficients(&self, order: usize) -> Vec<Float> {
        let mut coefficients: Vec<_> = (0..=order).map(|i| self.z(i).clone()).collect();
        for i in (0..order).rev() {
            let known = Float::with_val(
                self.prec,
                Float::dot(self.upper[i].iter().zip(&coefficients[i + 1..])),
            );
            coefficients[i] -= known;
        }
        coefficients
    }

    /// [`Solution::misfit`], indexed by order.
    pub fn misfits(&self) -> Vec<LogSize> {
        let mut squares = self.unexplained;
        let mut misfits = vec![size::ZERO; self.diagonal.len().min(self.rows)];
        for order in (0..self.diagonal.len()).rev() {
            if self.rows > order + 1 {
                misfits[order] = (squares - size::times((self.rows - order - 1) as f64)) / 2.0;
            }
            squares =
                size::sum(squares, size::of(&self.diagonal[order]) + 2.0 * size::of(self.z(order)));
        }
        misfits
    }

    fn z(&self, i: usize) -> &Float {
        self.upper[i].last().expect("each row ends with z")
    }
}
