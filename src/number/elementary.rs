//! Functions of a ball. One that may leave the function's domain gives the unbounded ball.

use std::cmp::Ordering;

use rug::float::Round;
use rug::ops::Pow;
use rug::{Float, Integer};

use super::{Ball, Function, Magnitude};

/// An MPFR function, applied in place.
type Rounded = fn(&mut Float, Round) -> Ordering;

impl Ball {
    pub fn apply(&self, function: Function) -> Self {
        if !self.radius().is_finite() {
            return self.clone();
        }
        let prec = self.prec();
        match function {
            Function::Exp => self.exp(),
            Function::Log => self.log(),
            Function::Log1p => self.log1p(),
            Function::Expm1 => self.increasing(Float::exp_m1_round),
            Function::Atan => self.increasing(Float::atan_round),
            Function::Erf => self.increasing(Float::erf_round),
            Function::Sqrt => self.sqrt(),
            // Reducing a huge angle would take as many bits of pi.
            Function::Sin | Function::Cos if self.largest().log2() > f64::from(prec) => {
                Self::new(0, prec).widened(Magnitude::ONE)
            }
            // The slope of each is at most 1.
            Function::Sin => Self::new(self.mid().sin_ref(), prec).widened(self.radius()),
            Function::Cos => Self::new(self.mid().cos_ref(), prec).widened(self.radius()),
            Function::Abs if self.sign().is_none() => {
                Self::between(&Float::new(prec), &self.largest().to_float())
            }
            Function::Abs => Self::new(self.mid().abs_ref(), prec).widened(self.radius()),
            Function::Floor => Self::between(&self.lower().floor(), &self.upper().floor()),
            Function::Digamma | Function::LogGamma if self.may_hold_a_pole() => {
                Self::unbounded(prec)
            }
            // For x > 0, the slope of digamma is below 1/x + 1/x^2, and its size below |log x| + 1/x.
            Function::Digamma | Function::LogGamma if *self.mid() > 0 && !self.is_wide() => {
                let reciprocal = Magnitude::ONE.over(self.smallest());
                let (centre, slope) = match function == Function::Digamma {
                    true => (Self::new(self.mid().digamma_ref(), prec), reciprocal * reciprocal),
                    false => (Self::new(self.mid().ln_gamma_ref(), prec), self.log().largest()),
                };
                centre.widened((slope + reciprocal) * self.radius())
            }
            // It rises from each pole to the next.
            Function::Digamma => self.increasing(Float::digamma_round),
            Function::LogGamma => {
                let slope = self.apply(Function::Digamma).largest();
                let ends = [Round::Down, Round::Up].map(|round| {
                    let mut end = self.mid().clone();
                    end.ln_abs_gamma_round(round);
                    end
                });
                Self::between(&ends[0], &ends[1]).widened(slope * self.radius())
            }
        }
    }

    /// The poles of the gamma function are 0, -1, -2, ...
    fn may_hold_a_pole(&self) -> bool {
        let first_whole = self.lower().ceil();
        first_whole <= 0 && first_whole <= self.upper()
    }

    fn increasing(&self, function: Rounded) -> Self {
        let (mut lower, mut upper) = (self.lower(), self.upper());
        function(&mut lower, Round::Down);
        function(&mut upper, Round::Up);
        Self::between(&lower, &upper)
    }

    pub fn exp(&self) -> Self {
        let radius = self.radius();
        if radius > Magnitude::power_of_two(-1) {
            return self.increasing(Float::exp_round);
        }
        // |e^x - e^a| <= e^a (e^r - 1) <= e^a (r + r^2), for x within r <= 1 of a.
        let centre = Self::new(self.mid().exp_ref(), self.prec());
        let error = centre.largest() * (radius + radius * radius);
        centre.widened(error)
    }

    pub fn log(&self) -> Self {
        if self.is_wide() {
            return self.increasing(Float::ln_round);
        }
        // The slope is at most 1 / (the least x). A negative midpoint gives NaN, and so no bound.
        Self::new(self.mid().ln_ref(), self.prec()).widened(self.radius().over(self.smallest()))
    }

    fn log1p(&self) -> Self {
        let least = (self.clone() + Self::new(1, 2)).smallest();
        Self::new(self.mid().ln_1p_ref(), self.prec()).widened(self.radius().over(least))
    }

    fn sqrt(&self) -> Self {
        if self.is_wide() {
            return self.increasing(Float::sqrt_round);
        }
        // |sqrt(x) - sqrt(a)| = |x - a| / (sqrt(x) + sqrt(a)) <= r / sqrt(a).
        let centre = Self::new(self.mid().sqrt_ref(), self.prec());
        let error = self.radius().over(centre.smallest());
        centre.widened(error)
    }

    /// x - log(1 + x). It is flat at 0, so a small x gives a far smaller radius than its own.
    pub fn log1p_deficit(&self) -> Self {
        let centre = Self::new(self.mid(), self.prec());
        // The slope is x / (1 + x).
        let slope = self.largest().over((self.clone() + Self::new(1, 2)).smallest());
        let log = centre.log1p();
        (centre - log).widened(slope * self.radius())
    }

    /// The power, by repeated squaring.
    pub fn pow(&self, exponent: &Integer) -> Self {
        let (one, size) = (|| Self::new(1, self.prec()), exponent.as_abs());
        if self.is_wide() && self.radius().is_finite() {
            // An odd power rises with x, and an even one with |x|.
            let base = if size.is_even() { self.apply(Function::Abs) } else { self.clone() };
            let [low, high] = [base.lower(), base.upper()].map(|end| Self::new(end, self.prec()));
            let power = low.pow(&size).hull(&high.pow(&size));
            return if exponent.is_negative() { one() / power } else { power };
        }
        // For x within a share s of a, |x^k - a^k| <= |a|^k (e^(ks) - 1) <= |a|^k ks (1 + ks) if ks <= 1.
        let share = self.radius().over(Magnitude::below(self.mid()))
            * Magnitude::of_double(size.to_f64().next_up());
        if share < Magnitude::power_of_two(-10) && exponent.is_positive() {
            let power = Self::new(self.mid().pow(exponent), self.prec());
            let error = power.largest() * share * (Magnitude::ONE + share);
            return power.widened(error);
        }
        let mut power = one();
        for bit in (0..size.significant_bits()).rev() {
            power = power.clone() * power;
            if size.get_bit(bit) {
                power *= self;
            }
        }
        if exponent.is_negative() { one() / power } else { power }
    }

    pub fn max(&self, other: &Self) -> Self {
        // `Float::max` would round to the precision of the first.
        let larger = |a: Float, b: Float| if a < b { b } else { a };
        Self::between(&larger(self.lower(), other.lower()), &larger(self.upper(), other.upper()))
    }
}
