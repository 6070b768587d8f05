//! A Markov chain in the long run: its closed classes, and powers of its tilted transfer matrix.

use num_traits::One;

use super::matrix::{average, identity, means, resolvent, times_block_power};
use super::mixing::{Mixing, norm};
use super::{Large, SampleSize};
use crate::number::{Arithmetic, Ball, Real, Scalar, add_all, dot, products, sum};

#[derive(Clone, Debug)]
pub struct Chain<L> {
    pub start: L,
    /// The law after each state.
    pub transition: Vec<L>,
}

/// A set of states that the chain never leaves, and goes on visiting all of.
#[derive(Clone, Debug)]
pub struct Class {
    pub states: Vec<usize>,
    /// One state of each set that the chain goes through in turn. Their number is its period.
    pub phases: Vec<usize>,
}

impl<T: Scalar> Chain<Vec<T>> {
    /// The fewest steps from `origin` to each state, if there is a way.
    fn distances(&self, origin: usize) -> Vec<Option<usize>> {
        let mut distances = vec![None; self.start.len()];
        distances[origin] = Some(0);
        let mut queue = std::collections::VecDeque::from([(origin, 0)]);
        while let Some((state, distance)) = queue.pop_front() {
            for next in self.successors(state) {
                if distances[next].is_none() {
                    distances[next] = Some(distance + 1);
                    queue.push_back((next, distance + 1));
                }
            }
        }
        distances
    }

    fn successors(&self, state: usize) -> impl Iterator<Item = usize> {
        (0..self.start.len()).filter(move |&next| !self.transition[state][next].is_zero())
    }

    pub fn classes(&self) -> Vec<Class> {
        let all: Vec<_> = (0..self.start.len()).map(|state| self.distances(state)).collect();
        let class = |(first, distances): (usize, &Vec<Option<usize>>)| {
            let states: Vec<usize> = (0..all.len()).filter(|&z| distances[z].is_some()).collect();
            let is_closed = states.iter().all(|&z| all[z][first].is_some());
            (is_closed && states[0] == first).then_some(())?;
            // The period divides the length of every detour.
            let level = |z: usize| distances[z].unwrap_or(0);
            let detours = states
                .iter()
                .flat_map(|&a| self.successors(a).map(move |b| level(a) + 1 - level(b)));
            let period =
                detours.fold(rug::Integer::new(), |gcd, k| gcd.gcd_u(k as u32)).to_usize()?;
            let phase = |k: usize| states.iter().copied().find(|&z| level(z) == k);
            let phases = (0..period).filter_map(phase).collect();
            (period > 0).then_some(Class { phases, states })
        };
        all.iter().enumerate().filter_map(class).collect()
    }

    /// For each class, the chance of ending there, and the chain given that it does (Doob's transform).
    /// A state from which it cannot has no mass, and no law after it.
    pub fn by_class(&self) -> Vec<(T, Self)> {
        let classes = self.classes();
        if classes.len() == 1 {
            return vec![(T::one(), self.clone())];
        }
        let size = self.start.len();
        let is_transient = |z: &usize| classes.iter().all(|class| !class.states.contains(z));
        let transient: Vec<usize> = (0..size).filter(is_transient).collect();
        let visits = resolvent(&self.transition, &T::one(), &transient);
        let given = |class: &Class| {
            let mut chances: Vec<T> =
                (0..size).map(|z| T::whole(usize::from(class.states.contains(&z)))).collect();
            let later = means(&visits, &means(&self.transition, &chances));
            add_all(&mut chances, &later);
            let conditioned = |law: &[T], chance: &T| match chance.is_zero() {
                true => vec![T::zero(); size],
                false => products(law, &chances).into_iter().map(|x| x / chance).collect(),
            };
            let chance = dot(&self.start, &chances);
            let rows = self.transition.iter().zip(&chances).map(|(law, own)| conditioned(law, own));
            let chain =
                Self { start: conditioned(&self.start, &chance), transition: rows.collect() };
            (chance, chain)
        };
        classes.iter().map(given).collect()
    }

    /// The law of a sample at a position drawn uniformly from a large n.
    pub(super) fn long_run_law(&self, n: &SampleSize<T>, large: &Large<T>) -> Vec<T> {
        let (chances, chains): (Vec<T>, Vec<Self>) = self.by_class().into_iter().unzip();
        let shares: Vec<Vec<T>> = chains.iter().map(|chain| chain.shares(n, large)).collect();
        average(&chances, &shares)
    }

    /// The mean share of the visits that each state gets, for one class.
    /// With B the matrix of one period, the sum of its first m powers tends to m Π + Z.
    fn shares(&self, n: &SampleSize<T>, large: &Large<T>) -> Vec<T> {
        let phases = self.classes().swap_remove(0).phases;
        let (periods, first_steps) = n.divided(phases.len());
        let size = self.start.len();
        let walk = |law: Vec<T>, steps: usize| {
            let blocks = [self.transition.clone(), identity(size), identity(size)];
            times_block_power([law, vec![T::zero(); size]], blocks, &steps.into())
        };
        let period = identity(size).into_iter().map(|row| walk(row, phases.len())[0].clone());
        let period: Vec<Vec<T>> = period.collect();
        let spectrum = Spectrum::at(&period, &phases, T::one());
        // The powers from the m-th on are left in Z, and each stands for a period of steps.
        let negligible = spectrum.negligible(&period, large, |Mixing { factor, rate }, _, _| {
            factor.clone() * Real::whole(phases.len()) / (Real::one() - rate)
        });
        let [law, mut visits] = walk(self.start.clone(), first_steps);
        let mut starts = spectrum.deviation(&law);
        let settled = spectrum.projection(&law);
        starts.iter_mut().zip(&settled).for_each(|(x, share)| x.add_product(share, &periods));
        add_all(&mut visits, &walk(starts, phases.len())[1]);
        visits.into_iter().map(|x| x / &n.value + &negligible).collect()
    }
}

impl Class {
    /// For a chain with this one class, `row` times `[[steps, marked], [0, steps]]^(n - 1)`, with
    /// each half summed. `steps` must be the chain's matrix, tilted by a factor that tends to 1.
    ///
    /// Let B be the matrix of one period and B' its marked form. Up to what is exponentially small,
    /// B^m = λ^m Π, and its marked form is λ^(m - 1) (m Π B' Π + Z B' Π + Π B' Z).
    pub fn long_run<T: Scalar>(
        &self,
        row: [Vec<T>; 2],
        [steps, marked]: [Vec<Vec<T>>; 2],
        n: &SampleSize<T>,
        large: &Large<T>,
    ) -> [T; 2] {
        let (size, period) = (steps.len(), self.phases.len());
        let walk = |row: [Vec<T>; 2], count: usize| {
            times_block_power(row, [steps.clone(), marked.clone(), steps.clone()], &count.into())
        };
        let over_a_period = |state: Vec<T>| walk([state, vec![T::zero(); size]], period).into();
        let (matrix, marked): (Vec<_>, Vec<_>) =
            identity(size).into_iter().map(over_a_period).unzip();
        let (periods, remainder) = n.divided(period);
        let (periods, first_steps) = match remainder {
            0 => (periods - T::one(), period - 1),
            _ => (periods, remainder - 1),
        };
        let [row, marked_row] = walk(row, first_steps);

        let spectrum = Spectrum::leading(&matrix, &self.phases, n, large);
        let settled = |row: &[T]| sum(spectrum.projection(row));
        let crossed = average(&spectrum.projection(&row), &marked);
        let within = settled(&crossed) * &periods
            + settled(&average(&spectrum.deviation(&row), &marked))
            + sum(spectrum.deviation(&crossed));
        let power = spectrum.eigenvalue.pow(&periods);
        // With D_j = (B/λ)^j - Π, this leaves out D_m, the D_j in Z from the m-th on, and the sum of D_j B' D_(m - 1 - j).
        let negligible =
            spectrum.negligible(&matrix, large, |Mixing { factor, rate }, projection, norm| {
                let scaled =
                    |row: &Vec<T>| row.iter().map(|x| x.clone() / &spectrum.eigenvalue).collect();
                let (own, crossing) = (
                    norm(std::slice::from_ref(&row)),
                    norm(&Vec::from_iter(marked.iter().map(scaled))),
                );
                let tails = projection * Real::whole(2) / (Real::one() - rate) + factor;
                (own.clone() + norm(std::slice::from_ref(&marked_row)) + own * crossing * tails)
                    * factor
            });
        [settled(&row), settled(&marked_row) + within / &spectrum.eigenvalue]
            .map(|x| (x + &negligible) * &power)
    }
}

/// The leading eigenvalue λ of the matrix B of one period, which has one eigenvector for each phase.
struct Spectrum<T> {
    eigenvalue: T,
    /// (λ - B)^-1 away from the states that stand for the phases: a generalised inverse.
    resolvent: Vec<Vec<T>>,
    /// For each phase the left and the right eigenvector, each 1 at its state.
    vectors: Vec<[Vec<T>; 2]>,
}

impl<T: Scalar> Spectrum<T> {
    fn at(matrix: &[Vec<T>], phases: &[usize], eigenvalue: T) -> Self {
        let others: Vec<usize> = (0..matrix.len()).filter(|z| !phases.contains(z)).collect();
        let resolvent = resolvent(matrix, &eigenvalue, &others);
        let vectors = |&state: &usize| {
            let column: Vec<T> = matrix.iter().map(|row| row[state].clone()).collect();
            let mut vectors = [average(&matrix[state], &resolvent), means(&resolvent, &column)];
            vectors.iter_mut().for_each(|vector| vector[state] = T::one());
            vectors
        };
        Self { vectors: phases.iter().map(vectors).collect(), eigenvalue, resolvent }
    }

    /// By Newton's method on F(λ) = λ - (B v)_0, whose slope is u v. The exponents are centred, so
    /// 1 is off by O(1/n^2), and each step doubles that order.
    ///
    /// As u v >= 1, the root lies between any λ and λ - F(λ).
    fn leading(matrix: &[Vec<T>], phases: &[usize], n: &SampleSize<T>, large: &Large<T>) -> Self {
        let (mut eigenvalue, mut order) = (T::one(), 2);
        loop {
            let [left, right] = &Self::at(matrix, phases, eigenvalue.clone()).vectors[0];
            let residual = n.vanishing(eigenvalue.clone() - dot(&matrix[phases[0]], right), order);
            if order >= large.length as i64 {
                return Self::at(matrix, phases, eigenvalue - residual.between_zero_and());
            }
            eigenvalue -= residual / dot(left, right);
            order *= 2;
        }
    }

    /// Encloses what is exponentially small. Where that needs a bound, it is within n rate^(m - 1) times
    /// what `size` makes of the mixing, of the norm of Π, and of a function that gives norms.
    fn negligible(
        &self,
        matrix: &[Vec<T>],
        large: &Large<T>,
        size: impl FnOnce(&Mixing, Real, &dyn Fn(&[Vec<T>]) -> Real) -> Real,
    ) -> T {
        let Some(onward) = &large.onward else { return large.negligible.clone() };
        let list = |row: &Vec<T>| row.iter().map(onward.enclose).collect::<Vec<Real>>();
        let enclosed = Spectrum {
            eigenvalue: (onward.enclose)(&self.eigenvalue),
            resolvent: Vec::new(),
            vectors: self.vectors.iter().map(|vectors| vectors.each_ref().map(list)).collect(),
        };
        let projection =
            Vec::from_iter(identity(matrix.len()).iter().map(|row| enclosed.projection(row)));
        let step = |row| list(row).into_iter().map(|x| x / &enclosed.eigenvalue).collect();
        match Mixing::new(&Vec::from_iter(matrix.iter().map(step)), &projection, onward) {
            Some(mixing) => {
                let size = size(&mixing, norm(&projection), &|rows| {
                    norm(&Vec::from_iter(rows.iter().map(list)))
                });
                mixing.negligible(size, self.vectors.len(), large, onward)
            }
            None => {
                large.negligible.clone() * T::from_real(Real::Ball(Ball::unbounded(onward.prec)))
            }
        }
    }

    /// `row` Π.
    fn projection(&self, row: &[T]) -> Vec<T> {
        let share = |[left, right]: &[Vec<T>; 2]| dot(row, right) / dot(left, right);
        let lefts: Vec<Vec<T>> = self.vectors.iter().map(|[left, _]| left.clone()).collect();
        average(&self.vectors.iter().map(share).collect::<Vec<T>>(), &lefts)
    }

    /// `row` Z, where Z is the sum over j of (B/λ)^j - Π. That is λ (I - Π) G (I - Π), for any
    /// generalised inverse G of λ - B.
    fn deviation(&self, row: &[T]) -> Vec<T> {
        let unsettled = |row: &[T]| -> Vec<T> {
            row.iter().zip(self.projection(row)).map(|(x, settled)| x.clone() - settled).collect()
        };
        let found = unsettled(&average(&unsettled(row), &self.resolvent));
        found.into_iter().map(|x| x * &self.eigenvalue).collect()
    }
}
