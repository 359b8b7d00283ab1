//! The library of shapes, their placements and the screens, each against the plain way.

use super::super::additions::{Additions, ROUND, Site};
use super::super::placements::Placement;
use super::super::recent::Recent;
use super::super::report::Report;
use super::super::screen::RootScreen;
use super::*;

fn small_box(rule: &str) -> SearchOptions {
    SearchOptions { rule: rule.parse().unwrap(), box_size: (20, 19), ..SearchOptions::default() }
}

fn is_near(cell: Cell, cells: &[Cell]) -> bool {
    cells.iter().any(|&other| Rect::at(other).grown(2).contains(cell))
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
    for_each_family(small_box("Life"), |prepared, _, context, _| {
        let (Choices::Screened(placements, _), site) = (&prepared.choices, &prepared.site) else { panic!("no screen") };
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
}

#[test]
fn the_screen_nearly_always_sees_what_a_child_takes_from_the_room() {
    let (mut agreed, mut passed, mut all) = (0, 0, 0);
    for_each_family(small_box("Life"), |prepared, _, context, engine| {
        let (Choices::Screened(placements, screen), start) = (&prepared.choices, &prepared.start) else { return };
        let (most_lost, mut room) = (start.room.area() / 2, start.room.clone());
        for placement in placements.lock().unwrap().take(0..400, &context.habits.shapes) {
            start.enter(engine, &placement.shape.at(placement.corner), &mut room);
            engine.step_to(start.generation + 64);
            room.cut(engine.first_alive().iter().copied());
            let (mut report, spares_room) = (Report::default(), start.room.area() - room.area() <= most_lost);
            let passes = screen.pass(placement, most_lost, context, &mut report).is_some();
            assert!(screen.pass(placement, most_lost, context, &mut report).is_none(), "it passed twice");
            (agreed, passed, all) = (agreed + u32::from(passes == spares_room), passed + u32::from(passes), all + 1);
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
                let room = area.cells().filter(|&cell| !is_near(cell, &ever_alive)).count();
                assert_eq!(report.histories.iter().map(|(_, room)| room as usize).collect::<Vec<_>>(), [room]);
                checked += 1;
            }
        }
        assert!(checked > 10, "{checked}");
    });
}

#[test]
fn a_further_round_of_additions_is_the_same_without_those_before_it() {
    with_context(small_box("Life"), |context, _| {
        let (frame, objects, grower) = (context.problem.frame, &context.habits.objects, &mut Grower::new(Rule::LIFE));
        let room = Room::full(frame.area, context.problem.setting.level);
        let front = frame.area.cells().collect();
        let site = Site { frame, room, front, spare_cells: 99, radius: 6, grown_share: 0.0, further_rounds: Some(1) };
        let mut cells = |numbers| -> Vec<Vec<Cell>> {
            let taken = Additions::new(&site, objects, Rng::new([1])).take(numbers, &site, objects, grower);
            taken.into_iter().map(|object| object.cells).collect()
        };
        let across_the_start = cells(ROUND - 5..ROUND + 20);
        assert_eq!(across_the_start.len(), 25);
        assert_eq!(cells(ROUND..ROUND + 20), across_the_start[5..]);
        assert_eq!(cells(ROUND + 7..ROUND + 20), across_the_start[12..]);
        assert_ne!(cells(2 * ROUND..2 * ROUND + 20), across_the_start[5..]);
    });
}

#[test]
fn recent_keys_keep_their_highest_value_until_they_are_the_oldest() {
    let mut recent = Recent::<3>::default();
    [(1, 5), (2, 5), (2, 7), (3, 1), (2, 6), (4, 0)].into_iter().for_each(|(key, value)| recent.insert(key, value));
    let stored: Recent<3> = serde_json::from_str(&serde_json::to_string(&recent).unwrap()).unwrap();
    assert_eq!(stored.iter().collect::<Vec<_>>(), [(2, 7), (3, 1), (4, 0)]);
    assert_eq!((stored.get(1), stored.get(2)), (None, Some(7)));
}
