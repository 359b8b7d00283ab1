use super::options::named;
use crate::life::Measurement;
use crate::pattern::Pattern;
use serde::{Deserialize, Serialize};

named! {
    /// What made a find.
    Operator {
        /// It was given as a starting pattern.
        Given = "given",
        /// It came from another search.
        Migrant = "migrant",
        /// Random cells over the whole box.
        Soup = "soup",
        /// A small soup, which leaves room for later changes.
        Core = "core",
        /// A few small clusters of cells.
        Pieces = "pieces",
        /// Cells from two parents.
        Crossover = "crossover",
        /// A few cells of the parent flipped or moved.
        Mutation = "mutation",
        /// A patch added where the parent's history arrives late.
        Decoration = "decoration",
        /// A change to the parent's own cells that only alters ash which is reached late.
        Reshape = "reshape",
        /// The parent without the cells that do not matter.
        Prune = "prune",
        /// A pattern that grows into the parent.
        Predecessor = "predecessor",
    }
}

/// A pattern that a search has measured, and where it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Find {
    pub(super) id: u64,
    pub(super) generation: u64,
    pub(super) operator: Operator,
    pub(super) parents: Vec<u64>,
    pub(super) pattern: Pattern,
    pub(super) measurement: Measurement,
}

impl Find {
    /// A find that the search has yet to number.
    pub(super) fn new(operator: Operator, parents: Vec<u64>, pattern: Pattern, measurement: Measurement) -> Self {
        Self { id: 0, generation: 0, operator, parents, pattern, measurement }
    }

    /// A number that no other find of this search has.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The search generation that made it; 0 for a pattern given at the start.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// What made it.
    pub fn operator(&self) -> Operator {
        self.operator
    }

    /// The ids of its parents, the fitter first.
    pub fn parents(&self) -> &[u64] {
        &self.parents
    }

    /// The starting cells. Between walls, their position matters.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// Its exact figures.
    pub fn measurement(&self) -> &Measurement {
        &self.measurement
    }
}
