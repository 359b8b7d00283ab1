//! The room and the objects, each against the plain way.

use super::super::objects::{Grower, MAX_RADIUS};
use super::*;

#[test]
fn common_objects_come_from_the_rule() {
    let shapes = |rule: &str| {
        let problem = problem(small_box(rule)).unwrap();
        let objects = Recipe::new(&problem, tuning_for(&problem)).sample.objects;
        objects.into_iter().map(|object| Pattern::of(object.cells).to_string()).collect::<Vec<_>>()
    };
    let (life, two_by_two) = (shapes("Life"), shapes("B36/S125"));
    assert!(["2o$2o!", "3o!", "o$o$o!", "b2o$o2bo$b2o!"].iter().all(|shape| life.contains(&shape.to_string())));
    assert!(two_by_two.contains(&"2o!".into()) && !two_by_two.contains(&"2o$2o!".into()));
}

#[test]
fn the_shapes_of_any_rule_differ_and_are_still_or_have_period_two() {
    for rule in ["Life", "HighLife", "B36/S125"] {
        with_context(small_box(rule), |context, _| {
            let lots = (0..4).flat_map(|lot| context.setup.sample.library.lot(lot).unwrap());
            let (rule, mut seen) = (context.setup.problem.options.rule, BTreeSet::new());
            for object in lots.map(|shape| shape.at((3, -5))) {
                let even = fitted(object.cells.clone(), Universe::Plane);
                let odd = naive::step(&even, rule, Universe::Plane);
                assert_eq!(naive::step(&odd, rule, Universe::Plane), even);
                assert_eq!(object.odd_population as usize, odd.len());
                let envelope = fitted(object.envelope().collect(), Universe::Plane);
                assert_eq!(envelope, fitted([even.clone(), odd].concat(), Universe::Plane));
                assert!(seen.insert(even));
            }
            assert!(seen.len() > 5 * context.setup.sample.objects.len(), "{rule}: {}", seen.len());
        });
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
