pub mod compare;
pub mod convert;
pub mod hunt;
pub mod measure;
pub mod render;
pub mod report;
pub mod resume;
pub mod search;
