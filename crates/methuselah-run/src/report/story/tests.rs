//! Checks the story of every find of some real searches by running that find.

use super::object::{Cells, cells_of, is_near};
use super::{Family, LateChange, story};
use crate::text::count;
use methuselah::{
    Budget, Find, Measurer, Objective, Operator, Pattern, Search, SearchOptions, Simulation,
    Symmetry, Universe,
};
use std::collections::BTreeMap;

fn options(objective: Objective, side: u32) -> SearchOptions {
    let mut options = SearchOptions::default();
    options.objective = objective;
    options.box_size = (side, side);
    options.seed = 1;
    options
}

fn searched(options: SearchOptions, evaluations: u64) -> Search {
    let mut search = Search::new(options).unwrap();
    while search
        .step(Budget::new(Some(evaluations), None), || false)
        .is_some()
    {}
    search
}

/// A run that an earlier release stored. Unlike a new search, it has the same finds whatever becomes of `evolve`.
fn stored(name: &str) -> Search {
    let archive = format!(
        "{}/../methuselah-cli/tests/data/{name}/run.db.gz",
        env!("CARGO_MANIFEST_DIR")
    );
    let mut unpacked = flate2::read::GzDecoder::new(std::fs::File::open(archive).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let mut database = std::fs::File::create(folder.path().join("run.db")).unwrap();
    std::io::copy(&mut unpacked, &mut database).unwrap();
    let (_, search) = crate::store::Run::open_to_read(folder.path()).unwrap();
    search
}

fn cells_at(pattern: &Pattern, generation: u64, options: &SearchOptions) -> Cells {
    let mut simulation = Simulation::new(pattern, options.rule, options.universe).unwrap();
    simulation.advance(generation).unwrap();
    cells_of(&simulation.pattern())
}

fn object_of(change: &LateChange) -> Cells {
    change.object.iter().copied().collect()
}

fn has_object_at(
    find: &Find,
    change: &LateChange,
    generation: u64,
    options: &SearchOptions,
) -> bool {
    let mut expected = object_of(change);
    if generation % 2 == 1 {
        expected = cells_at(&Pattern::new(expected).unwrap(), 1, options);
    }
    let mut found = cells_at(find.pattern(), generation, options);
    found.retain(|&cell| is_near(cell, &expected, 1));
    found == expected
}

/// The marked cells are the find's, and the object rests just when it is said to.
fn check_object(find: &Find, change: &LateChange, options: &SearchOptions) {
    let own = cells_of(find.pattern());
    assert!(!change.cells.is_empty(), "{change:?}");
    assert!(
        change.cells.iter().all(|cell| own.contains(cell)),
        "{change:?}"
    );
    assert!(
        has_object_at(find, change, change.rests_from, options),
        "{change:?}"
    );
    if change.rests_from > 0 {
        assert!(
            !has_object_at(find, change, change.rests_from - 1, options),
            "{change:?}"
        );
    }
    let is_said_to_be_there = change.account.contains("there from the start");
    assert_eq!(is_said_to_be_there, change.rests_from == 0);
    let last = change.untouched_until;
    let is_whole = object_of(change).is_subset(&cells_at(find.pattern(), last / 2 * 2, options));
    assert!(is_whole, "{change:?}");
}

/// Taking the objects of the `removed` changes out of the find's life leaves the lifespan that the first of them tells.
fn check_lifespan_without(find: &Find, removed: &[LateChange], options: &SearchOptions) {
    let first = &removed[0];
    let generation = first.untouched_until.min(64) / 2 * 2;
    let Some(before) = first.before.filter(|&before| before >= generation) else {
        return;
    };
    let mut cells = cells_at(find.pattern(), generation, options);
    for change in removed {
        cells = &cells - &object_of(change);
    }
    let mut measurer = Measurer::new(options.rule, options.universe).unwrap();
    let life = measurer.measure(&Pattern::new(cells).unwrap()).unwrap();
    assert_eq!(life.lifespan(), Some(before - generation), "{first:?}");
}

/// What was told of one find.
struct Told {
    operator: Operator,
    changes: Vec<LateChange>,
    packed_cells: usize,
    parent_has_changes: bool,
    story: String,
}

/// Checks the story of each listed find and of its ancestors, and returns them all.
fn checked_stories(search: &Search) -> Vec<Told> {
    let options = search.options();
    let mut finds = BTreeMap::new();
    for listed in search.top().chain(search.best_by_cells()) {
        for find in [listed].into_iter().chain(search.ancestry(listed)) {
            finds.insert(find.id(), find.clone());
        }
    }
    let family = Family::new(&finds, options);

    let mut told = Vec::new();
    for find in finds.values() {
        let making = family.making(find);
        let lifespan = find.measurement().lifespan();
        let story = story(find, &making, &family).join(" ");
        if let Some(lifespan) = lifespan {
            assert!(
                story.ends_with(&format!(" {}.", count(lifespan, "generation"))),
                "{story}"
            );
        }
        let own = cells_of(find.pattern());
        assert!(making.packed_cells.iter().all(|cell| own.contains(cell)));
        if let Some(last) = making.changes.last() {
            assert_eq!(last.after, lifespan, "{story}");
        }
        for pair in making.changes.windows(2) {
            assert_eq!(pair[0].after, pair[1].before);
        }
        // A late change adds only its own claims to its parent's. Any other step puts them all in doubt.
        let first_in_doubt = match find.operator() {
            Operator::Decoration => making.changes.len().saturating_sub(2),
            _ => 0,
        };
        for place in first_in_doubt..making.changes.len() {
            check_object(find, &making.changes[place], options);
            check_lifespan_without(find, &making.changes[place..], options);
        }
        let parent = family.parent(find);
        told.push(Told {
            operator: find.operator(),
            packed_cells: making.packed_cells.len(),
            parent_has_changes: parent
                .is_some_and(|parent| !family.making(parent).changes.is_empty()),
            changes: making.changes,
            story,
        });
    }
    told
}

fn made_by(told: &[Told], operator: Operator) -> Vec<&Told> {
    let made: Vec<_> = told.iter().filter(|one| one.operator == operator).collect();
    assert!(!made.is_empty(), "no find was made by {operator}");
    made
}

fn has_account(told: &Told, words: &str) -> bool {
    told.changes
        .iter()
        .any(|change| change.account.contains(words))
}

#[test]
fn a_packed_find_marks_the_cells_that_grow_into_what_stuck_out() {
    let told = checked_stories(&stored("version-3/widened"));
    for packed in made_by(&told, Operator::Packing) {
        assert!(packed.story.starts_with("Its parent stuck out of the box."));
        assert!(packed.packed_cells > 0);
        assert!(
            has_account(packed, "stuck out of the box"),
            "{:?}",
            packed.changes
        );
    }
}

#[test]
fn a_mutation_with_a_life_of_its_own_has_none_of_its_ancestors_changes() {
    let told = checked_stories(&stored("version-3/wide-box"));
    let is_new_life = |one: &&Told| one.parent_has_changes && !one.story.contains("its parent");
    let new_lives: Vec<_> = made_by(&told, Operator::Mutation)
        .into_iter()
        .filter(is_new_life)
        .collect();
    assert!(!new_lives.is_empty());
    assert!(new_lives.iter().all(|one| one.changes.is_empty()));
}

#[test]
fn a_mutation_that_fades_away_keeps_its_parents_changes() {
    let told = checked_stories(&stored("version-3/diehard"));
    let mutations = made_by(&told, Operator::Mutation);
    assert!(mutations.iter().any(|one| !one.changes.is_empty()));
}

#[test]
fn a_predecessor_keeps_its_parents_changes_in_its_own_generations() {
    let told = checked_stories(&stored("version-2/diehard"));
    let predecessors = made_by(&told, Operator::Predecessor);
    assert!(predecessors.iter().any(|one| !one.changes.is_empty()));
    for predecessor in predecessors {
        assert!(
            predecessor
                .story
                .contains("the cells that its parent has in generation")
        );
    }
}

#[test]
fn a_shrunk_form_tells_its_own_lifespan() {
    let told = checked_stories(&stored("version-2/shrinking"));
    assert!(
        made_by(&told, Operator::Prune)
            .iter()
            .all(|one| one.story.contains("shrinking"))
    );
}

#[test]
fn an_object_that_is_given_as_fewer_cells_is_called_a_precursor() {
    let mut options = options(Objective::Lifespan, 32);
    options.max_cells = Some(16);
    let told = checked_stories(&searched(options, 20_000));
    assert!(
        told.iter()
            .any(|one| has_account(one, ", which grow into an object of"))
    );
}

#[test]
fn late_changes_are_told_under_a_symmetry_and_on_grids() {
    let mut symmetric = options(Objective::Lifespan, 48);
    symmetric.symmetry = "C2_4".parse::<Symmetry>().unwrap();
    let mut walled = options(Objective::Lifespan, 32);
    walled.universe = Universe::Walls(100, 80);
    let mut wrapped = options(Objective::Lifespan, 32);
    wrapped.universe = Universe::Torus(64, 64);
    for options in [symmetric, walled, wrapped] {
        let told = checked_stories(&searched(options, 4000));
        for decorated in made_by(&told, Operator::Decoration) {
            assert!(!decorated.changes.is_empty(), "{}", decorated.story);
        }
    }
}

#[test]
fn finds_from_outside_are_not_said_to_be_made_by_this_search() {
    let mut options = options(Objective::Lifespan, 16);
    options.from = vec!["b2o$2o$bo!".parse().unwrap()];
    let mut search = Search::new(options).unwrap();
    let acorn = "bo$3bo$2o2b3o!".parse().unwrap();
    search.admit_scored(acorn, Some(5206.0)).unwrap();
    search
        .recover("o3b3o$3o2bo$bo!".parse().unwrap(), || false)
        .unwrap();

    let told = checked_stories(&search);
    let story_of = |operator| &made_by(&told, operator)[0].story;
    assert!(story_of(Operator::Given).starts_with("It was given to the search"));
    assert!(story_of(Operator::Migrant).starts_with("Another island"));
    assert!(story_of(Operator::Recovered).starts_with("This run took it back"));
    assert!(
        told.iter()
            .all(|one| one.changes.is_empty() && !one.story.contains("soup"))
    );
}
