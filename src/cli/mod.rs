//! The command line: arguments in, a report out, an exit code.

mod arguments;
mod wait;

use std::ffi::OsString;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use clap::{CommandFactory, FromArgMatches};

use crate::command::request::{self, Columns};
use crate::command::{self, Settings};
use crate::error::{Error, ErrorKind, Place, Result};
use crate::extrapolate::Choice;
use crate::family::{Model, Sweep};
use crate::input::{Interval, Sizes, with_files_read};
use crate::report::{Context, Format, Look, OutputFile, Picture, Report};
use arguments::{Arguments, Command, Common, Grid, Objective, Subject, formulas_before_labels};

/// A binary is often passed on alone, so it carries these.
const NOTICES: [&str; 6] = [
    include_str!("../../NOTICE.md"),
    include_str!("../../LICENSE-MIT"),
    include_str!("../../licenses/crates.txt"),
    include_str!("../../licenses/DejaVu.txt"),
    include_str!("../../licenses/LGPL-3.0.txt"),
    include_str!("../../licenses/GPL-3.0.txt"),
];

/// Runs `gibbscheck` with these arguments, of which the first is the program's name, and returns
/// its exit code.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let words: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let read =
        |matches| Ok((Arguments::from_arg_matches(&matches)?, formulas_before_labels(&matches)));
    let parsed = Arguments::command().try_get_matches_from(&words).and_then(read);
    let (Arguments { command, common }, owners) = match parsed {
        Ok(arguments) => arguments,
        Err(message) => {
            // If a message cannot be written, the exit code is all that is left to say.
            let _ = message.print();
            return message.exit_code() as u8;
        }
    };
    execute(command, common, owners, command_line(&words)).unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "{error}");
        match error.kind() {
            ErrorKind::Input => 2,
            ErrorKind::Limit => 3,
            ErrorKind::Interrupted => 130,
        }
    })
}

/// The command as one would type it into a POSIX shell.
fn command_line(words: &[OsString]) -> String {
    let words = words.iter().skip(1).map(|word| word.to_string_lossy());
    format!("gibbscheck {}", shell_words::join(words))
}

/// `owners` says which formula each label is for, counted from 1.
fn execute(
    command: Command,
    mut common: Common,
    owners: Vec<usize>,
    command_line: String,
) -> Result<u8> {
    common.output.take_if(|path| path.as_os_str() == "-");
    let file = common.output.as_deref().map(OutputFile::new).transpose()?;
    let Common { digits, method, samples, seed, exact, budget, threads, .. } = common;
    let definitions = common.definitions.clone();
    let settings = Settings {
        definitions,
        digits,
        method,
        samples,
        seed,
        exact,
        budget,
        threads,
        ..Settings::default()
    };
    let work = move |settings: &Settings| {
        Ok(with_files_read(|| output(command, &common, &owners, &command_line, settings)))
    };
    let (found, inputs) = wait::for_work(&settings, work)?;
    let (bytes, exit_code) = found?;
    if let Some(input) =
        inputs.iter().find(|input| file.as_ref().is_some_and(|file| file.replaces(input)))
    {
        return Err(Error::input(format!(
            "the output would replace {}, which is an input",
            input.display()
        )));
    }
    file.map_or_else(|| print(&bytes), |file| file.write(&bytes))?;
    Ok(exit_code)
}

/// What to write, and the exit code.
fn output(
    command: Command,
    common: &Common,
    owners: &[usize],
    command_line: &str,
    settings: &Settings,
) -> Result<(Vec<u8>, u8)> {
    let path = common.output.as_deref();
    if let Command::Completions { shell } = command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "gibbscheck", &mut script);
        return Ok((script, 0));
    }
    if let Command::Notices = command {
        return Ok((NOTICES.join("\n\n").into_bytes(), 0));
    }
    let width = common.width.as_deref().map(str::parse).transpose()?;
    let colour = path.is_none() && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let look = Look { width, no_notes: common.no_notes };
    let context = Context { command: Some(command_line), colour, look };
    if let Command::Plot { grid, against, x_scale, y_scale, limit, distance } = command {
        let path = path.ok_or_else(|| {
            Error::input("plot needs --output FILE, ending in .svg, .png, .pdf or .tex")
        })?;
        let (picture, (model, values)) = (Picture::of_path(path)?, grid.read(owners)?);
        let request = request::Plot { values, against, x_scale, y_scale, limit, distance };
        return Ok((command::plot(&model, &request, settings)?.draw_in(picture, context)?, 0));
    }
    let format = match (common.format, path) {
        (None, Some(path)) => Format::of_path(path)?,
        (format, _) => format.unwrap_or_default(),
    };
    let report = report(command, owners, settings)?;
    Ok((report.render_in(format, context).into_bytes(), report.exit_code()))
}

impl Subject {
    fn read(&self) -> Result<(Model, Vec<Sweep>)> {
        Ok((
            Model::load(&self.model)?,
            self.set.iter().map(|sweep| sweep.parse()).collect::<Result<_>>()?,
        ))
    }
}

impl Grid {
    fn read(self, owners: &[usize]) -> Result<(Model, request::Eval)> {
        let (model, set) = self.subject.read()?;
        let mut request = request::Eval::new(self.n.parse()?).of(self.of).set(set);
        for (label, owner) in self.label.into_iter().zip(owners) {
            let error = |message: &str| Place::new("--label", &label).error(message);
            let formula = request.of[..*owner].last();
            let formula =
                formula.ok_or_else(|| error("a label must come after the `--of` that it names"))?;
            if request.labels.insert(formula.clone(), label.clone()).is_some() {
                return Err(error(&format!("`{formula}` has a label already")));
            }
        }
        Ok((model, request))
    }
}

impl Objective {
    fn read(self) -> Result<(Model, request::Optimize)> {
        let ((model, set), over) = (self.subject.read()?, intervals("--over", &self.over)?);
        Ok((model, request::Optimize { formula: self.formula, n: self.n.parse()?, over, set }))
    }
}

fn intervals(option: &str, texts: &[String]) -> Result<Vec<Interval>> {
    texts.iter().map(|text| Interval::read(&Place::new(option, text))).collect()
}

fn report(command: Command, owners: &[usize], settings: &Settings) -> Result<Report> {
    let sizes = |list: Option<String>| list.map(|list| list.parse()).transpose();
    Ok(match command {
        Command::Verify { ledger, only } => {
            Report::Verify(command::verify(&request::Verify { ledgers: ledger, only }, settings)?)
        }
        Command::Eval(grid) => {
            let (model, request) = grid.read(owners)?;
            Report::Evaluation(command::eval(&model, &request, settings)?)
        }
        Command::Table { grid, no_limit } => {
            let (model, request) = grid.read(owners)?;
            Report::Evaluation(command::table(&model, &request.no_limit(no_limit), settings)?)
        }
        Command::Limit { subject, formula, by, symbolic } => {
            let (model, set) = subject.read()?;
            command::limit(&model, &request::Limit { formula, by, symbolic, set }, settings)?.into()
        }
        Command::Series { subject, formula, order, from, symbolic } => {
            let from = from.map(|n| Sizes::read(&Place::new("--from", n))).transpose()?;
            let (model, set) = subject.read()?;
            Report::Series(command::series(
                &model,
                &request::Series { formula, order, from, symbolic, set },
                settings,
            )?)
        }
        Command::Maximize(objective) => {
            let (model, request) = objective.read()?;
            command::maximize(&model, &request, settings)?.into()
        }
        Command::Minimize(objective) => {
            let (model, request) = objective.read()?;
            command::minimize(&model, &request, settings)?.into()
        }
        Command::Check { subject, claim, n, for_all } => {
            let for_all = intervals("--for-all", &for_all)?;
            let (model, set) = subject.read()?;
            Report::Check(command::check(
                &model,
                &request::Check { claim, n: sizes(n)?, for_all, set },
                settings,
            )?)
        }
        Command::Search { claim, n, hypotheses, outcomes, data, tries } => {
            let seed = settings.seed;
            let request =
                request::Search { claim, n: sizes(n)?, seed, hypotheses, outcomes, data, tries };
            Report::Search(command::search(&request, settings)?)
        }
        Command::Extrapolate { file, by, basis, order } => {
            let request = request::Extrapolate {
                columns: Columns::File(file),
                choice: Choice { by, basis, order },
            };
            Report::Extrapolation(command::extrapolate_table(&request, settings)?)
        }
        Command::Regress { snapshot } => {
            Report::Regression(command::regress(&request::Regress::new(snapshot), settings)?)
        }
        Command::Merge { run } => {
            let runs = run.iter().map(crate::Evaluation::load).collect::<Result<Vec<_>>>()?;
            Report::Evaluation(command::merge(&runs, settings)?)
        }
        Command::Definitions { name } => command::definitions(name.as_deref())?.into(),
        Command::Models { name } => Report::models(name.as_deref())?,
        Command::Plot { .. } | Command::Notices | Command::Completions { .. } => {
            unreachable!("these make no report")
        }
    })
}

fn print(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        // A reader such as `head` closes the pipe once it has what it wants.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}
