//! Errors, and the places in a user's text that they point at.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// The result of anything that can fail in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    remedy: Remedy,
}

/// What a caller inside the crate may do about an error, short of reporting it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    None,
    /// The value does not exist, as 0/0.
    Skip,
    /// Balls were too wide to decide something.
    RaisePrecision,
    /// The model is outside the hypotheses of a bound.
    NotApplicable,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None, remedy: Remedy::None }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn undefined(message: impl Into<String>) -> Self {
        Self { remedy: Remedy::Skip, ..Self::input(message) }
    }

    pub(crate) fn imprecise(message: impl Into<String>) -> Self {
        Self { remedy: Remedy::RaisePrecision, ..Self::limit(message) }
    }

    pub(crate) fn not_applicable(message: impl Into<String>) -> Self {
        Self { remedy: Remedy::NotApplicable, ..Self::input(message) }
    }

    pub(crate) fn remedy(&self) -> Remedy {
        self.remedy
    }

    /// The same place, with another kind and cause.
    pub(crate) fn restated(self, kind: ErrorKind, message: impl FnOnce(String) -> String) -> Self {
        Self { kind, message: message(self.message), ..self }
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
