//! Cells, rules and universes, and the file formats that carry them.

/// Lets serde store a type as the text that it prints and parses.
macro_rules! stored_as_text {
    ($type:ty) => {
        impl From<$type> for String {
            fn from(value: $type) -> Self {
                value.to_string()
            }
        }

        impl TryFrom<String> for $type {
            type Error = $crate::Error;

            fn try_from(text: String) -> Result<Self, $crate::Error> {
                text.parse()
            }
        }
    };
}

pub(crate) mod apgcode;
mod cells;
mod decode;
mod detect;
mod draft;
mod file;
mod life1;
mod macrocell;
mod nested;
mod plaintext;
mod rect;
mod rle;
mod rule;
mod table;
mod universe;

pub use cells::Pattern;
pub(crate) use cells::{Cell, turn};
pub use file::{Format, PatternFile};
pub(crate) use rect::Rect;
pub use rule::Rule;
pub use universe::Universe;
