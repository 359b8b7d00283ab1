//! The lists that claim to be complete, against plain enumeration.

use super::super::changes::fillings::Fillings;
use super::super::changes::{ChangeKind, Site, endless, placements};
use super::super::objects::RuleSample;
use super::super::setup::Setup;
use super::super::tuning::Tuning;
use super::*;
use crate::search::symmetry::Frame;

#[test]
fn placements_are_all_that_fit_the_focus_and_touch_the_front() {
    [small_box("Life"), options("Life", "plane", "C1", 44)].into_iter().for_each(check_placements);
}

fn check_placements(options: SearchOptions) {
    let mut checked = 0;
    for_each_family(options, |Family { niche, prepared, .. }, context, _| {
        if niche == NicheId::Finishing {
            return;
        }
        let site = &prepared.past.site;
        let shapes = (0..2).flat_map(|lot| context.setup.sample.library.lot(lot).unwrap());
        let all = shapes.flat_map(|&shape| site.focus.cells().map(move |corner| shape.at(corner)));
        let is_wanted = |object: &Object| {
            site.fits(object, (0, 0))
                && object.envelope().all(|cell| site.focus.contains(cell))
                && object.envelope().any(|cell| site.front.contains(&cell))
        };
        let expected: Vec<Vec<Cell>> = all.filter(is_wanted).map(|object| object.cells).collect();
        let listed = objects_of(&first_changes(prepared, 0..expected.len(), context));
        assert!(listed.into_iter().map(|object| object.cells).eq(expected.iter().cloned()));
        checked += expected.len();
    });
    assert!(checked > 1000);
}

#[test]
fn after_the_library_come_other_still_lifes_without_end() {
    with_context(small_box("Life"), |context, _| {
        let (problem, area) = (context.setup.problem, Rect::new((0, 0), 10, 10));
        let tuning = &Tuning { library_lots: 2, breeding_filling_cells: 64, ..context.setup.tuning.clone() };
        let setup = Setup { problem, tuning, sample: &RuleSample::of(problem, tuning) };
        let site =
            Site::new(Frame { area, ..problem.frame }, Room::full(area, problem.setting.level), vec![(0, 4)], 99, 24);
        let list = |kind: ChangeKind| kind(&site, tuning.breeding(), Rng::new([1]), setup);
        let library = list(placements::list).take(0..usize::MAX, &mut Cursor::default(), &site, setup).len();
        let mut cursor = Cursor::default();
        let parts = [0..library + 500, library + 500..library + 3000]
            .map(|numbers| list(endless::list).take(numbers, &mut cursor, &site, setup));
        let different: BTreeSet<_> =
            objects_of(&parts.concat()).into_iter().map(|object| fitted(object.cells, Universe::Plane)).collect();
        assert!(library > 100 && different.len() == library + 3000, "{} after {library}", different.len());
    });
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
        let site = Site::new(frame, room, front.into_iter().collect(), 99, 24);
        let fillings = Fillings::new(&site, 100, setting);
        let all = std::iter::successors(fillings.after(0), |&last| fillings.after(last));
        let mut found: Vec<Vec<Cell>> = all.map(|filling| fitted(fillings.cells(filling), Universe::Plane)).collect();
        found.sort();
        expected.sort();
        prop_assert_eq!(found, expected);
    }
}
