//! `merge`: one estimate from the samples of several runs.

use std::collections::BTreeSet;

use super::Settings;
use super::eval::{Sheet, rows_of};
use super::regress::restored;
use super::result::{Evaluation, Row, StoredRequest, Tallies};
use crate::error::{Error, Result};
use crate::input::N;
use crate::method::sample::{Draws, Run, add_tallies};

/// What has to be the same in all the runs.
fn outline(run: &Evaluation) -> impl PartialEq {
    let shape = |own: &Tallies| {
        (
            own.n.clone(),
            own.params.clone(),
            own.of.clone(),
            Vec::from_iter(own.stages.iter().map(Vec::len)),
        )
    };
    (
        StoredRequest {
            name: String::new(),
            labels: Default::default(),
            leeway: None,
            ..run.request.clone()
        },
        Vec::from_iter(run.tallies.iter().map(shape)),
    )
}

/// Adds up the tallies of runs that differ in their seeds alone.
fn joined(runs: &[Evaluation]) -> Result<Evaluation> {
    let mut all = runs.first().ok_or_else(|| Error::input("there are no runs to merge"))?.clone();
    let mut seeds = BTreeSet::new();
    for (at, run) in runs.iter().enumerate() {
        let refusal =
            |cause: &str| Error::input(format!("run {} cannot be merged: {cause}", at + 1));
        let leeway = run
            .request
            .leeway
            .as_ref()
            .filter(|_| !run.tallies.is_empty())
            .ok_or_else(|| refusal("it has no sampled value"))?;
        if outline(run) != outline(&all) {
            return Err(refusal("it is not of the same model, n and formulas as the first"));
        }
        if let Some(seed) =
            leeway.merged.iter().chain([&leeway.seed]).find(|seed| !seeds.insert(**seed))
        {
            return Err(refusal(&format!(
                "an earlier one has the seed {seed} too, and so the same samples"
            )));
        }
    }
    for run in &runs[1..] {
        let totals = all.tallies.iter_mut().flat_map(|own| &mut own.stages);
        totals
            .zip(run.tallies.iter().flat_map(|own| &own.stages))
            .for_each(|(total, more)| add_tallies(total, more));
    }
    if let Some(leeway) = &mut all.request.leeway {
        leeway.samples = all.tallies.iter().map(Tallies::draws).max().unwrap_or(0);
        leeway.merged = seeds.into_iter().filter(|seed| *seed != leeway.seed).collect();
    }
    Ok(all)
}

/// The result of [`eval`](crate::eval) or [`table`](crate::table) on the samples of all of `runs`, which had different seeds.
pub fn merge(runs: &[Evaluation], settings: &Settings) -> Result<Evaluation> {
    let mut all = joined(runs)?;
    settings.run(|effort| {
        let (model, request, effort) = restored(&all.request, effort)?;
        let (sheet, sizes) = (Sheet::new(&model, &request, &effort)?, request.n.values()?);
        for Tallies { n, params, of, stages } in &all.tallies {
            let foreign =
                || Error::input("the sums stored in `tallies` do not belong to this request");
            let model =
                sheet.models.iter().find(|model| model.params() == params).ok_or_else(foreign)?;
            let size = sizes.iter().find(|size| N::of(size) == *n);
            let size =
                size.filter(|_| of.iter().all(|at| *at < sheet.texts.len())).ok_or_else(foreign)?;
            let query = sheet.query(model, &effort)?.only(of);
            let answers =
                query.sampled(size, &Run::new(0, Draws::Made(stages.clone())), &effort)?;
            for (at, answer) in of.iter().zip(answers.each()) {
                for new in rows_of(&query, &sheet.texts[*at], size, Ok((answer, effort.digits)))? {
                    let is_same = |old: &&mut Row| {
                        old.refusal.is_none()
                            && (&old.n, &old.params, &old.quantity, &old.entry)
                                == (n, params, &new.quantity, &new.entry)
                    };
                    all.rows.iter_mut().filter(is_same).for_each(|old| *old = new.clone());
                }
            }
        }
        Ok(())
    })?;
    Ok(all)
}
