//! What a GPU is given, against the processor's own work, and what is made of its answers.

use super::super::goals::{CHILD_OVERHEAD, Moment};
use super::super::jobs::appraisal::Appraisal;
use super::super::jobs::sifting::sift;
use super::super::screen::{Followed, scene_of};
use super::*;
use crate::search::device::{Fate, Glimpse, OneCore, Return, Tile, Tiles, Trace};

fn cells_of(tiles: &Tiles) -> BTreeSet<Cell> {
    tiles.all().iter().flat_map(Tile::cells).collect()
}

#[test]
fn a_scene_has_its_parents_cells_and_room_and_what_is_about_to_change() {
    for_each_family(life_in_box(20), |family, context, engine| {
        let past = &family.prepared.past;
        let scene = scene_of(engine, past, context.setup);
        let in_the_world = |cells: &mut dyn Iterator<Item = Cell>| {
            let mut tiles = Tiles::around(scene.cells.centre());
            tiles.add_cells(cells);
            cells_of(&tiles)
        };
        let after = |age| simulated(&past.pattern, past.generation + age, context);
        let now = in_the_world(&mut after(0).iter());
        assert_eq!(cells_of(&scene.cells), now);
        let later = in_the_world(&mut after(4).iter());
        assert_eq!(cells_of(&scene.changes), &now ^ &later);

        let near = past.site.frame.area.grown(4).cells();
        let room = in_the_world(&mut near.filter(|&cell| past.site.room.contains(cell)));
        assert_eq!(cells_of(&scene.room), room);
        assert_eq!(room.len() as u32, past.site.room.area());
    });
}

#[test]
fn previews_that_are_handed_over_cost_what_they_do_on_the_processor() {
    for options in [life_in_box(20), options("Life", "plane", "C2_4", 44)] {
        let mut compared = 0;
        for_each_family(options, |Family { prepared, .. }, context, _| {
            let Some(window) = &prepared.window else {
                return;
            };
            let setup = context.setup;
            let cursor = &mut Cursor::default();
            let changes = (prepared.list).take(order(300), cursor, &prepared.past.site, setup);
            let previews = window.previews(&changes, 0..changes.len());
            let losses = OneCore::losses(&previews, Rule::LIFE);

            // Only those pass that the processor has passed, and each has an activity of its own.
            let known = &Histories::default();
            let setting = setup.problem.setting;
            let expected = window.choose(
                &changes,
                0..changes.len(),
                8,
                Likeness::Activity,
                known,
                setting,
            );
            let mut glimpses = vec![Glimpse(u64::MAX); changes.len()];
            for choice in &expected.choices {
                let lost = u64::from(losses[choice.number]);
                glimpses[choice.number] = Glimpse((choice.number as u64) << 18 | lost);
            }
            // A variant comes later, and so must give way.
            glimpses.extend(glimpses.clone());
            let chosen = window.choose_by_glimpses(&glimpses, 5, known);
            assert_eq!(chosen.len(), expected.choices.len().min(5));
            for (choice, expected) in chosen.iter().zip(&expected.choices) {
                assert_eq!(choice.number, expected.number);
                assert_eq!(choice.sighting().room, expected.sighting().room);
                compared += 1;
            }
        });
        assert!(compared > 5);
    }
}

#[test]
fn every_trace_is_credited_but_only_the_best_few_children_are_run_again() {
    let child = |pass: usize| {
        let seen = Return {
            age: 700,
            // A faulty device may claim any room.
            room: if pass == 7 { u32::MAX } else { 20 },
            history: 1,
        };
        let best = (pass < 10).then_some(seen);
        Followed {
            pass,
            starting_cells: 4,
            trace: Trace {
                fate: Fate::Settled,
                age: if pass < 900 { 800 } else { 10 * pass as u32 },
                ending: 0,
                best,
                last: best,
            },
        }
    };
    let children: Vec<Followed> = (0..1000).map(child).collect();
    with_context(life_in_box(20), |context, engine| {
        let past = empty_past(context, engine);
        let lineage = Lineage::Parent {
            niche: NicheId::Finishing,
            promise: Promise::LEAST,
        };
        let mut appraisal = Appraisal::new(context, &past, lineage, ROOT);
        let start = Moment {
            generation: 0,
            room: 100,
            initial_cells: 0,
            population: 0,
            total_cells: 0,
            resting_cells: 0,
            far_cells: 0,
        };
        let chosen = sift(&children, &start, &mut appraisal, context);
        // The returns are all variants, and the top list has twenty places to fill.
        assert_eq!(chosen, Vec::from_iter([7].into_iter().chain(980..1000)));
        assert_eq!(appraisal.result.successes.len(), 100);
        let ages: u32 = children.iter().map(|child| child.trace.age).sum();
        let work = f64::from(ages) + 1000.0 * CHILD_OVERHEAD;
        assert_eq!(appraisal.result.effort.work, work);

        appraisal.credit_finish(9000, || 0);
        assert_eq!(appraisal.result.successes.len(), 100);
    });
}
