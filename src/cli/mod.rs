//! The command line: arguments in, a report out, an exit code.

mod arguments;
mod progress;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use clap::{CommandFactory, Parser};

use crate::extrapolate::Choice;
use crate::report::{Context, Format, OutputFile, Picture, Plot, Report};
use crate::{Error, ErrorKind, Model, Result, SearchSpace, Settings};
use arguments::{Arguments, Command, Common, Grid};

/// Runs `gibbscheck` with these arguments, of which the first is the program's name, and returns
/// its exit code.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let words: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let Arguments { command, common } = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(message) => {
            // If a message cannot be written, the exit code is all that is left to say.
            let _ = message.print();
            return message.exit_code() as u8;
        }
    };
    execute(command, &common, &command_line(&words)).unwrap_or_else(|error| {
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
    let quoted = words.iter().skip(1).map(|word| {
        let word = word.to_string_lossy();
        let is_plain =
            !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_.,:=/+".contains(c));
        if is_plain { format!(" {word}") } else { format!(" '{}'", word.replace('\'', r"'\''")) }
    });
    format!("gibbscheck{}", quoted.collect::<String>())
}

fn execute(command: Command, common: &Common, command_line: &str) -> Result<u8> {
    let path = common.output.as_deref().filter(|path| path.as_os_str() != "-");
    let file = path.map(OutputFile::new).transpose()?;
    let Common { digits, method, exact, budget, threads, .. } = *common;
    let settings = Settings { digits, method, exact, budget, threads, ..Settings::default() };
    let bar = progress::Bar::show(&settings.monitor);

    let (bytes, exit_code) = match command {
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "gibbscheck", &mut script);
            (script, 0)
        }
        Command::Plot {
            grid: Grid { subject, n, of },
            against,
            x_scale,
            y_scale,
            limit,
            distance,
        } => {
            let path = path.ok_or_else(|| {
                Error::input("plot needs --output FILE, ending in .svg, .png or .pdf")
            })?;
            let picture = Picture::of_path(path)?;
            let plot = Plot { against, x_scale, y_scale, limit, distance };
            (
                plot.draw(
                    &Model::load(&subject.model)?,
                    &n,
                    &of,
                    &subject.set,
                    &settings,
                    picture,
                )?,
                0,
            )
        }
        command => {
            let format = match (common.format, path) {
                (None, Some(path)) => Format::of_path(path)?,
                (format, _) => format.unwrap_or_default(),
            };
            let report = report(command, &settings)?;
            let context =
                Context { command: Some(command_line), colour: file.is_none() && takes_colour() };
            (report.render_in(format, context).into_bytes(), report.exit_code())
        }
    };
    drop(bar);
    file.map_or_else(|| print(&bytes), |file| file.write(&bytes))?;
    Ok(exit_code)
}

fn report(command: Command, settings: &Settings) -> Result<Report> {
    Ok(match command {
        Command::Verify { ledger, only } => {
            Report::Verify(crate::verify(&ledger, &only, settings)?)
        }
        Command::Eval(Grid { subject, n, of }) => Report::Evaluation(crate::eval(
            &Model::load(&subject.model)?,
            &n,
            &of,
            &subject.set,
            settings,
        )?),
        Command::Table(Grid { subject, n, of }) => Report::Evaluation(crate::table(
            &Model::load(&subject.model)?,
            &n,
            &of,
            &subject.set,
            settings,
        )?),
        Command::Limit { subject, formula, by } => {
            Report::limit(&Model::load(&subject.model)?, &formula, by, &subject.set, settings)?
        }
        Command::Series { subject, formula, order } => {
            Report::series(&Model::load(&subject.model)?, &formula, order, &subject.set, settings)?
        }
        Command::Check { subject, claim, n } => Report::check(
            &Model::load(&subject.model)?,
            &claim,
            n.as_deref(),
            &subject.set,
            settings,
        )?,
        Command::Search { claim, n, seed, hypotheses, outcomes, data, tries } => {
            let space = SearchSpace { n, seed, hypotheses, outcomes, data, tries };
            Report::Search(crate::search(&claim, &space, settings)?)
        }
        Command::Extrapolate { file, by, basis, order } => Report::Extrapolation(
            crate::extrapolate_file(&file, &Choice { by, basis, order }, settings.digits)?,
        ),
        Command::Regress { snapshot } => Report::Regression(crate::regress(&snapshot, settings)?),
        Command::Models { name } => Report::models(name.as_deref())?,
        Command::Plot { .. } | Command::Completions { .. } => unreachable!("these make no report"),
    })
}

fn takes_colour() -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    io::stdout().is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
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
