//! Each kind of preview, against running every candidate.

use super::super::screen::{Fate, PREVIEW_GENERATIONS, RootSoup, preview_death};
use super::*;

/// The room that the child of a change has left after as many generations as a preview has.
fn room_left(change: Object, past: &SharedPast, engine: &mut Engine) -> Option<u32> {
    let object = past.site.with_images(change)?;
    let mut room = past.site.room.clone();
    past.enter(engine, &object);
    past.room_with(&object, &mut room);
    engine.step_to(past.generation + PREVIEW_GENERATIONS as u64);
    room.cut(engine.first_alive().iter().copied());
    Some(room.area())
}

#[test]
fn previews_choose_the_children_that_take_least_room_and_none_that_is_known() {
    let problems = [
        life_in_box(20),
        life_in_box(44),
        options("Life", "walls:50x44", "C1", 44),
        options("Life", "plane", "C2_4", 44),
    ];
    for options in problems {
        let mut chosen = 0;
        let mut in_the_best_third = 0;
        for_each_family(
            options.clone(),
            |Family { prepared, .. }, context, engine| {
                let Some(window) = &prepared.window else {
                    return;
                };
                let past = &prepared.past;
                let setup = context.setup;
                let changes =
                    &prepared
                        .list
                        .take(order(400), &mut Cursor::default(), &past.site, setup);
                let mut room_of = |number| room_left(changes.get(number).object(), past, engine);
                let mut rooms: Vec<u32> = (0..changes.len()).filter_map(&mut room_of).collect();
                rooms.sort_unstable();

                let mut known = Histories::default();
                let choose = |known: &Histories| {
                    window.choose(
                        changes,
                        0..changes.len(),
                        8,
                        Likeness::Activity,
                        known,
                        setup.problem.setting,
                    )
                };
                let first = choose(&known).choices;
                assert!(first.len() <= 8);
                for choice in &first {
                    known.insert(choice.sighting());
                    if let Some(room) = room_of(choice.number) {
                        chosen += 1;
                        in_the_best_third += usize::from(room >= rooms[rooms.len() * 2 / 3]);
                    }
                }
                for choice in choose(&known).choices {
                    assert!(first.iter().all(|earlier| earlier.number != choice.number));
                }
            },
        );
        assert!(
            in_the_best_third > chosen * 8 / 10 + 1,
            "{in_the_best_third} of {chosen} in {options:?}"
        );
    }
}

#[test]
fn a_root_that_passes_lies_in_the_corner_and_has_left_the_room_that_was_seen() {
    with_context(small_box("Life"), |context, _| {
        let problem = context.setup.problem;
        let area = problem.frame.area;
        let rng = &mut Rng::new([3]);
        let mut checked = 0;
        for _ in 0..8000 {
            let soup = RootSoup::draw(context.setup, rng);
            let Some(root) = soup.preview(area, 80, problem.setting).root else {
                continue;
            };
            let bounds = root.pattern.bounds().unwrap();
            assert_eq!(bounds.corner(), area.corner());
            let life = naive_life(root.pattern.cells(), Rule::LIFE).take(PREVIEW_GENERATIONS + 1);
            let ever_alive = in_order(life.flatten());
            // Further out, it may have met the window's rim.
            if bounds.grown(9).encloses(Rect::around(&ever_alive).unwrap()) {
                let room = area
                    .cells()
                    .filter(|&cell| !is_within_rounded_reach(cell, &ever_alive));
                assert_eq!(root.sighting.room as usize, room.count());
                checked += 1;
            }
        }
        assert!(checked > 10, "{checked}");
    });
}

#[test]
fn a_preview_tells_when_a_small_pattern_dies() {
    let setting = setting(Rule::LIFE, Universe::Plane);
    let engine = &mut Engine::new(setting);
    let rng = &mut Rng::new([8]);
    let soups = (0..1500).map(|_| Pattern::of(rng.soup(Rect::new((40, -3), 6, 5), 0.35)));
    let diehard = "6bo$2o$bo3b3o!".parse().unwrap();
    let mut late_deaths = 0;
    for pattern in soups.chain([diehard]) {
        let Some(forecast) = preview_death(&pattern, setting) else {
            continue;
        };
        let seen = forecast.generation;
        let life = measure(engine, &pattern);
        let death = life.lifespan().filter(|_| life.final_cells() == Some(0));
        let is_right = match forecast.fate {
            Fate::Dies => death.is_some_and(|death| (death..=death + 9).contains(&seen)),
            Fate::Rests => death.is_none() && life.lifespan().is_some_and(|end| end <= seen),
            Fate::Lives => death.is_none() || life.peak_cells() > Some(80),
            Fate::TooWide => life.lifespan() > Some(seen) || life.ships() != Some(0),
        };
        assert!(is_right, "{pattern}: {forecast:?}");
        late_deaths += usize::from(forecast.fate == Fate::Dies && seen > 40);
    }
    assert!(late_deaths > 8, "{late_deaths}");
}

#[test]
fn telling_ash_apart_keeps_every_child_that_activity_alone_keeps_and_adds_some() {
    let mut added = 0;
    for_each_family(life_in_box(20), |Family { prepared, .. }, context, _| {
        let Some(window) = &prepared.window else {
            return;
        };
        let setup = context.setup;
        let site = &prepared.past.site;
        let cursor = &mut Cursor::default();
        let changes = &prepared.list.take(order(3000), cursor, site, setup);
        let all_passes = |likeness| -> BTreeSet<usize> {
            let known = &Histories::default();
            let setting = setup.problem.setting;
            let shortlist =
                window.choose(changes, 0..changes.len(), 3000, likeness, known, setting);
            shortlist.choices.iter().map(|one| one.number).collect()
        };
        let by_activity = all_passes(Likeness::Activity);
        let by_ash_too = all_passes(Likeness::ActivityAndAsh);
        assert!(by_activity.is_subset(&by_ash_too));
        added += by_ash_too.len() - by_activity.len();
    });
    assert!(added > 0);
}
