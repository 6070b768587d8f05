//! `gibbscheck._native`: the crate's commands, for the Python package to wrap.

mod worker;

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use gibbscheck::extrapolate::{Basis, Choice, Transform};
use gibbscheck::report::{self, Format, Look, OutputFile, Picture};
use gibbscheck::request::{self, Columns};
use gibbscheck::{Error, ErrorKind, Interval, Sizes, Sweep};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyMapping;
use strum::VariantNames;

pyo3::import_exception!(gibbscheck.errors, InputError);
pyo3::import_exception!(gibbscheck.errors, LimitError);

fn exception(error: Error) -> PyErr {
    let text = error.to_string();
    let message = text.strip_prefix("error: ").unwrap_or(&text).to_string();
    match error.kind() {
        ErrorKind::Input => InputError::new_err(message),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        ErrorKind::Limit | _ => LimitError::new_err(message),
    }
}

/// The method, format or the like that has this name.
fn named<T: FromStr + VariantNames>(name: &str) -> PyResult<T> {
    let expected = || format!("unknown name `{name}`, expected one of {}", T::VARIANTS.join(", "));
    name.parse().map_err(|_| InputError::new_err(expected()))
}

/// Sweeps, or intervals.
fn parsed<T: FromStr<Err = Error>>(texts: &[String]) -> Work<Vec<T>> {
    texts.iter().map(|text| text.parse()).collect()
}

fn sizes(list: Option<String>) -> Work<Option<Sizes>> {
    list.map(|list| list.parse()).transpose()
}

#[pyclass(frozen, module = "gibbscheck._native")]
struct Settings(gibbscheck::Settings);

#[pymethods]
impl Settings {
    #[new]
    #[pyo3(signature = (*, digits = None, method = "auto", exact = false, budget = None, threads = None, samples = None, seed = 0, r#let = None))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        digits: Option<u32>,
        method: &str,
        exact: bool,
        budget: Option<f64>,
        threads: Option<usize>,
        samples: Option<u64>,
        seed: u64,
        r#let: Option<Bound<'_, PyMapping>>,
    ) -> PyResult<Self> {
        let mut definitions = Vec::new();
        for pair in r#let.map(|names| names.items()).transpose()?.into_iter().flatten() {
            definitions.push(format!("{} = {}", pair.get_item(0)?, pair.get_item(1)?));
        }
        let settings = gibbscheck::Settings::default().method(named::<gibbscheck::Method>(method)?);
        Ok(Self(
            settings
                .digits(digits)
                .exact(exact)
                .budget(budget)
                .threads(threads)
                .samples(samples)
                .seed(seed)
                .definitions(definitions),
        ))
    }
}

type Work<T> = gibbscheck::Result<T>;

impl Settings {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&gibbscheck::Settings) -> Work<T> + Send + 'static,
    ) -> PyResult<T> {
        let settings = self.0.clone();
        worker::run(py, &self.0, move || work(&settings))?.map_err(exception)
    }

    fn report(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&gibbscheck::Settings) -> Work<report::Report> + Send + 'static,
    ) -> PyResult<Report> {
        self.run(py, work).map(Report)
    }
}

#[pyclass(frozen, module = "gibbscheck._native")]
struct Report(report::Report);

#[pymethods]
impl Report {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        report::Report::from_json(json).map(Self).map_err(exception)
    }

    fn exit_code(&self) -> u8 {
        self.0.exit_code()
    }

    fn render(&self, format: &str, page: Page) -> PyResult<String> {
        Ok(self.0.render_with(named(format)?, look(page)?))
    }

    fn save(&self, path: PathBuf, format: Option<&str>, page: Page) -> PyResult<()> {
        let format = format.map_or_else(|| Format::of_path(&path).map_err(exception), named)?;
        let text = self.0.render_with(format, look(page)?);
        OutputFile::new(&path).and_then(|file| file.write(text.as_bytes())).map_err(exception)
    }
}

/// The width, and whether there are notes.
type Page = (Option<String>, bool);

fn look((width, notes): Page) -> PyResult<Look> {
    let width = width.map(|width| width.parse()).transpose().map_err(exception)?;
    Ok(Look::default().width(width).no_notes(!notes))
}

/// The list of n, the formulas, their labels and the sweeps.
type Grid = (String, Vec<String>, Vec<(String, String)>, Vec<String>);

/// The formula, the list of n, the intervals and the sweeps.
type Objective = (String, String, Vec<String>, Vec<String>);

fn values((n, of, labels, set): Grid) -> Work<request::Eval> {
    let request = request::Eval::new(n.parse()?).of(of).set(parsed::<Sweep>(&set)?);
    Ok(labels.into_iter().fold(request, |request, (formula, label)| request.label(formula, label)))
}

#[pyclass(frozen, module = "gibbscheck._native")]
struct Model(gibbscheck::Model);

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, text: &str, name: &str) -> PyResult<Self> {
        py.detach(|| gibbscheck::Model::parse(text))
            .map(|model| Self(model.with_name(name)))
            .map_err(exception)
    }

    #[staticmethod]
    fn load(py: Python<'_>, name_or_path: &str) -> PyResult<Self> {
        py.detach(|| gibbscheck::Model::load(name_or_path)).map(Self).map_err(exception)
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn text(&self) -> &str {
        self.0.text()
    }

    fn eval(&self, py: Python<'_>, grid: Grid, settings: &Settings) -> PyResult<Report> {
        let model = self.0.clone();
        settings.report(py, move |settings| {
            gibbscheck::eval(&model, &values(grid)?, settings).map(report::Report::Evaluation)
        })
    }

    fn table(
        &self,
        py: Python<'_>,
        grid: Grid,
        limit: bool,
        settings: &Settings,
    ) -> PyResult<Report> {
        let model = self.0.clone();
        settings.report(py, move |settings| {
            gibbscheck::table(&model, &values(grid)?.no_limit(!limit), settings)
                .map(report::Report::Evaluation)
        })
    }

    fn limit(
        &self,
        py: Python<'_>,
        formula: String,
        by: &str,
        symbolic: Vec<String>,
        set: Vec<String>,
        settings: &Settings,
    ) -> PyResult<Report> {
        let (model, request) = (
            self.0.clone(),
            request::Limit::new(formula).by(named::<request::By>(by)?).symbolic(symbolic),
        );
        settings.report(py, move |settings| {
            gibbscheck::limit(&model, &request.set(parsed::<Sweep>(&set)?), settings)
                .map(Into::into)
        })
    }

    fn series(
        &self,
        py: Python<'_>,
        formula: String,
        reach: (u32, Option<String>),
        symbolic: Vec<String>,
        set: Vec<String>,
        settings: &Settings,
    ) -> PyResult<Report> {
        let model = self.0.clone();
        settings.report(py, move |settings| {
            let request = request::Series::new(formula)
                .order(reach.0)
                .from(sizes(reach.1)?)
                .symbolic(symbolic)
                .set(parsed::<Sweep>(&set)?);
            gibbscheck::series(&model, &request, settings).map(report::Report::Series)
        })
    }

    fn check(
        &self,
        py: Python<'_>,
        claim: String,
        n: Option<String>,
        for_all: Vec<String>,
        set: Vec<String>,
        settings: &Settings,
    ) -> PyResult<Report> {
        let model = self.0.clone();
        settings.report(py, move |settings| {
            let request = request::Check::new(claim).n(sizes(n)?).set(parsed::<Sweep>(&set)?);
            let request = request.for_all(parsed::<Interval>(&for_all)?);
            gibbscheck::check(&model, &request, settings).map(report::Report::Check)
        })
    }

    fn optimize(
        &self,
        py: Python<'_>,
        is_maximum: bool,
        objective: Objective,
        settings: &Settings,
    ) -> PyResult<Report> {
        let (model, (formula, n, over, set)) = (self.0.clone(), objective);
        let optimize = if is_maximum { gibbscheck::maximize } else { gibbscheck::minimize };
        settings.report(py, move |settings| {
            let request =
                request::Optimize::new(formula, n.parse()?).over(parsed::<Interval>(&over)?);
            optimize(&model, &request.set(parsed::<Sweep>(&set)?), settings).map(Into::into)
        })
    }

    fn plot(
        &self,
        py: Python<'_>,
        grid: Grid,
        axes: (Option<String>, String, String, bool, bool),
        page: Page,
        output: Option<PathBuf>,
        settings: &Settings,
    ) -> PyResult<Vec<u8>> {
        let (model, (against, x_scale, y_scale, limit, distance)) = (self.0.clone(), axes);
        let look = look(page)?;
        let [x_scale, y_scale]: [request::Scale; 2] = [named(&x_scale)?, named(&y_scale)?];
        let plot =
            request::Plot::new(values(grid).map_err(exception)?).against(against).limit(limit);
        let plot = plot.distance(distance).x_scale(x_scale).y_scale(y_scale);
        let picture =
            output.as_deref().map_or(Ok(Picture::Svg), Picture::of_path).map_err(exception)?;
        let file = output.as_deref().map(OutputFile::new).transpose().map_err(exception)?;
        let bytes = settings.run(py, move |settings| {
            gibbscheck::plot(&model, &plot, settings)?.draw_with(picture, look)
        })?;
        file.map_or(Ok(()), |file| file.write(&bytes)).map_err(exception)?;
        Ok(bytes)
    }
}

#[pyfunction]
fn verify(
    py: Python<'_>,
    ledgers: Vec<PathBuf>,
    only: Vec<String>,
    settings: &Settings,
) -> PyResult<Report> {
    settings.report(py, move |settings| {
        gibbscheck::verify(&request::Verify::default().ledgers(ledgers).only(only), settings)
            .map(report::Report::Verify)
    })
}

#[pyfunction]
fn regress(py: Python<'_>, snapshots: Vec<PathBuf>, settings: &Settings) -> PyResult<Report> {
    settings.report(py, move |settings| {
        gibbscheck::regress(&request::Regress::new(snapshots), settings)
            .map(report::Report::Regression)
    })
}

#[pyfunction]
fn merge(py: Python<'_>, runs: Vec<PyRef<Report>>, settings: &Settings) -> PyResult<Report> {
    let evaluation = |run: &PyRef<Report>| {
        let report::Report::Evaluation(own) = &run.0 else {
            return Err(InputError::new_err("only results of `eval` or `table` can be merged"));
        };
        Ok(own.clone())
    };
    let runs = runs.iter().map(evaluation).collect::<PyResult<Vec<_>>>()?;
    settings.report(py, move |settings| {
        gibbscheck::merge(&runs, settings).map(report::Report::Evaluation)
    })
}

/// The fields of a [`request::Search`] after its claim, in order, but for the seed.
type Space = (Option<String>, Option<usize>, Option<usize>, Vec<String>, Option<usize>);

#[pyfunction]
fn search(py: Python<'_>, claim: String, space: Space, settings: &Settings) -> PyResult<Report> {
    let (n, hypotheses, outcomes, data, tries) = space;
    let data = data.iter().map(|kind| named(kind)).collect::<PyResult<Vec<_>>>()?;
    let [hypotheses, outcomes] =
        [hypotheses, outcomes].map(|most| most.unwrap_or(request::Search::SIDE));
    let request = request::Search::new(claim)
        .seed(settings.0.seed)
        .hypotheses(hypotheses)
        .outcomes(outcomes)
        .data(data)
        .tries(tries);
    settings.report(py, move |settings| {
        gibbscheck::search(&request.n(sizes(n)?), settings).map(report::Report::Search)
    })
}

#[pyfunction]
fn extrapolate(
    py: Python<'_>,
    source: String,
    is_path: bool,
    choice: (String, Option<String>, Option<usize>),
    settings: &Settings,
) -> PyResult<Report> {
    let (by, basis, order) = choice;
    let basis: Option<Basis> = basis.as_deref().map(named).transpose()?;
    let choice = Choice::default().by(named::<Transform>(&by)?).basis(basis).order(order);
    let columns = if is_path { Columns::File(source.into()) } else { Columns::Text(source) };
    let request = request::Extrapolate::new(columns).choice(choice);
    settings.report(py, move |settings| {
        gibbscheck::extrapolate_table(&request, settings).map(report::Report::Extrapolation)
    })
}

#[pyfunction]
fn models(name: Option<&str>) -> PyResult<Report> {
    report::Report::models(name).map(Report).map_err(exception)
}

#[pyfunction]
fn definitions(name: Option<&str>) -> PyResult<Report> {
    gibbscheck::definitions(name).map(|found| Report(found.into())).map_err(exception)
}

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| gibbscheck::cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Model, Report, Settings, definitions, extrapolate, main, merge, models, regress, search,
        verify,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
