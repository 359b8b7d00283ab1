//! The library of shapes, their placements, the screens and the fillings, each against the plain way.

use super::super::additions::Site;
use super::super::fillings::Fillings;
use super::super::history::History;
use super::super::placements::Placement;
use super::super::promise::Promise;
use super::super::recent::Recent;
use super::super::report::Report;
use super::super::screen::RootScreen;
use super::super::tuning::Tuning;
use super::*;
use crate::search::symmetry::Frame;

fn small_box(rule: &str) -> SearchOptions {
    SearchOptions { rule: rule.parse().unwrap(), box_size: (20, 19), ..SearchOptions::default() }
}

#[test]
fn the_shapes_of_any_rule_differ_and_are_still_or_have_period_two() {
    for rule in ["Life", "HighLife", "B36/S125"] {
        with_context(small_box(rule), |context, _| {
            let lots = (0..4).flat_map(|lot| context.habits.shapes.lot(lot).unwrap());
            let (rule, mut seen) = (context.problem.options.rule, BTreeSet::new());
            for object in lots.map(|shape| shape.at((3, -5))) {
                let even = fitted(object.cells.clone(), Universe::Plane);
                let odd = naive::step(&even, rule, Universe::Plane);
                assert_eq!(naive::step(&odd, rule, Universe::Plane), even);
                assert_eq!(object.odd_population as usize, odd.len());
                let envelope = fitted(object.envelope().collect(), Universe::Plane);
                assert_eq!(envelope, fitted([even.clone(), odd].concat(), Universe::Plane));
                assert!(seen.insert(even));
            }
            assert!(seen.len() > 5 * context.habits.objects.len(), "{rule}: {}", seen.len());
        });
    }
}

#[test]
fn placements_are_all_that_fit_and_touch_the_front_however_they_are_taken() {
    let mut checked = 0;
    for_each_family(small_box("Life"), |prepared, _, context, _| {
        let (Choices::Screened(placements, _), site) = (&prepared.choices, &prepared.site) else { return };
        checked += 1;
        let shapes = (0..2).flat_map(|lot| context.habits.shapes.lot(lot).unwrap());
        let all = shapes.flat_map(|&shape| site.frame.area.cells().map(move |corner| Placement { shape, corner }));
        let expected: Vec<Placement> = all
            .filter(|placement| {
                let object = placement.shape.at(placement.corner);
                object.envelope().all(|cell| site.room.contains(cell))
                    && object.envelope().any(|cell| site.front.contains(&cell))
            })
            .collect();
        let (count, mut placements) = (expected.len(), placements.lock().unwrap());
        for numbers in [0..count / 3, count / 3..count, 0..count / 5, count / 2..count] {
            assert_eq!(placements.take(numbers.clone(), &context.habits.shapes), expected[numbers]);
        }
    });
    assert!(checked > 0);
}

#[test]
fn the_screen_nearly_always_sees_what_a_child_takes_from_the_room() {
    let (mut agreed, mut passed, mut all) = (0, 0, 0);
    for_each_family(small_box("Life"), |prepared, _, context, engine| {
        let (Choices::Screened(placements, screen), start) = (&prepared.choices, &prepared.start) else { return };
        let (most_lost, mut room) = (start.room.area() / 2, start.room.clone());
        let corner = start.frame.area.grown(6).corner();
        engine.restore(&start.snapshot);
        engine.step_to(start.generation + 64);
        let parents_own = engine.window(corner);
        for placement in placements.lock().unwrap().take(0..400, &context.habits.shapes) {
            start.enter(engine, &placement.shape.at(placement.corner), &mut room);
            engine.step_to(start.generation + 64);
            room.cut(engine.first_alive().iter().copied());
            let is_useful = start.room.area() - room.area() <= most_lost && engine.window(corner) != parents_own;
            let mut report = Report::default();
            let passes = screen.pass(placement, most_lost, context, &mut report).is_some();
            assert!(screen.pass(placement, most_lost, context, &mut report).is_none(), "it passed twice");
            (agreed, passed, all) = (agreed + u32::from(passes == is_useful), passed + u32::from(passes), all + 1);
        }
    });
    assert!(agreed > all * 9 / 10 && (all / 10..all * 9 / 10).contains(&passed), "{agreed} and {passed} of {all}");
}

#[test]
fn a_root_that_passes_lies_in_the_corner_and_has_left_the_room_that_was_seen() {
    with_context(small_box("Life"), |context, _| {
        let (area, rng) = (context.problem.frame.area, &mut Rng::new([3]));
        let (screen, mut checked) = (RootScreen::new(area, rng), 0);
        for _ in 0..2000 {
            let mut report = Report::default();
            let Some(cells) = screen.pass(context, &mut report, rng) else { continue };
            let bounds = Rect::around(&cells).unwrap();
            assert_eq!(bounds.corner(), area.corner());
            let history = naive::history(fitted(cells, Universe::Plane), Rule::LIFE, Universe::Plane);
            let ever_alive = fitted(history.take(65).flatten().collect(), Universe::Plane);
            // Further out, it may have met the window's rim.
            if bounds.grown(9).encloses(Rect::around(&ever_alive).unwrap()) {
                let room = area.cells().filter(|&cell| !is_within_rounded_reach(cell, &ever_alive)).count();
                assert_eq!(report.histories.iter().map(|(_, room)| room as usize).collect::<Vec<_>>(), [room]);
                checked += 1;
            }
        }
        assert!(checked > 10, "{checked}");
    });
}

#[test]
fn a_finishing_child_that_repeats_another_is_dropped() {
    with_context(small_box("Life"), |context, engine| {
        let corner = context.problem.frame.area.corner();
        let start = Arc::new(Start::empty(engine, corner, context));
        let promise = Promise { score: 0.0, scale: 1.0 };
        let mut trials =
            Trials::new(context, Family { start: &start, parent: Some((1, FINISHING, promise)), find: None });
        let mut work = |rle: &str, way| {
            let (pattern, before) =
                (rle.parse::<Pattern>().unwrap().turned(way).placed(corner), trials.report.record.work);
            trials.run(engine, &mut |_| Continue(()), &Object::still(pattern.cells().to_vec()), ROOT).unwrap();
            trials.report.record.work - before
        };
        let (r_pentomino, acorn) = ("b2o$2o$bo!", "bo$3bo$2o2b3o!");
        let works = [work(r_pentomino, 0), work(acorn, 0), work(r_pentomino, 3), work(acorn, 5)];
        assert!(works[0] > 1103.0 && works[1] > 5206.0 && works[2].max(works[3]) < 400.0, "{works:?}");
    });
}

#[test]
fn unrelated_histories_have_other_keys() {
    let rng = &mut Rng::new([8]);
    let key = |_| {
        let walk = std::iter::successors(Some(5000), |cells| Some(cells + rng.below(9) as u32 - 4));
        let lead_in = Tuning::of(&crate::search::strategies::problem(small_box("Life")).unwrap()).lead_in;
        History { populations: &walk.take(300).collect::<Vec<_>>(), since: 0, lead_in }.key()
    };
    // A landmark near the start has a short lead-in.
    assert!((0..3000).map(key).collect::<BTreeSet<_>>().len() > 2990);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn fillings_are_all_the_still_lifes_in_the_room_that_touch_the_front(
        rule in prop_oneof![Just(Rule::LIFE), any_rule()],
        (width, height) in prop::sample::select(vec![(4, 3), (3, 4), (6, 2), (4, 4)]),
        alive in (-3..0i64, -3..5i64),
        front in prop::collection::btree_set((0..4i64, 0..3i64), 1..4),
    ) {
        let (area, setting) = (Rect::new((0, 0), width, height), setting(rule, Universe::Plane));
        let mut room = Room::full(area, setting.level);
        room.cut(strips([alive, (width + 1, height + 1)].into_iter().chain((width == height).then_some((-2, -1)))));
        let cells: Vec<Cell> = area.cells().filter(|&cell| room.contains(cell)).collect();
        let subset = |bits: u32| fitted((0..cells.len()).filter(|place| bits >> place & 1 == 1).map(|place| cells[place]).collect(), Universe::Plane);
        let is_wanted = |cells: &Vec<Cell>| cells.iter().any(|cell| front.contains(cell)) && naive::step(cells, rule, Universe::Plane) == *cells;
        let mut expected: Vec<Vec<Cell>> = (0..1 << cells.len()).map(subset).filter(is_wanted).collect();
        let frame = Frame { area, symmetry: Symmetry::C1 };
        let site = Site { frame, room, front: front.into_iter().collect(), spare_cells: 99, radius: 0, grown_share: 0.0 };
        let fillings = Fillings::new(&site, setting);
        let all = std::iter::successors(fillings.after(0), |&last| fillings.after(last));
        let mut found: Vec<Vec<Cell>> = all.map(|filling| fitted(fillings.cells(filling), Universe::Plane)).collect();
        found.sort();
        expected.sort();
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn recent_keys_keep_their_highest_value_until_they_are_the_oldest() {
    let mut recent = Recent::<3>::default();
    [(1, 5), (2, 5), (2, 7), (3, 1), (2, 6), (4, 0)].into_iter().for_each(|(key, value)| recent.insert(key, value));
    let stored: Recent<3> = serde_json::from_str(&serde_json::to_string(&recent).unwrap()).unwrap();
    assert_eq!(stored.iter().collect::<Vec<_>>(), [(2, 7), (3, 1), (4, 0)]);
    assert_eq!((stored.get(1), stored.get(2)), (None, Some(7)));
}
