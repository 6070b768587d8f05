//! The quantities that formulas can name.

mod given;
mod information;
mod jensen;
mod laws;
mod risks;
mod single_sample;

use super::description::Description;
use crate::error::Result;
use crate::formula::Array;
use crate::model::Finite;
use crate::number::Scalar;

macro_rules! register {
    ($($quantity:ident => $description:path,)*) => {
        /// A number or an array that depends on the model and on n.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Quantity {
            $($quantity,)*
        }

        impl Quantity {
            pub const ALL: &[Self] = &[$(Self::$quantity,)*];

            pub fn describe<T: Scalar>(self) -> Description<T> {
                match self {
                    $(Self::$quantity => $description(),)*
                }
            }
        }
    };
}

// A derived quantity comes after those that it is derived from.
register! {
    Loss => given::loss,
    LossMin => given::loss_min,
    LossMax => given::loss_max,
    Prior => given::prior,
    Data => given::data,
    Dependence => given::dependence,
    Share => given::share,
    Risk => given::risk,
    TestRisk => given::test_risk,
    LimitPosterior => given::limit_posterior,
    TypicalPosterior => given::typical_posterior,
    Marginal => laws::marginal,
    Joint => laws::joint,
    MeanSquare => laws::mean_square,
    EmpiricalRisk => risks::empirical,
    PopulationRisk => risks::population,
    Gen => risks::generalisation,
    Mi => information::mutual,
    Lautum => information::lautum,
    Iskl => information::symmetrised,
    Chi2 => information::chi_squared,
    KlPrior => information::from_prior,
    Tv => information::total_variation,
    Cmi => information::conditional,
    Leakage => information::leakage,

    MiI => single_sample::mutual,
    LautumI => single_sample::lautum,
    IsklI => single_sample::symmetrised,
    Chi2I => single_sample::chi_squared,
    TvI => single_sample::total_variation,
    CmiI => single_sample::conditional,
    Gap => single_sample::gap,
    Jensen => jensen::gap,
    JensenSquare => jensen::square_coefficient,
    JensenCross => jensen::cross_coefficient,
    JensenSampleSquare => jensen::sample_square_coefficient,
    JensenConstant => jensen::constant_term,
}

impl Quantity {
    /// The description, where the type of number does not matter.
    pub fn about(self) -> Description<f64> {
        self.describe()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|quantity| quantity.about().name == name)
    }
}

fn zero<T: Scalar>(_: &Finite<T>, _: &[T]) -> Result<Array<T>> {
    number(T::zero())
}

fn number<T>(value: T) -> Result<Array<T>> {
    Ok(Array::number(value))
}
