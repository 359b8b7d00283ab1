//! Each of evolve's short cuts against the plain way.

mod small_box;

use super::cache::Cache;
use super::choices::{Children, Choices};
use super::context::Context;
use super::habits::{Habits, Object};
use super::niches::{Descent, Parent};
use super::prepared::{Prepared, Start};
use super::promise::{FINISHING, Valuer};
use super::report::measure_child;
use super::room::{Room, strips};
use super::still_life::{Grower, MAX_RADIUS};
use super::trial::{Family, Trials};
use crate::life::{Engine, Measurement, unobserved};
use crate::pattern::{Cell, Pattern, Rect, Rule, Universe};
use crate::search::archive::Archive;
use crate::search::rng::Rng;
use crate::testing::*;
use crate::{Objective, Operator, SearchOptions, Symmetry};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

const ROOT: Descent = Descent { operator: Operator::Core, parent: None, origin: None, diverges_at: None };

fn measure(engine: &mut Engine, pattern: &Pattern) -> Measurement {
    unobserved(|observer| engine.measure(pattern.cells(), observer))
}

fn is_within_rounded_reach((x, y): Cell, cells: &[Cell]) -> bool {
    cells.iter().any(|other| (x - other.0).pow(2) + (y - other.1).pow(2) <= 5)
}

fn with_context(options: SearchOptions, test: impl FnOnce(&Context, &mut Engine)) {
    let (problem, archive, cache) =
        (&crate::search::strategies::problem(options).unwrap(), &Archive::default(), &Cache::default());
    let habits = &Habits::of(problem);
    let valuer = Valuer::new(problem, habits);
    let (bars, histories) = (vec![f64::MIN; valuer.niches()], &Default::default());
    test(&Context { problem, archive, habits, valuer, cache, histories, bars }, &mut Engine::new(problem.setting));
}

/// The latest few parents that the children of a start offer.
fn offers(
    start: &Arc<Start>,
    objects: &[Object],
    descent: Descent,
    context: &Context,
    engine: &mut Engine,
) -> Vec<Parent> {
    let mut trials = Trials::new(context, Family { start, parent: None, find: None });
    objects.iter().for_each(|object| trials.run(engine, &mut |_| Continue(()), object, descent).unwrap());
    let mut parents: Vec<Parent> =
        trials.report.offers.into_iter().filter(|offer| offer.0 != FINISHING).map(|offer| offer.1).collect();
    parents.sort_by_key(|parent| std::cmp::Reverse(parent.generation));
    parents.into_iter().take(3).collect()
}

/// Visits late parents of two generations, each with some of its additions.
fn for_each_family(options: SearchOptions, mut visit: impl FnMut(&Prepared, &[Object], &Context, &mut Engine)) {
    with_context(options, |context, engine| {
        let (area, rng) = (context.problem.frame.area, &mut Rng::new([5]));
        let empty = Arc::new(Start::empty(engine, area.corner(), context));
        let root =
            |_| Object::still(super::fresh::core(empty.frame, area.corner(), context.problem, rng).cells().to_vec());
        let roots: Vec<Object> = (0..1500).map(root).collect();
        let mut parents: Vec<(Parent, Option<Arc<Prepared>>)> =
            offers(&empty, &roots, ROOT, context, engine).into_iter().map(|parent| (parent, None)).collect();
        let mut short_cuts = 0;
        while let Some((parent, source)) = parents.pop() {
            // The second generation finishes, which in a small box has additions of another kind.
            let niche = if source.is_some() && context.valuer.tuning.is_screened { FINISHING } else { 1 };
            let mut prepare = |source| {
                Arc::new(Prepared::new(engine, &mut |_| Continue(()), &parent, niche, source, context).unwrap())
            };
            let (prepared, plain) = (prepare(source.as_deref()), prepare(None));
            assert_eq!((&prepared.site.front, prepared.site.room.area()), (&plain.site.front, plain.site.room.area()));
            let take = |numbers| match prepared.choices.take(numbers, &mut 0, &prepared.site, context) {
                Children::Objects(objects) => objects,
                Children::Screened(placements, _) => {
                    placements.into_iter().map(|placement| placement.shape.at(placement.corner)).collect()
                }
            };
            let additions = [take(0..25), take(1500..1510)].concat();
            visit(&prepared, &additions, context, engine);
            if let Some(source) = source {
                short_cuts += usize::from(source.addition_in(&parent, context).is_some());
            } else {
                let descent = Descent { diverges_at: Some(parent.generation), ..ROOT };
                parents.extend(
                    offers(&prepared.start, &additions, descent, context, engine)
                        .into_iter()
                        .map(|child| (child, Some(prepared.clone()))),
                );
            }
        }
        assert!(short_cuts > 0, "no parent was prepared from a snapshot");
    });
}

fn problems() -> impl Iterator<Item = SearchOptions> {
    let laws = [
        ("B3/S23", "plane", "C1", 44),
        ("B3/S23", "plane", "C1", 20),
        ("B36/S23", "plane", "C1", 44),
        ("B36/S23", "plane", "C1", 20),
        ("B3/S23", "walls:90x61", "C1", 44),
        ("B3/S23", "torus:50x44", "C1", 44),
        ("B3/S23", "plane", "C2_4", 44),
    ];
    laws.into_iter().map(|(rule, universe, symmetry, side)| SearchOptions {
        rule: rule.parse().unwrap(),
        universe: universe.parse().unwrap(),
        symmetry: symmetry.parse().unwrap(),
        box_size: (side, side),
        objective: Objective::Lifespan,
        max_generations: 20_000,
        ..SearchOptions::default()
    })
}

#[test]
fn a_child_is_its_parent_and_its_object_until_the_parents_generation() {
    for options in problems() {
        let SearchOptions { rule, universe, .. } = options;
        for_each_family(options, |prepared, additions, _, _| {
            let at_generation = |pattern: &Pattern| {
                let mut simulation = crate::Simulation::new(pattern, rule, universe).unwrap();
                simulation.advance(prepared.start.generation).unwrap();
                simulation.pattern()
            };
            let parent = at_generation(&prepared.start.pattern);
            for object in additions {
                assert_eq!(
                    at_generation(&prepared.start.with(object)),
                    Pattern::of(parent.iter().chain(object.cells.clone()))
                );
            }
        });
    }
}

#[test]
fn a_child_resumed_from_a_snapshot_has_the_figures_of_a_full_run() {
    for options in problems() {
        let (mut resumed, mut children) = (0, 0);
        for_each_family(options, |prepared, additions, context, engine| {
            let mut other = Engine::new(context.problem.setting);
            for object in additions {
                let (start, exact) = (&prepared.start, measure(&mut other, &prepared.start.with(object)));
                assert_eq!(measure_child(engine, &mut |_| Continue(()), start, object), Some(exact));
                start.enter(engine, object, &mut start.room.clone());
                if let Ok(estimate) = engine.estimate(&mut |_| Continue(())) {
                    let (likely, ceiling) = (estimate.likely, estimate.ceiling.unwrap_or(estimate.likely));
                    for figure in [Measurement::lifespan, Measurement::total_cells, Measurement::peak_cells] {
                        assert!(
                            (figure(&likely)..=figure(&ceiling)).contains(&figure(&exact))
                                || exact.lifespan().is_none()
                        );
                    }
                    resumed += u32::from(start.generation >= 200);
                }
                children += 1;
            }
        });
        assert!(resumed > children / 2, "only {resumed} of {children} children went on from a late snapshot");
    }
}

#[test]
fn a_diehard_dies_when_the_naive_simulator_says() {
    let mut deaths = 0;
    for universe in [Universe::Plane, Universe::Walls(30, 31), Universe::Torus(40, 33)] {
        let options =
            SearchOptions { objective: Objective::Diehard, box_size: (24, 24), universe, ..SearchOptions::default() };
        with_context(options, |context, engine| {
            let (area, rng) = (context.problem.frame.area, &mut Rng::new([6]));
            let start = Arc::new(Start::empty(engine, area.corner(), context));
            for _ in 0..300 {
                let corner = rng.cell(Rect::new(area.corner(), 19, 19));
                let soup = fitted(rng.soup(Rect::new(corner, 5, 5), 0.4), universe);
                let mut trials = Trials::new(context, Family { start: &start, parent: None, find: None });
                trials.run(engine, &mut |_| Continue(()), &Object::still(soup.clone()), ROOT).unwrap();
                let history: Vec<usize> =
                    naive::history(soup, Rule::LIFE, universe).map(|cells| cells.len()).take(60).collect();
                let found = trials
                    .report
                    .contenders
                    .first()
                    .and_then(|dead| dead.likely.lifespan().zip(dead.likely.total_cells()));
                let expected = history
                    .iter()
                    .position(|&cells| cells == 0)
                    .map(|last| (last as u64, history.iter().sum::<usize>() as u64));
                assert_eq!(found.filter(|found| found.0 < 60), expected);
                deaths += usize::from(expected.is_some());
            }
        });
    }
    assert!(deaths > 100);
}

#[test]
fn additions_differ_keep_the_symmetry_and_do_not_depend_on_how_they_are_taken() {
    let options = SearchOptions { symmetry: Symmetry::D2Cell, box_size: (33, 33), ..SearchOptions::default() };
    for_each_family(options, |prepared, _, context, _| {
        let (site, objects, grower) = (&prepared.site, &context.habits.objects, &mut Grower::new(Rule::LIFE));
        let fresh = || super::additions::Additions::new(site, objects, Rng::new([1]));
        let (all, mut in_parts) = (fresh().take(0..1200, site, objects, grower), fresh());
        let cells = |objects: &[Object]| {
            objects.iter().map(|object| Pattern::of(object.cells.clone()).cells().to_vec()).collect::<Vec<_>>()
        };
        assert_eq!(cells(&all).into_iter().collect::<BTreeSet<_>>().len(), all.len());
        assert!(all.iter().all(|object| Symmetry::D2Cell.holds_for(&prepared.start.with(object))));
        let parts = [0..700, 0..10, 900..1200].map(|numbers| in_parts.take(numbers, site, objects, grower));
        assert_eq!(cells(&parts[2]), cells(all.get(900..).unwrap_or_default()));
        assert_eq!(cells(&parts[1]), cells(&all[..all.len().min(10)]));
    });
}

#[test]
fn common_objects_come_from_the_rule() {
    let shapes = |rule: &str| {
        let problem = crate::search::strategies::problem(SearchOptions {
            rule: rule.parse().unwrap(),
            ..SearchOptions::default()
        })
        .unwrap();
        Habits::of(&problem).objects.into_iter().map(|object| Pattern::of(object.cells).to_string()).collect::<Vec<_>>()
    };
    let (life, two_by_two) = (shapes("Life"), shapes("B36/S125"));
    assert!(["2o$2o!", "3o!", "o$o$o!", "b2o$o2bo$b2o!"].iter().all(|shape| life.contains(&shape.to_string())));
    assert!(two_by_two.contains(&"2o!".into()) && !two_by_two.contains(&"2o$2o!".into()));
}

#[test]
fn the_cache_gives_the_figures_of_a_full_run_in_every_orientation() {
    let (cache, rng, mut engine) =
        (Cache::default(), &mut Rng::new([1]), Engine::new(setting(Rule::LIFE, Universe::Plane)));
    for way in 0..3000 {
        let pattern = Pattern::of(rng.soup(Rect::new((way as i64 % 60, 9), 5, 5), 0.42));
        let expected = measure(&mut engine, &pattern);
        for cells in [pattern.clone(), pattern.turned(way % 8)] {
            let mut cached = unobserved(|observer| cache.measure(&mut engine, observer, cells.cells()));
            if let Some((life, exact)) =
                cached.life.as_mut().zip(expected.life).filter(|(life, _)| life.lifespan < 1024)
            {
                life.fingerprint = exact.fingerprint;
            }
            assert_eq!(cached, expected, "{pattern:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_room_is_the_cells_out_of_reach(width in 1..150i64, height in 1..12i64, alive in prop::collection::vec((-80..90i64, -9..16i64), 0..40), is_rounded: bool) {
        let bounds = Rect::new((-70, -2), width, height);
        let mut room = Room::full(bounds, setting(Rule::LIFE, Universe::Plane).level);
        room.round_corners(if is_rounded { Rule::LIFE } else { "B23/S23".parse().unwrap() });
        room.cut(strips(alive.clone()));
        let is_near = |cell: Cell, cells: &[Cell]| cells.iter().any(|&other| Rect::at(cell).distance(Rect::at(other)) <= 2);
        let expected: Vec<Cell> = bounds.cells().filter(|&cell| if is_rounded { !is_within_rounded_reach(cell, &alive) } else { !is_near(cell, &alive) }).collect();
        prop_assert_eq!(&bounds.grown(70).cells().filter(|&cell| room.contains(cell)).collect::<Vec<_>>(), &expected);
        prop_assert_eq!(room.area() as usize, expected.len());
        let around = room.surroundings().flat_map(|strip| (0..64).filter(move |bit| strip.bits >> bit & 1 == 1).map(move |bit| (strip.start.0 + bit, strip.start.1)));
        prop_assert!(around.eq(bounds.grown(3).cells().filter(|&cell| is_near(cell, &expected))));
    }

    #[test]
    fn what_is_grown_is_a_still_life_in_the_room(rule in any_rule(), alive in prop::collection::vec((3..12i64, -9..9i64), 0..4), radius in 1..=MAX_RADIUS, seed: u64) {
        let mut room = Room::full(Rect::centred(13, 11), setting(rule, Universe::Plane).level);
        room.cut(strips(alive));
        let (mut grower, rng, mut grown) = (Grower::new(rule), &mut Rng::new([seed]), 0);
        for attempt in 0..40 {
            let Some(cells) = grower.grow(&room, (0, 0), radius, 1 + attempt % 3, 14, rng) else { continue };
            prop_assert!(cells.contains(&(0, 0)) && cells.iter().all(|&cell| room.contains(cell) && Rect::at((0, 0)).grown(radius).contains(cell)));
            let sorted = fitted(cells.clone(), Universe::Plane);
            prop_assert_eq!((naive::step(&sorted, rule, Universe::Plane), cells.len()), (sorted.clone(), sorted.len()));
            grown += 1;
        }
        prop_assert!(grown > 10 || rule != Rule::LIFE);
    }
}
