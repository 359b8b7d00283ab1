//! The lists that claim to be complete, against plain enumeration.

use super::super::changes::Site;
use super::super::changes::fillings::Fillings;
use super::*;
use crate::search::symmetry::Frame;

#[test]
fn placements_are_all_that_fit_and_touch_the_front() {
    let mut checked = 0;
    for_each_family(small_box("Life"), |Family { niche, prepared, .. }, context, _| {
        if niche == NicheId::Finishing {
            return;
        }
        let site = &prepared.past.site;
        let shapes = (0..2).flat_map(|lot| context.setup.sample.library.lot(lot).unwrap());
        let all = shapes.flat_map(|&shape| site.frame.area.cells().map(move |corner| shape.at(corner)));
        let is_wanted =
            |object: &Object| site.fits(object, (0, 0)) && object.envelope().any(|cell| site.front.contains(&cell));
        let expected: Vec<Vec<Cell>> = all.filter(is_wanted).map(|object| object.cells).collect();
        let listed = objects_of(&first_changes(prepared, 0..expected.len(), context));
        assert!(listed.into_iter().map(|object| object.cells).eq(expected.iter().cloned()));
        checked += expected.len();
    });
    assert!(checked > 1000);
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
        let site = Site { frame, room, front: front.into_iter().collect(), spare_cells: 99 };
        let fillings = Fillings::new(&site, 100, setting);
        let all = std::iter::successors(fillings.after(0), |&last| fillings.after(last));
        let mut found: Vec<Vec<Cell>> = all.map(|filling| fitted(fillings.cells(filling), Universe::Plane)).collect();
        found.sort();
        expected.sort();
        prop_assert_eq!(found, expected);
    }
}
