//! What a parent's children add to it. Each kind of list has a fixed order, so a child's number says what it adds.

use super::additions::{Additions, Site, common_placements};
use super::context::Context;
use super::fillings::{Filling, Fillings};
use super::habits::Object;
use super::placements::{Placement, Placements};
use super::screen::ChildScreen;
use super::still_life::Grower;
use crate::pattern::Cell;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) enum Choices {
    Additions(Mutex<Additions>),
    /// For breeding in a small box.
    Screened(Mutex<Placements>, Arc<ChildScreen>),
    /// For finishing there: the common objects, each by its index and offset, and then every still life that fits.
    Fillings(Vec<(usize, Cell)>, Fillings),
}

/// Some of them.
pub(super) enum Children {
    Objects(Vec<Object>),
    Screened(Vec<Placement>, Arc<ChildScreen>),
}

impl Children {
    pub fn len(&self) -> usize {
        match self {
            Self::Objects(objects) => objects.len(),
            Self::Screened(placements, _) => placements.len(),
        }
    }
}

fn lock<T>(list: &Mutex<T>) -> MutexGuard<'_, T> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Choices {
    pub fn new(site: &Site, screen: Option<ChildScreen>, parent_key: u64, context: &Context) -> Self {
        let (objects, mut rng) = (&context.habits.objects, context.problem.rng([0, parent_key]));
        match screen {
            Some(screen) => Self::Screened(Mutex::new(Placements::new(site)), Arc::new(screen)),
            None if context.valuer.tuning.is_screened => {
                Self::Fillings(common_placements(site, objects, &mut rng), Fillings::new(site, context.problem.setting))
            }
            None => Self::Additions(Mutex::new(Additions::new(site, objects, rng))),
        }
    }

    /// Those with the `numbers`, as far as there are any. Fillings go on from `last_filling`, and move it on.
    pub fn take(&self, numbers: Range<usize>, last_filling: &mut Filling, site: &Site, context: &Context) -> Children {
        let (habits, rule) = (context.habits, context.problem.options.rule);
        match self {
            Self::Additions(additions) => {
                Children::Objects(lock(additions).take(numbers, site, &habits.objects, &mut Grower::new(rule)))
            }
            Self::Screened(placements, screen) => {
                Children::Screened(lock(placements).take(numbers, &habits.shapes), screen.clone())
            }
            Self::Fillings(common, fillings) => {
                let object = |number: usize| match common.get(number) {
                    Some(&(index, offset)) => Some(habits.objects[index].moved(offset)),
                    None => {
                        *last_filling = fillings.after(*last_filling)?;
                        Some(Object::still(fillings.cells(*last_filling)))
                    }
                };
                Children::Objects(numbers.map_while(object).collect())
            }
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Additions(additions) => lock(additions).bytes(),
            Self::Screened(_, screen) => screen.bytes(),
            Self::Fillings(common, fillings) => size_of_val(&**common) + fillings.bytes(),
        }
    }
}
