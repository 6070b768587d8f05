//! Limits on input, all well above real use. `docs/commands.md` states them.

use crate::error::{Error, Result};

/// Bytes in any file that is read.
pub const FILE_BYTES: u64 = 64 << 20;
/// Significant digits that can be asked for.
pub const DIGITS: u32 = 10_000;
/// Characters in a number as written.
pub const NUMBER_LENGTH: usize = 20_000;
/// The size of a written number's power of ten.
pub const DECIMAL_EXPONENT: u32 = 20_000;
/// Decimal digits in n.
pub const N_DIGITS: u32 = 1_000;
/// Values in one list of n, or in one sweep.
pub const LIST_LENGTH: usize = 100_000;
/// Entries in a loss matrix, or in any array that a formula makes.
pub const ARRAY_ENTRIES: usize = 4_000_000;
/// Levels of operations in a formula, once its definitions are written out.
pub const FORMULA_DEPTH: usize = 200;
/// Operations in a formula, once its definitions are written out.
pub const FORMULA_SIZE: usize = 100_000;
/// Factors in one moment.
pub const MOMENT_FACTORS: usize = 24;
/// Parameters of a model, or `let` names of a claim.
pub const DEFINITIONS: usize = 500;
/// Names that run over intervals at once.
pub const INTERVALS: usize = 3;
/// The last power of 1/n in a series.
pub const SERIES_ORDER: u32 = 200;
/// The n at which types can be drawn.
pub const SAMPLED_N: usize = 1_000_000_000;
/// Draws in one run.
pub const SAMPLES: u64 = 10_000_000_000;
/// Threads that can be asked for.
pub const THREADS: usize = 1_024;
/// The stack of a thread that does the work: that of a main thread, which the limits on nesting assume.
pub const STACK_BYTES: usize = 8 << 20;
/// Rows in a table of terms to extrapolate.
pub const TERMS: usize = 1_000_000;
/// Values in one table: models of a sweep, times n, times the entries of the formulas.
pub const ROWS: usize = 1_000_000;
/// Digits in all the values of one table.
pub const TABLE_DIGITS: usize = 200_000_000;
/// Curves in a plot: as many as have a colour and marker of their own.
pub const CURVES: usize = 28;
/// Points in a picture for pgfplots, past which TeX may run out of memory.
pub const TEX_POINTS: usize = 10_000;
/// The version of the JSON that is written, and the only one that is read.
pub const JSON_FORMAT: u32 = 1;

pub fn check_digits(digits: u32) -> Result<()> {
    match digits {
        0 => Err(Error::input("the number of digits must be at least 1")),
        1..=DIGITS => Ok(()),
        _ => Err(Error::limit(format!("at most {DIGITS} digits can be asked for"))),
    }
}
