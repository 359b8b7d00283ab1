//! A find's story in words.

use super::junction::Junction;
use super::late_changes::{Family, Making};
use crate::store::Provenance;
use crate::text::count;
use methuselah::{Find, Operator, Outcome};

/// The step that made a find.
fn last_step(operator: Operator) -> &'static str {
    match operator {
        Operator::Given => {
            "It was given to the search as a starting pattern, and the search has not changed it."
        }
        Operator::Migrant => {
            "Another island of the shared hunt found it. Only that island's report can show how."
        }
        Operator::Recovered => {
            "This run took it back from its own pattern files, which do not say how it was made."
        }
        Operator::Soup => "It is a random soup: its cells were drawn by chance.",
        Operator::Enumeration => {
            "The search came to it while trying the patterns of the box one by one."
        }
        Operator::Core => "It is a small patch of random cells.",
        Operator::Pieces => "It is a few small clusters of random cells.",
        Operator::Crossover => "It was bred from two parents, by crossover and mutation.",
        Operator::Mutation => "It was made from one parent, by mutation.",
        Operator::Decoration => {
            "The search took an earlier pattern, its parent, and added one or more small objects that the \
             pattern runs into late in its life."
        }
        Operator::Reshape => {
            "It is its parent with a few cells changed, which makes a difference only late in its life."
        }
        Operator::Prune => "It was made by shrinking its parent, to fewer cells or a smaller box.",
        Operator::Predecessor => {
            "It was made by working backwards from its parent, to a pattern that turns into the parent."
        }
        Operator::Packing => {
            "Its parent stuck out of the box. \
             The search replaced the part outside with cells inside the box that grow into that part."
        }
        _ => "It was made by a step that this release does not know.",
    }
}

/// The ancestor to which a find's first late change was made. The words follow "It began as".
fn root_phrase(operator: Operator) -> &'static str {
    match operator {
        Operator::Given => "a starting pattern",
        Operator::Migrant => "a find of another island",
        Operator::Soup => "a random soup",
        Operator::Core => "a small patch of random cells",
        Operator::Pieces => "a few small clusters of random cells",
        Operator::Mutation => "a mutation of an earlier find",
        _ => "an earlier find",
    }
}

fn meeting(junction: Junction) -> String {
    let Junction {
        child_generation,
        parent_generation,
    } = junction;
    if child_generation == parent_generation {
        format!("From generation {child_generation} on, it has the same cells as its parent.")
    } else {
        format!(
            "In generation {child_generation} it has the cells that its parent has in generation {parent_generation}."
        )
    }
}

fn own_life(find: &Find) -> String {
    let life = find.measurement();
    match (life.lifespan(), life.outcome()) {
        (Some(lifespan), Outcome::Died) => {
            format!("It dies out after {}.", count(lifespan, "generation"))
        }
        (Some(lifespan), _) => format!("It lives for {}.", count(lifespan, "generation")),
        (None, Outcome::Growing) => "It grows for ever, and so has no lifespan.".into(),
        (None, _) => "It had not settled when the search stopped running it.".into(),
    }
}

/// The starting pattern that a find is or descends from, in a sentence or two, if it has one.
pub fn descent(find: &Find, provenance: Provenance) -> Option<String> {
    let title = provenance.source_title(find.origin()?);
    if find.operator() == Operator::Given {
        return Some(format!("It comes from {title}."));
    }
    Some(match provenance.ending_against_start(find) {
        Some(ending) => format!("It descends from {title}. {ending}"),
        None => format!("It descends from {title}."),
    })
}

/// How a find was made, and how long it lives.
pub fn story(find: &Find, making: &Making, family: &Family) -> Vec<String> {
    let mut sentences = vec![last_step(find.operator()).to_string()];
    if find.operator() != Operator::Given
        && let Some(junction) = family.junction(find)
    {
        sentences.push(meeting(junction));
    }
    if let Some(root) = making.root {
        let changes = count(making.changes.len() as u64, "late change");
        let root = root_phrase(root.operator());
        sentences.push(format!(
            "It began as {root}, to which the search added {changes} (see below)."
        ));
    }
    if find.operator() != Operator::Packing && !making.packed_cells.is_empty() {
        sentences.push(
            "One of its ancestors stuck out of the box, so the search replaced the part outside \
             with cells that grow into that part."
                .into(),
        );
    }
    sentences.push(own_life(find));
    sentences
}
