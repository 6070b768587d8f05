//! One writer for each format. Each keeps a user's text from being read as markup.

mod csv;
mod html;
mod latex;
mod markdown;
mod text;

pub use self::csv::csv;
pub use html::html;
pub use latex::latex;
pub use markdown::markdown;
pub use text::text;
