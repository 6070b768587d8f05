//! The quantities that formulas can name.

/// A number or an array that depends on the model and on n.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity {
    EmpiricalRisk,
    PopulationRisk,
    Gen,
    Mi,
    Lautum,
    Iskl,
    Chi2,
    MiI,
    LautumI,
    IsklI,
    Chi2I,
    Gap,
    LossMin,
    LossMax,
    KlPrior,
    Leakage,
    Tv,
    TvI,
    Cmi,
    CmiI,
    Loss,
    Prior,
    Data,
    Risk,
    Marginal,
    Joint,
    LimitPosterior,
    Jensen,
    /// The k-th `f_information` of a set of formulas.
    FInformation(usize),
    /// The weight of each position, for `mean_i`.
    Share,
    /// E[P(w|S)^2].
    MeanSquare,
    /// The greatest of |log(P(w|s) / limit_posterior)| over the samples s.
    LargestLogRatio,
    /// P(w|s) at a type nearest to n times the law of the data.
    TypicalPosterior,
    /// In a Gaussian Jensen gap, the coefficient of w^2, wz, z^2 or 1, in one dimension and about the means.
    JensenCoefficient(usize),
}

use Quantity::*;

impl Quantity {
    /// The names of the formula language.
    pub const NAMES: [(&str, Self); 28] = [
        ("empirical_risk", EmpiricalRisk),
        ("population_risk", PopulationRisk),
        ("gen", Gen),
        ("mi", Mi),
        ("lautum", Lautum),
        ("iskl", Iskl),
        ("chi2", Chi2),
        ("mi_i", MiI),
        ("lautum_i", LautumI),
        ("iskl_i", IsklI),
        ("chi2_i", Chi2I),
        ("gap", Gap),
        ("loss_min", LossMin),
        ("loss_max", LossMax),
        ("kl_prior", KlPrior),
        ("leakage", Leakage),
        ("tv", Tv),
        ("tv_i", TvI),
        ("cmi", Cmi),
        ("cmi_i", CmiI),
        ("loss", Loss),
        ("prior", Prior),
        ("data", Data),
        ("risk", Risk),
        ("marginal", Marginal),
        ("joint", Joint),
        ("limit_posterior", LimitPosterior),
        ("jensen", Jensen),
    ];

    /// Names that only the checks written in Rust can use: no formula can spell them.
    pub const INTERNAL: [(&str, Self); 7] = [
        ("mean square", MeanSquare),
        ("largest log ratio", LargestLogRatio),
        ("typical posterior", TypicalPosterior),
        ("coefficient of w^2", JensenCoefficient(0)),
        ("coefficient of wz", JensenCoefficient(1)),
        ("coefficient of z^2", JensenCoefficient(2)),
        ("constant term", JensenCoefficient(3)),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES
            .iter()
            .chain(&Self::INTERNAL)
            .find(|(other, _)| *other == name)
            .map(|(_, quantity)| *quantity)
    }

    /// Whether it is an information measure in nats.
    pub fn is_in_nats(self) -> bool {
        matches!(
            self,
            Mi | Lautum
                | Iskl
                | MiI
                | LautumI
                | IsklI
                | Gap
                | KlPrior
                | Leakage
                | Cmi
                | CmiI
                | Jensen
        )
    }

    /// Whether the model gives it with no sum over samples.
    pub fn is_given(self) -> bool {
        matches!(
            self,
            LossMin
                | LossMax
                | Loss
                | Prior
                | Data
                | Risk
                | LimitPosterior
                | Share
                | TypicalPosterior
        )
    }

    /// Whether it comes from the law of (W, Z_i).
    pub fn needs_joint(self) -> bool {
        matches!(self, MiI | LautumI | IsklI | Chi2I | Gap | TvI | CmiI | Joint | Jensen)
    }

    /// Whether only the sum over every type, straight from the definition, gives it.
    pub fn needs_definition(self) -> bool {
        matches!(self, Leakage | Tv | Cmi | FInformation(_) | LargestLogRatio)
    }
}
