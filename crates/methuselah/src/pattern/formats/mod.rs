//! Pattern files. `text` turns bytes into text, `detect` chooses a reader, and each format has a file.

pub(crate) mod apgcode;
mod bare;
mod coordinates;
mod detect;
mod draft;
mod embedded;
mod file;
mod life1;
mod macrocell;
mod nested;
mod placement;
mod plaintext;
mod rle;
mod splitting;
mod table;
mod text;

pub use file::{Format, PatternFile};
