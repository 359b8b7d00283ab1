//! The headings under which `--help` groups the options of a search.

pub const PROBLEM: &str = "What to search for";
pub const METHOD: &str = "How to search";
pub const CLASSIC: &str = "The classic strategy (the textbook genetic algorithm)";
pub const STARTS: &str = "Starting patterns and known patterns";
