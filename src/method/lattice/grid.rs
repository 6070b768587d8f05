//! A region's types as rows times columns. The row fixes the counts of the first outcomes, the
//! column those of the next, and the last outcome takes the samples that are left.

use std::ops::Range;

use rayon::prelude::*;

use super::region::Region;
use crate::budget::Task;
use crate::error::Result;

/// An outcome's count, as an offset from the start of its window.
#[derive(Clone, Copy, Default)]
pub struct Step {
    pub outcome: u32,
    pub offset: u32,
}

/// A row or a column.
pub struct Line {
    /// Where its steps are. Offsets of zero are left out, so that many outcomes cost little.
    steps: Range<u32>,
    /// The sum of its offsets.
    pub level: u32,
    pub deviance: f32,
}

pub struct Grid {
    steps: Vec<Step>,
    /// By rising level, and then by rising deviance, as are the columns.
    pub rows: Vec<Line>,
    pub columns: Vec<Line>,
    /// The sum of the offsets of a type.
    spare: u64,
    last_deviances: Vec<f64>,
    pub cutoff: f32,
}

impl Grid {
    /// The rows take the outcomes before `split`.
    pub fn new(region: &Region, split: usize, task: Task) -> Result<Self> {
        let last = region.windows.len() - 1;
        let mut grid = Self {
            steps: Vec::new(),
            rows: Vec::new(),
            columns: Vec::new(),
            spare: region.n - region.windows.iter().map(|window| window.start()).sum::<u64>(),
            last_deviances: region.deviances(last),
            cutoff: region.cutoff as f32,
        };
        grid.rows = grid.list(region, 0..split, task)?;
        grid.columns = grid.list(region, split..last, task)?;
        Ok(grid)
    }

    fn list(&mut self, region: &Region, outcomes: Range<usize>, task: Task) -> Result<Vec<Line>> {
        let deviances: Vec<_> = outcomes.clone().map(|z| (z as u32, region.deviances(z))).collect();
        let mut entries = Vec::new();
        self.extend(&deviances, &mut Vec::new(), 0, 0.0, &mut entries, task)?;
        // Neighbours then have like probabilities, and can share their number of limbs.
        entries.sort_unstable_by_key(|line| {
            u64::from(line.level) << 32 | u64::from(line.deviance.to_bits())
        });
        Ok(entries)
    }

    /// Lists, once each, the ways to go on from `path` with offsets for `outcomes`.
    fn extend(
        &mut self,
        outcomes: &[(u32, Vec<f64>)],
        path: &mut Vec<Step>,
        level: u32,
        mut deviance: f64,
        entries: &mut Vec<Line>,
        task: Task,
    ) -> Result<()> {
        let (room, cutoff) = (self.spare - u64::from(level), f64::from(self.cutoff));
        // With no room left the other offsets are zero. Not counting their deviance only adds types.
        for (at, (outcome, deviances)) in outcomes.iter().enumerate().take_while(|_| room > 0) {
            for (offset, added) in (0..).zip(deviances).take(room as usize + 1).skip(1) {
                if deviance + added <= cutoff {
                    path.push(Step { outcome: *outcome, offset });
                    self.extend(
                        &outcomes[at + 1..],
                        path,
                        level + offset,
                        deviance + added,
                        entries,
                        task,
                    )?;
                    path.pop();
                }
            }
            deviance += deviances[0];
            if deviance > cutoff {
                return Ok(());
            }
        }
        let start = self.steps.len() as u32;
        self.steps.extend_from_slice(path);
        entries.push(Line {
            steps: start..self.steps.len() as u32,
            level,
            deviance: deviance.abs() as f32,
        });
        if entries.len().is_multiple_of(1 << 16) { task.advance(0.0) } else { Ok(()) }
    }

    pub fn steps(&self, entry: &Line) -> &[Step] {
        &self.steps[entry.steps.start as usize..entry.steps.end as usize]
    }

    /// The last outcome's offset where `column` meets a row of `level`, and the deviance of all but
    /// the row. `None` if that is no type of the region.
    #[inline]
    pub fn close(&self, level: u32, column: &Line) -> Option<(usize, f32)> {
        let offset = self.spare.checked_sub(u64::from(level) + u64::from(column.level))? as usize;
        Some((offset, column.deviance + *self.last_deviances.get(offset)? as f32))
    }

    /// The rows that may meet some column of `tile`.
    pub fn rows_meeting(&self, tile: &[Line]) -> Range<usize> {
        let level = |row: &Line, column: &Line| u64::from(row.level) + u64::from(column.level);
        let least = (self.spare + 1).saturating_sub(self.last_deviances.len() as u64);
        let start = self.rows.partition_point(|row| level(row, &tile[tile.len() - 1]) < least);
        start..self.rows.partition_point(|row| level(row, &tile[0]) <= self.spare)
    }
}

/// `task(0)`, ..., `task(count - 1)`. Small work stays on this thread, as waking others takes longer.
pub fn map<T: Send>(
    count: usize,
    is_large: bool,
    task: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    // Behind a pointer, the task and rayon's machinery are compiled once.
    let task: &(dyn Fn(usize) -> Result<T> + Sync) = &task;
    if is_large && count > 1 {
        (0..count).into_par_iter().with_max_len(1).map(task).collect()
    } else {
        (0..count).map(task).collect()
    }
}

/// Both results, side by side if the work is large.
pub fn both<A: Send, B: Send>(
    is_large: bool,
    a: impl FnOnce() -> Result<A> + Send,
    b: impl FnOnce() -> Result<B> + Send,
) -> Result<(A, B)> {
    let (a, b) = if is_large { rayon::join(a, b) } else { (a(), b()) };
    Ok((a?, b?))
}
