//! A user's own functions in the classic algorithm. They are for the Python package, and no part of the interface.
//!
//! A search stores their names and never their code, so one that is restored does not step until it is given them again.

use super::named::named;
use crate::life::Measurement;
use crate::pattern::Pattern;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

named! {
    /// What a function takes the place of.
    Role {
        /// The objective.
        Fitness = "fitness",
        /// Uniform crossover.
        Crossover = "crossover",
        /// Bit flips.
        Mutation = "mutation",
        /// The roulette wheel.
        Selection = "selection",
    }
}

/// The box, with a byte of 0 or 1 for each cell, in reading order.
pub type Cells = Vec<u8>;

/// Each is called once for a generation, and returns an answer for each item. `None` ends the search as a stop does.
pub trait Functions: Send + Sync + RefUnwindSafe {
    /// Only lives that could rank are given.
    fn fitness(&self, lives: &[(&Pattern, &Measurement)]) -> Option<Vec<Option<f64>>>;

    /// The `size` is the box's, and the `seed` is for all the random draws of the call.
    fn crossover(&self, parents: &[[Cells; 2]], size: (u32, u32), seed: u64) -> Option<Vec<Cells>>;

    /// As for `crossover`.
    fn mutation(&self, children: &[Cells], size: (u32, u32), seed: u64) -> Option<Vec<Cells>>;

    /// Weights that are finite, not negative and not all 0.
    fn selection(&self, fitnesses: &[f64]) -> Option<Vec<f64>>;
}

/// What is stored of a function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// For people.
    pub name: String,
    /// By which its front end can tell it from another.
    pub mark: String,
}

/// The default has no functions.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Variation {
    /// Only these are called.
    pub roles: BTreeMap<Role, Identity>,
    /// `None` once it has been stored.
    #[serde(skip)]
    pub functions: Option<Arc<dyn Functions>>,
}

impl PartialEq for Variation {
    fn eq(&self, other: &Self) -> bool {
        self.roles == other.roles
    }
}

impl std::fmt::Debug for Variation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.roles.fmt(f)
    }
}

impl Variation {
    /// Whether the algorithm is all built in.
    pub fn is_empty(&self) -> bool {
        self.roles.is_empty()
    }

    /// Of the function that has the role, if one has.
    pub fn name(&self, role: Role) -> Option<&str> {
        Some(&self.roles.get(&role)?.name)
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.roles.contains_key(&role)
    }
}
