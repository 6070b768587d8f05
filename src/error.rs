//! Errors, and the places in a user's text that they point at.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// The result of anything that can fail in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is wrong.
    Input,
    /// The input is sound, but past a limit, or beyond what the methods can do.
    Limit,
    /// The caller cancelled the work.
    Interrupted,
}

/// A cause, with the place in the input where there is one.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    cause: Cause,
}

/// What a caller inside the crate may act on, short of reporting the error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Other,
    /// The value does not exist, as 0/0.
    Undefined,
    /// Balls were too wide to decide something.
    Imprecise,
    /// Fewer cases at a time would have an answer, or an error of their own.
    Unresolved,
    /// The model is outside the hypotheses of a claim or a bound.
    NotApplicable,
    /// The work was estimated at more than the budget, and did not start.
    OverBudget,
    /// The clock stopped it.
    OutOfTime,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None, cause: Cause::Other }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn undefined(formula: &Place) -> Self {
        formula.error(format!("`{}` is undefined", formula.text())).caused_by(Cause::Undefined)
    }

    pub(crate) fn imprecise(message: impl Into<String>) -> Self {
        Self::limit(message).caused_by(Cause::Imprecise)
    }

    pub(crate) fn unresolved(message: impl Into<String>) -> Self {
        Self::limit(message).caused_by(Cause::Unresolved)
    }

    pub(crate) fn not_applicable(message: impl Into<String>) -> Self {
        Self::input(message).caused_by(Cause::NotApplicable)
    }

    pub(crate) fn caused_by(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    pub(crate) fn cause(&self) -> Cause {
        self.cause
    }

    /// Whether one way to an answer is closed, while there is time left for another.
    pub(crate) fn is_refusal(&self) -> bool {
        self.kind == ErrorKind::Limit && self.cause != Cause::OutOfTime
    }

    /// The same error in other words.
    pub(crate) fn reworded(self, message: impl FnOnce(String) -> String) -> Self {
        Self { message: message(self.message), ..self }
    }

    /// Says where a value was undefined, if that is the error.
    pub(crate) fn undefined_at(self, n: impl fmt::Display) -> Self {
        let is_undefined = self.cause == Cause::Undefined;
        if is_undefined { self.reworded(|what| format!("{what} {n}")) } else { self }
    }

    /// Points at `place`, unless the error already has a more exact one.
    pub(crate) fn at(mut self, place: &Place) -> Self {
        self.place.get_or_insert_with(|| place.clone());
        self
    }

    /// Why there is no answer.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause, without its place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Place { source, span }) = &self.place else {
            return write!(out, "error: {}", self.message);
        };
        let snippet = Snippet::source(&source.text)
            .path(&source.name)
            .annotation(AnnotationKind::Primary.span(span.clone()));
        let report = [Level::ERROR.primary_title(&self.message).element(snippet)];
        out.write_str(&Renderer::plain().render(&report))
    }
}

impl std::error::Error for Error {}

#[derive(Debug)]
struct Source {
    name: String,
    text: String,
}

/// A stretch of a named text: a file, or an argument.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    source: Arc<Source>,
    span: Range<usize>,
}

impl Place {
    /// The whole of `text`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let source = Arc::new(Source { name: name.into(), text: text.into() });
        Self { span: 0..source.text.len(), source }
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    /// The part at the given byte offsets of [`Self::text`].
    pub fn part(&self, span: Range<usize>) -> Self {
        let offset = |at| self.span.start + self.text().floor_char_boundary(at);
        Self { source: self.source.clone(), span: offset(span.start)..offset(span.end) }
    }

    /// From the start of this place to the end of `last`, which is in the same text.
    pub fn through(&self, last: &Self) -> Self {
        Self { source: self.source.clone(), span: self.span.start..last.span.end }
    }

    /// An error in the input here.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(self)
    }
}

/// "; did you mean `x`?" for the known name nearest to `name`, or nothing if none is near.
pub(crate) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let name = name.to_lowercase();
    // Jaro's measure misses a swap of letters in a short name, and the edit distance a missing half.
    let likeness = |other: &str| {
        strsim::jaro_winkler(&name, other)
            .max(strsim::normalized_damerau_levenshtein(&name, other) + 0.1)
    };
    known
        .into_iter()
        .map(|other| (likeness(&other.to_lowercase()), other))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, nearest)| format!("; did you mean `{nearest}`?"))
}
