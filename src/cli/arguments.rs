//! The commands and their options.

use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args, Parser, Subcommand};
use strum::VariantNames;

use crate::command::request::{By, Scale, Search, Series};
use crate::extrapolate::{Basis, Transform};
use crate::method::Method;
use crate::model::DataKind;
use crate::report::Format;

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

/// Certified information measures of the Gibbs algorithm, their limits, and checks of theorems about them.
#[derive(Parser)]
#[command(
    name = "gibbscheck",
    bin_name = "gibbscheck",
    version,
    after_help = "\
Examples:
  gibbscheck verify
  gibbscheck eval coin --n 10 --of 'n*gen'

Exit codes: 0 done; 1 refuted, unexpected or different; 2 bad input; 3 undecided, or past a limit."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// Significant digits wanted [default: 20 or as many as are in reach, and in a ledger each entry's own]
    #[arg(long, global = true, value_name = "D")]
    pub digits: Option<u32>,
    /// [default: text, or by the extension of the output file]
    #[arg(long, global = true, value_parser = one_of::<Format>())]
    pub format: Option<Format>,
    /// Write to this file, whole or not at all
    #[arg(long, short, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The width of a LaTeX table or a plot, such as 3.3in or 8cm [default: 3.4in]
    #[arg(long, global = true, value_name = "LENGTH", allow_hyphen_values = true)]
    pub width: Option<String>,
    /// Leave out the title and the notes
    #[arg(long, global = true)]
    pub no_notes: bool,
    /// How values at finite n are computed
    #[arg(long, global = true, default_value = "auto", value_parser = one_of::<Method>())]
    pub method: Method,
    /// How many samples the method `sample` draws [default: those of a few seconds]
    #[arg(long, global = true, value_name = "N", value_parser = count)]
    pub samples: Option<u64>,
    /// The same seed gives the same samples, and the same search
    #[arg(long, global = true, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Compute with no rounding, or say why that cannot be done
    #[arg(long, global = true)]
    pub exact: bool,
    /// Give a name to a formula, as in 'slack(delta) = log(1/delta)/n'; may be repeated
    #[arg(long = "let", global = true, value_name = "NAME=FORMULA")]
    pub definitions: Vec<String>,
    /// Results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<usize>,
    /// Refuse work that is estimated to take longer, and stop work that does [default: 600]
    #[arg(long, global = true, value_name = "SECONDS", allow_negative_numbers = true)]
    pub budget: Option<f64>,
}

#[derive(Args)]
pub struct Subject {
    /// A TOML file, or the name of a built-in model
    pub model: String,
    /// Replace gamma or a parameter; several values make a sweep
    #[arg(long, value_name = "NAME=LIST")]
    pub set: Vec<String>,
}

#[derive(Args)]
pub struct Grid {
    #[command(flatten)]
    pub subject: Subject,
    /// The numbers of samples, such as 10, 1,2,5, 1..20, 2..20:2, 10^12 or 10..1e6:x10
    #[arg(long, value_name = "LIST", allow_negative_numbers = true)]
    pub n: String,
    /// A formula; may be repeated [default: gen, mi, lautum, iskl, iskl_i and gap]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    pub of: Vec<String>,
    /// A name for the --of before it; LaTeX sets what stands between two $ as mathematics
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub label: Vec<String>,
}

#[derive(Args)]
pub struct Objective {
    #[command(flatten)]
    pub subject: Subject,
    /// A formula in n and the model's quantities
    #[arg(allow_hyphen_values = true)]
    pub formula: String,
    /// The numbers of samples; 1..inf is every n
    #[arg(long, value_name = "LIST", allow_negative_numbers = true)]
    pub n: String,
    /// Let gamma or a parameter run over a whole interval; up to three times
    #[arg(long, value_name = "NAME=A..B")]
    pub over: Vec<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check every claim of a ledger
    #[command(after_help = "Example:\n  gibbscheck verify --only zb-thm2")]
    Verify {
        /// TOML files of claims [default: the built-in ledger]
        ledger: Vec<PathBuf>,
        /// Check only the claims with this id, and show them in full; may be repeated
        #[arg(long, value_name = "ID")]
        only: Vec<String>,
    },
    /// Evaluate formulas at each n, with certified digits
    #[command(after_help = "Example:\n  gibbscheck eval coin --n 10,1e6 --of 'n*gen' --digits 30")]
    Eval(Grid),
    /// Find the limit of a formula as n grows
    #[command(after_help = "Example:\n  gibbscheck limit coin 'n^2*iskl_i'")]
    Limit {
        #[command(flatten)]
        subject: Subject,
        /// A formula in n and the model's quantities
        #[arg(allow_hyphen_values = true)]
        formula: String,
        /// How the limit is found
        #[arg(long, default_value = "auto", value_parser = one_of::<By>())]
        by: By,
        /// Give the limit as a formula in these names, of gamma or of parameters
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        symbolic: Vec<String>,
    },
    /// Expand a formula in powers of 1/n, with logarithms and exponentials
    #[command(
        after_help = "Examples:\n  gibbscheck series coin gen --order 3\n  gibbscheck series biased-coin gen --order 2 --symbolic gamma,p\n  gibbscheck series any gen --order 2"
    )]
    Series {
        #[command(flatten)]
        subject: Subject,
        /// A formula in n and the model's quantities
        #[arg(allow_hyphen_values = true)]
        formula: String,
        /// The last power of 1/n
        #[arg(long, value_name = "K", default_value_t = Series::ORDER)]
        order: u32,
        /// Bound the remainder, for every n from this one on
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        from: Option<String>,
        /// Give each coefficient as a formula in these names, of gamma or of parameters
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        symbolic: Vec<String>,
    },
    /// Tabulate formulas over n, with a last row for the limit
    #[command(
        after_help = "Example:\n  gibbscheck table coin --n 10..1e4:x10 --of 'n*gen' --of 'n*mi' --output table.tex"
    )]
    Table {
        #[command(flatten)]
        grid: Grid,
        /// Leave out the last row
        #[arg(long)]
        no_limit: bool,
    },
    /// Plot formulas against n or a swept parameter, as SVG, PNG, PDF or pgfplots
    #[command(
        after_help = "Example:\n  gibbscheck plot coin --n 1..30 --of 'n*gen' --limit --output gen.pdf"
    )]
    Plot {
        #[command(flatten)]
        grid: Grid,
        /// n or a swept parameter [default: n, unless there is only one n and a sweep]
        #[arg(long, value_name = "NAME")]
        against: Option<String>,
        /// The scale of the horizontal axis
        #[arg(long, default_value = "auto", value_name = "SCALE", value_parser = one_of::<Scale>())]
        x_scale: Scale,
        /// The scale of the vertical axis
        #[arg(long, default_value = "auto", value_name = "SCALE", value_parser = one_of::<Scale>())]
        y_scale: Scale,
        /// Draw each limit as a dashed line
        #[arg(long)]
        limit: bool,
        /// Draw the distance from the limit in place of the value
        #[arg(long, conflicts_with = "limit")]
        distance: bool,
    },
    /// Decide a claim on a model
    #[command(
        after_help = "Example:\n  gibbscheck check coin 'gen <= gamma/(4*n)' --n 1..inf --for-all gamma=1/10..4"
    )]
    Check {
        #[command(flatten)]
        subject: Subject,
        /// Such as 'A == B', 'A <= B', 'eventually A < B', 'A -> B', 'A ~ B' or 'A = O(B)'
        #[arg(allow_hyphen_values = true)]
        claim: String,
        /// The numbers of samples; 1..inf is every n [default: 1..8]
        #[arg(long, value_name = "LIST", allow_negative_numbers = true)]
        n: Option<String>,
        /// Let gamma or a parameter run over a whole interval; up to three times
        #[arg(long, value_name = "NAME=A..B")]
        for_all: Vec<String>,
    },
    /// Find the supremum of a formula, with certified digits
    #[command(
        after_help = "Example:\n  gibbscheck maximize coin 'gen/sqrt(gamma)' --n 5 --over gamma=1/4..40"
    )]
    Maximize(Objective),
    /// Find the infimum of a formula, with certified digits
    #[command(after_help = "Example:\n  gibbscheck minimize coin 'n*gen' --n 1..inf")]
    Minimize(Objective),
    /// Look for a small model that refutes a claim
    #[command(after_help = "Example:\n  gibbscheck search 'gap <= 0' --data markov")]
    Search {
        /// A claim at finite n, such as 'A <= B'
        #[arg(allow_hyphen_values = true)]
        claim: String,
        /// The numbers of samples [default: 1..8]
        #[arg(long, value_name = "LIST", allow_negative_numbers = true)]
        n: Option<String>,
        /// The most hypotheses in a model
        #[arg(long, value_name = "M", default_value_t = Search::SIDE)]
        hypotheses: usize,
        /// The most outcomes in a model
        #[arg(long, value_name = "K", default_value_t = Search::SIDE)]
        outcomes: usize,
        /// The kinds of data to try [default: iid]
        #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = one_of::<DataKind>())]
        data: Vec<DataKind>,
        /// How many models to try
        #[arg(long, value_name = "COUNT")]
        tries: Option<usize>,
    },
    /// Find the limit of your own table of n and values
    #[command(after_help = "Example:\n  gibbscheck extrapolate sums.csv --basis log")]
    Extrapolate {
        /// Columns for n, the value and, optionally, its error; - is standard input
        file: PathBuf,
        /// The transform
        #[arg(long, default_value = "auto", value_parser = one_of::<Transform>())]
        by: Transform,
        /// The functions of n to fit [default: chosen from the data]
        #[arg(long, value_parser = one_of::<Basis>())]
        basis: Option<Basis>,
        /// How many functions to fit [default: chosen from the data]
        #[arg(long, value_name = "K")]
        order: Option<usize>,
    },
    /// Compute the JSON that eval or table wrote again, and compare
    #[command(
        after_help = "Example:\n  gibbscheck eval coin --n 1..8 --output coin.json\n  gibbscheck regress coin.json"
    )]
    Regress {
        /// JSON files from eval or table
        #[arg(required = true)]
        snapshot: Vec<PathBuf>,
    },
    /// Join sampled runs that had different seeds into one estimate
    #[command(
        after_help = "Example:\n  gibbscheck eval classifier --n 500 --of gen --method sample --seed 1 --output 1.json\n  gibbscheck merge 1.json 2.json"
    )]
    Merge {
        /// JSON files from eval or table
        #[arg(required = true)]
        run: Vec<PathBuf>,
    },
    /// List the built-in models, or print one as a file to start from
    #[command(after_help = "Example:\n  gibbscheck models coin --output mine.toml")]
    Models {
        /// The model to print
        name: Option<String>,
    },
    /// List the names and functions that stand for formulas, or print one
    #[command(after_help = "Example:\n  gibbscheck definitions maurer_seeger")]
    Definitions {
        /// The definition to print
        name: Option<String>,
    },
    /// Print the licences of this program, and of the libraries in it
    #[command(after_help = "Example:\n  gibbscheck notices --output NOTICES.txt")]
    Notices,
    /// Print a script that completes commands and options in a shell
    #[command(after_help = "Example:\n  source <(gibbscheck completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// For each `--label`, how many `--of` stand before it.
pub fn formulas_before_labels(matches: &ArgMatches) -> Vec<usize> {
    let places = |option: &str| {
        let own = matches.subcommand().filter(|(_, own)| own.ids().any(|id| id == option));
        Vec::from_iter(own.and_then(|(_, own)| own.indices_of(option)).into_iter().flatten())
    };
    places("label").iter().map(|label| places("of").partition_point(|of| of < label)).collect()
}

/// A whole number, which may be written as 2e6.
fn count(text: &str) -> Result<u64, &'static str> {
    let number = text.parse::<f64>().ok().filter(|x| x.fract() == 0.0 && *x >= 0.0);
    number.map(|x| x as u64).ok_or("expected a whole number, such as 2e6")
}
