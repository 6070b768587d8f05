//! The kernel in ball arithmetic, for sums that are too small or too precise for fixed point.

use super::Work;
use super::grid::{Line, map};
use super::moments::{Moments, POSTERIOR, Shares};
use crate::error::Result;
use crate::number::Ball;

pub fn sum(work: &Work) -> Result<Shares> {
    let rows: Vec<_> =
        work.grid.rows.iter().map(|row| factors(work, row, work.tables.corner.clone())).collect();
    let zero = Ball::new(0, work.prec);
    let empty = || Moments::new(work.problem.law.len(), work.problem.channels(), zero.clone());
    // Neither the deal of the tiles nor the order of the results depends on the threads.
    let tiles = work.grid.columns.chunks(work.plan.tile_width);
    let jobs = work.plan.jobs.min(tiles.len());
    let parts = map(jobs, true, |first| {
        let mut moments = empty();
        for tile in tiles.clone().skip(first).step_by(jobs) {
            add_tile(work, &rows, tile, &mut moments)?;
        }
        Ok(moments)
    })?;
    Ok(parts.into_iter().reduce(Moments::merged).unwrap_or_else(empty).shares(work.region))
}

fn factors(work: &Work, entry: &Line, mut factors: Vec<Ball>) -> Vec<Ball> {
    for step in work.grid.steps(entry) {
        for (factor, table) in factors.iter_mut().zip(&work.tables.steps[step.outcome as usize]) {
            *factor *= &table[step.offset as usize];
        }
    }
    factors
}

fn add_tile(
    work: &Work,
    rows: &[Vec<Ball>],
    tile: &[Line],
    moments: &mut Moments<Ball>,
) -> Result<()> {
    let grid = work.grid;
    let ones = vec![Ball::new(1, work.prec); work.tables.corner.len()];
    let columns: Vec<_> = tile.iter().map(|column| factors(work, column, ones.clone())).collect();
    let zeros = vec![Ball::new(0, work.prec); work.problem.channels()];
    let mut column_sums = vec![zeros.clone(); tile.len()];
    for index in grid.rows_meeting(tile) {
        let row = &grid.rows[index];
        let mut row_sums = zeros.clone();
        for ((column, factors), sums) in tile.iter().zip(&columns).zip(&mut column_sums) {
            let closed = grid.close(row.level, column);
            let Some((offset, _)) =
                closed.filter(|(_, deviance)| row.deviance + deviance <= grid.cutoff)
            else {
                continue;
            };
            let values = channels(
                &rows[index],
                factors,
                &work.tables.last[offset],
                work.problem.wants_squares,
            );
            add(sums, &values);
            if row.level > 0 {
                add(&mut row_sums, &values);
            }
            work.advance(1)?;
        }
        moments.add(grid.steps(row), &row_sums);
    }
    for (column, sums) in tile.iter().zip(&column_sums) {
        moments.add(grid.steps(column), sums);
        add(moments.totals(), sums);
    }
    Ok(())
}

fn channels(row: &[Ball], column: &[Ball], last: &Ball, wants_squares: bool) -> Vec<Ball> {
    let probability = row[0].clone() * &column[0] * last;
    let weights: Vec<_> = row.iter().zip(column).skip(1).map(|(a, b)| a.clone() * b).collect();
    let partition = weights[1..].iter().fold(weights[0].clone(), |sum, weight| sum + weight);
    let quotient = probability.clone() / &partition;
    let mut values = vec![probability.clone(), partition.log() * probability];
    values.extend(weights.iter().map(|weight| weight.clone() * &quotient));
    if wants_squares {
        for (w, weight) in weights.into_iter().enumerate() {
            values.push(weight / &partition * &values[POSTERIOR + w]);
        }
    }
    values
}

fn add(sums: &mut [Ball], values: &[Ball]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
