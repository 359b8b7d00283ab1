//! Which of its ancestors' late changes a find really has, and which of its cells make each of them.
//!
//! A late change adds an object where activity will arrive only late. A descendant keeps it through further late
//! changes, and through any other step after which it falls back into its parent's life, as packing and predecessors
//! do. Most mutations begin a new life, and so nothing from before them is told.

use super::junction::{Junction, junction, opening};
use super::object::{Cell, Cells, Object, cells_of, is_near};
use crate::text::count;
use methuselah::{Find, Operator, Pattern, SearchOptions};
use serde::Serialize;
use std::collections::BTreeMap;

/// A late change as one find has it. All its generations are counted in that find's own life.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LateChange {
    /// The id of the ancestor that was given the object, which may be the find itself.
    pub id: u64,
    /// Nothing touches the object until this generation.
    pub untouched_until: u64,
    /// The find's own starting cells that are the object, or that grow into it.
    pub cells: Vec<Cell>,
    /// The object's cells at rest, in even generations.
    pub object: Vec<Cell>,
    /// The generation from which the object is at rest.
    pub rests_from: u64,
    /// How the object comes to be there, as a sentence.
    pub account: String,
    /// The find's lifespan without this object and the later ones.
    pub before: Option<u64>,
    /// The find's lifespan with this object, but without the later ones.
    pub after: Option<u64>,
}

/// What a find has from its line of descent.
pub struct Making<'a> {
    /// The earliest comes first.
    pub changes: Vec<LateChange>,
    /// The ancestor to which the first of those changes was made.
    pub root: Option<&'a Find>,
    /// The find's own starting cells that packing put there.
    pub packed_cells: Vec<Cell>,
}

/// How a find's life goes on from its first parent's.
enum Link {
    /// It is its parent and an object, until activity reaches that.
    Added {
        object: Object,
        untouched_until: u64,
    },
    /// It starts otherwise, but soon has just its parent's cells.
    Joined(Junction),
}

/// A late change on the way from a find back through its ancestors.
struct Inherited<'a> {
    ancestor: &'a Find,
    /// That ancestor's parent.
    parent: &'a Find,
    object: &'a Object,
    /// The generation of the find until which the object is untouched.
    untouched_until: u64,
    /// How many generations later than the ancestor the find lives through the same events.
    delay: i64,
    /// The generation of the find from which it follows the ancestor. It is 0 if only objects were added since.
    joined_at: u64,
    /// Whether there was a packing between the ancestor and the find.
    is_packed: bool,
}

/// Some finds and their ancestors.
pub struct Family<'a> {
    finds: &'a BTreeMap<u64, Find>,
    options: &'a SearchOptions,
    /// Each link has the id of its child. A find whose life is not its parent's has none.
    links: BTreeMap<u64, Link>,
}

fn link(child: &Find, parent: &Find, options: &SearchOptions) -> Option<Link> {
    match child.operator() {
        Operator::Decoration => {
            let own = cells_of(child.pattern());
            let inherited = cells_of(parent.pattern());
            if !own.is_superset(&inherited) {
                return None;
            }
            Some(Link::Added {
                untouched_until: child.diverges_at()?,
                object: Object::grown_from(&own - &inherited, options)?,
            })
        }
        Operator::Crossover => None,
        _ => junction(child, parent, options).map(Link::Joined),
    }
}

fn is_outside((x, y): Cell, pattern: &Pattern) -> bool {
    let (left, top) = pattern.position();
    let columns = left..left + pattern.width() as i64;
    let rows = top..top + pattern.height() as i64;
    !columns.contains(&x) || !rows.contains(&y)
}

impl Inherited<'_> {
    /// The generation from which the object is at rest in the find, whose first generations are `opening`.
    /// Returns `None` if activity may reach it sooner than that.
    fn rests_from(&self, opening: &[Pattern]) -> Option<u64> {
        let sure_from = self.surely_rests_from();
        if sure_from > self.untouched_until {
            return None;
        }
        if self.joined_at == 0 && self.delay == 0 {
            return Some(sure_from);
        }
        self.object
            .rests_in(opening.get(..=sure_from as usize)?, self.delay)
    }

    /// By this generation the find follows the ancestor, and the ancestor's object has come to rest.
    fn surely_rests_from(&self) -> u64 {
        let grown = self.object.rests_from.saturating_add_signed(self.delay);
        grown.max(self.joined_at)
    }

    /// The cells of `find` that make an object which is at rest from generation `rests_from`.
    ///
    /// `new_cells` are those of the find that were neither in the root nor added by a late change.
    fn marked_cells(&self, find: &Find, new_cells: &Cells, rests_from: u64) -> Cells {
        let at_rest = self.object.at_rest(-self.delay);
        if rests_from == 0 {
            return at_rest.clone();
        }
        // A cell's influence spreads by one step in a generation, so no cell that is further away has a say.
        let has_a_say =
            |cell: &Cell| new_cells.contains(cell) && is_near(*cell, at_rest, rests_from);
        let cells = find.pattern().iter();
        cells
            .filter(|cell| self.object.given.contains(cell) || has_a_say(cell))
            .collect()
    }

    fn account(&self, find: &Find, marked: &Cells, rests_from: u64) -> String {
        let at_rest = self.object.at_rest(-self.delay);
        let size = count(at_rest.len() as u64, "cell");
        let sticks_out = at_rest.iter().any(|&cell| is_outside(cell, find.pattern()));
        if rests_from == 0 {
            format!("The added object has {size}, and is there from the start.")
        } else if *marked == self.object.given && self.object.rests_from > 0 {
            let precursor = count(marked.len() as u64, "cell");
            format!(
                "The search added {precursor}, which grow into an object of {size} by generation {rests_from}."
            )
        } else if self.is_packed && sticks_out {
            format!(
                "The added object of {size} stuck out of the box, so the search replaced it with \
                 the marked cells. They grow into the object by generation {rests_from}."
            )
        } else {
            let cause = if self.is_packed {
                "Fitting the pattern into the box"
            } else {
                "A later step"
            };
            format!(
                "{cause} changed the cells at the added object of {size}. The marked cells grow \
                 into the object by generation {rests_from}."
            )
        }
    }

    fn as_change_of(&self, find: &Find, new_cells: &Cells, rests_from: u64) -> LateChange {
        let delayed_lifespan = |ancestor: &Find| {
            ancestor
                .measurement()
                .lifespan()?
                .checked_add_signed(self.delay)
        };
        let marked = self.marked_cells(find, new_cells, rests_from);
        LateChange {
            id: self.ancestor.id(),
            untouched_until: self.untouched_until,
            object: self.object.at_rest(-self.delay).iter().copied().collect(),
            rests_from,
            account: self.account(find, &marked, rests_from),
            cells: marked.into_iter().collect(),
            before: delayed_lifespan(self.parent),
            after: delayed_lifespan(self.ancestor),
        }
    }
}

impl<'a> Family<'a> {
    pub fn new(finds: &'a BTreeMap<u64, Find>, options: &'a SearchOptions) -> Self {
        let mut family = Self {
            finds,
            options,
            links: BTreeMap::new(),
        };
        for child in finds.values() {
            if let Some(parent) = family.parent(child)
                && let Some(link) = link(child, parent, options)
            {
                family.links.insert(child.id(), link);
            }
        }
        family
    }

    /// A find's first parent, if that is kept.
    pub fn parent(&self, child: &Find) -> Option<&'a Find> {
        self.finds.get(child.parents().first()?)
    }

    /// Where a find that starts otherwise than its parent falls into that one's life, if it does.
    pub fn junction(&self, child: &Find) -> Option<Junction> {
        match self.links.get(&child.id())? {
            Link::Joined(junction) => Some(*junction),
            Link::Added { .. } => None,
        }
    }

    /// Each late change as the find that was given it has it, by the id of that find.
    pub fn table(&self) -> BTreeMap<u64, LateChange> {
        let mut table = BTreeMap::new();
        for find in self.finds.values() {
            if let Some(own) = self.inherited(find).first()
                && own.ancestor.id() == find.id()
            {
                let change = own.as_change_of(find, &Cells::new(), own.object.rests_from);
                table.insert(find.id(), change);
            }
        }
        table
    }

    /// The late changes along the unbroken links that lead to a find, the latest first.
    fn inherited<'b>(&'b self, find: &'b Find) -> Vec<Inherited<'b>> {
        let mut changes: Vec<Inherited> = Vec::new();
        let mut delay = 0;
        let mut joined_at = 0;
        let mut is_packed = false;
        let mut child = find;
        while let Some(parent) = self.parent(child)
            && let Some(link) = self.links.get(&child.id())
        {
            match link {
                Link::Joined(junction) => {
                    joined_at =
                        joined_at.max(junction.child_generation.saturating_add_signed(delay));
                    delay += junction.delay();
                    is_packed |= child.operator() == Operator::Packing;
                }
                Link::Added {
                    object,
                    untouched_until,
                } => {
                    let untouched_until = untouched_until.saturating_add_signed(delay);
                    // A newer change that is reached sooner gives the find another life before this one's turn.
                    if changes
                        .last()
                        .is_some_and(|newer| newer.untouched_until < untouched_until)
                    {
                        break;
                    }
                    changes.push(Inherited {
                        ancestor: child,
                        parent,
                        object,
                        untouched_until,
                        delay,
                        joined_at,
                        is_packed,
                    });
                }
            }
            child = parent;
        }
        changes
    }

    /// The cells of a find that packing put there, as long as only objects have been added since.
    fn packed_cells(&self, find: &Find) -> Vec<Cell> {
        let mut packed = Cells::new();
        let mut child = find;
        while let Some(parent) = self.parent(child) {
            match child.operator() {
                Operator::Packing => {
                    packed.extend(&cells_of(child.pattern()) - &cells_of(parent.pattern()))
                }
                Operator::Decoration => {}
                _ => break,
            }
            child = parent;
        }
        find.pattern()
            .iter()
            .filter(|cell| packed.contains(cell))
            .collect()
    }

    /// The first generations of a find, as far as is needed to see its `inherited` objects come to rest.
    fn opening_for(&self, find: &Find, inherited: &[Inherited]) -> Vec<Pattern> {
        let in_doubt = inherited
            .iter()
            .filter(|change| change.joined_at > 0 || change.delay != 0);
        match in_doubt.map(Inherited::surely_rests_from).max() {
            Some(last) => opening(find.pattern(), last, self.options).unwrap_or_default(),
            None => Vec::new(),
        }
    }

    pub fn making<'b>(&'b self, find: &'b Find) -> Making<'b> {
        let mut inherited = self.inherited(find);
        let opening = self.opening_for(find, &inherited);
        // A change that is not seen in the find ends the story, since the lifespans of older ones would rest on it.
        let rests_from: Vec<u64> = inherited
            .iter()
            .map_while(|change| change.rests_from(&opening))
            .collect();
        inherited.truncate(rests_from.len());
        let root = inherited.last().map(|oldest| oldest.parent);

        let mut changes = Vec::new();
        if let Some(root) = root {
            let mut new_cells = &cells_of(find.pattern()) - &cells_of(root.pattern());
            new_cells.retain(|cell| {
                !inherited
                    .iter()
                    .any(|change| change.object.given.contains(cell))
            });
            for (change, rests_from) in inherited.iter().zip(rests_from).rev() {
                changes.push(change.as_change_of(find, &new_cells, rests_from));
            }
        }
        Making {
            changes,
            root,
            packed_cells: self.packed_cells(find),
        }
    }
}
