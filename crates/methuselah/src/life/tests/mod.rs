//! Each fast path against its naive twin, on seeded random cases.

mod fates;
mod previews;
mod snapshots;
mod stepping;

use super::Setting;
use crate::pattern::{Cell, Rect, Rule, Universe};
use crate::testing::*;
use proptest::prelude::*;
