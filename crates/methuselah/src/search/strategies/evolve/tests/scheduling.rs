//! Who gets the work of a step.

use super::super::population::{Effort, Niches};
use super::super::schedule::{Cost, Job, Maker, Plan, Schedule, Turn, TurnOutcome};
use super::super::tuning::Tuning;
use super::selection::{LOW, parent};
use super::*;

fn plan_for(schedule: &Schedule, niches: &Niches, context: &Context) -> Plan {
    Plan::new(schedule, niches, &[], 0, 1000.0, context.recipe)
}

/// The plans of many steps, in which every job does just what it is given,
/// and the niches stay as they are.
fn for_each_plan(mut visit: impl FnMut(&Plan, &Niches)) {
    with_context(options("Life", "walls:300x300", "C1", 24), |context, _| {
        let tuning = context.setup.tuning;
        let mut niches = empty_niches(context.setup);
        for id in [NicheId::Finishing, LOW, NicheId::Breeding(3)] {
            let parents = (0..40).map(|key| parent(key, 1000.0 * key as f64));
            niches.admit(id, parents.collect(), 99, tuning);
        }
        let mut schedule = Schedule::default();
        for _ in 0..150 {
            let plan = plan_for(&schedule, &niches, context);
            visit(&plan, &niches);
            schedule = plan.schedule;
            schedule.supply_credits.fill(0.0);
            let outcome = TurnOutcome {
                work: schedule.sweep_credit,
                gain: 0.3,
            };
            schedule.advance(outcome, plan.step_work, &mut niches, tuning);
        }
    });
}

#[test]
fn a_plan_tries_each_change_once_and_begins_with_the_best_parent() {
    for_each_plan(|plan, niches| {
        let mut next_tries = vec![0; plan.visits.len()];
        for job in &plan.jobs {
            if let Job::Children(litter) = job {
                assert_eq!(litter.tries.start, next_tries[litter.visit]);
                assert!(!litter.tries.is_empty());
                next_tries[litter.visit] = litter.tries.end;
            }
        }
        assert!(plan.visits.iter().map(|visit| visit.tries).eq(next_tries));
        for visits in plan.visits.chunk_by(|one, next| one.niche == next.niche) {
            assert_eq!(visits[0].place, niches[visits[0].niche].parents.len() - 1);
        }
    });
}

#[test]
fn a_leader_whose_list_has_fallen_short_leaves_the_rest_of_a_step_to_the_others() {
    with_context(life_in_box(24), |context, _| {
        let tries_of_each = |last_listed| -> Vec<usize> {
            let mut niches = empty_niches(context.setup);
            let mut leader = parent(1, 24_000.0);
            leader.last_listed = last_listed;
            leader.effort = Effort {
                tries: 300_000,
                children: 1400,
                work: 1.1e7,
                ..Effort::default()
            };
            niches[LOW].parents = vec![leader, parent(2, 17_000.0)];
            let plan = plan_for(&Schedule::at(Turn::Niche(LOW), 2e7), &niches, context);
            plan.visits.iter().map(|visit| visit.tries).collect()
        };
        assert!(matches!(tries_of_each(None)[..], [(100_000..)]));
        assert!(matches!(
            tries_of_each(Some(3000))[..],
            [12_000, (100_000..)]
        ));
        // It must still get through its list.
        assert!(matches!(tries_of_each(Some(0))[..], [1200, (100_000..)]));
    });
}

#[test]
fn the_sweeps_of_a_widened_search_stop_growing() {
    with_context(life_in_box(16), |context, _| {
        let mut niches = empty_niches(context.setup);
        let mut schedule = Schedule::at(Turn::Roots, 0.75e9);
        let mut turns = Vec::new();
        for _ in 0..4 {
            let plan = plan_for(&schedule, &niches, context);
            schedule = plan.schedule;
            turns.push(schedule.turn_work);
            let outcome = TurnOutcome {
                work: 1.5e9,
                gain: 0.0,
            };
            schedule.advance(outcome, plan.step_work, &mut niches, context.setup.tuning);
        }
        assert_eq!(turns, [0.75e9, 1.2e9, 1.5e9, 1.5e9]);
    });
}

#[test]
fn a_sweep_goes_from_roots_down_the_niches_that_have_parents_and_grows() {
    let mut turns = Vec::new();
    let mut sizes = Vec::new();
    for_each_plan(|plan, _| {
        assert_eq!(plan.visits[0].niche, NicheId::Finishing);
        let has_roots = plan.jobs.iter().any(|job| matches!(job, Job::Roots { .. }));
        let last_niche = plan.visits.last().unwrap().niche;
        turns.push(if has_roots {
            Turn::Roots
        } else {
            Turn::Niche(last_niche)
        });
        sizes.push(plan.step_work);
    });
    turns.dedup();
    let niches = [NicheId::Breeding(3), LOW, NicheId::Finishing].map(Turn::Niche);
    assert_eq!(
        turns[..5],
        [&[Turn::Roots], &niches[..], &[Turn::Roots]].concat()
    );
    assert!(sizes.is_sorted());
    assert!(sizes[149] > 2.0 * sizes[0]);
}

#[test]
fn a_step_is_smaller_where_its_candidates_would_take_too_much_memory() {
    with_context(life_in_box(5), |context, _| {
        let step_work = |bytes| {
            let mut schedule = Schedule::at(Turn::Roots, 1e9);
            let cost = Cost {
                candidates: 1.0,
                work: 100.0,
                bytes,
            };
            schedule.costs.add(Maker::Supply(0), cost);
            plan_for(&schedule, &empty_niches(context.setup), context).step_work
        };
        assert_eq!(step_work(100.0), 3e7);
        // Nearly all of the work goes to these soups, of which 64 MB are 6,400.
        assert!((640_000.0..720_000.0).contains(&step_work(10_000.0)));
    });
}

/// How many steps a turn lasts, if each has this outcome.
fn steps_of_a_turn(mut schedule: Schedule, outcome: TurnOutcome, tuning: &Tuning) -> usize {
    let mut niches = Niches::up_to(LOW);
    niches.admit(LOW, vec![parent(1, 0.0)], 9, tuning);
    let turn = schedule.turn;
    let mut steps = 0;
    while schedule.turn == turn {
        schedule.advance(outcome, outcome.work, &mut niches, tuning);
        steps += 1;
    }
    steps
}

#[test]
fn a_niche_that_gains_keeps_its_turn_and_one_that_does_not_passes_it_on() {
    let steps = |gain| {
        let outcome = TurnOutcome { work: 2.5e5, gain };
        steps_of_a_turn(
            Schedule::at(Turn::Niche(LOW), 1e6),
            outcome,
            &Tuning::NARROW_BOX,
        )
    };
    assert_eq!([0.0, 0.01, 2.0].map(steps), [1, 1, 8]);
}

#[test]
fn the_turn_of_new_roots_grows_with_a_widened_sweep_only_up_to_its_limit() {
    let steps = |turn_work| {
        let outcome = TurnOutcome {
            work: 2e8,
            gain: 0.0,
        };
        steps_of_a_turn(
            Schedule::at(Turn::Roots, turn_work),
            outcome,
            &Tuning::WIDENED_BOX,
        )
    };
    assert_eq!([4e8, 8e8, 16e8, 2e11].map(steps), [2, 4, 5, 5]);
}

#[test]
fn each_try_of_a_second_pass_may_be_a_child() {
    let one_pass = Tuning::WIDE_BOX.breeding();
    let two_passes = Tuning::WIDENED_BOX.breeding();
    assert_eq!(two_passes.tries_for(600), one_pass.tries_for(600));
    assert_eq!(one_pass.tries_for(700) - one_pass.tries_for(600), 30_000);
    assert_eq!(two_passes.tries_for(700) - two_passes.tries_for(600), 100);
}

#[test]
fn finishing_has_more_of_each_step_once_sweeps_have_stopped_growing() {
    let percent_for_finishing = |side, turn_work| {
        let mut percent = 0.0;
        with_context(life_in_box(side), |context, _| {
            let schedule = Schedule::at(Turn::Roots, turn_work);
            let funded = plan_for(&schedule, &empty_niches(context.setup), context).schedule;
            let of_the_sweep = funded.finishing_credit + funded.sweep_credit;
            percent = (100.0 * funded.finishing_credit / of_the_sweep).round();
        });
        percent
    };
    assert_eq!(percent_for_finishing(16, 1.2e9), 15.0);
    assert_eq!(percent_for_finishing(16, 1.5e9), 45.0);
    // The sweeps of a wide box never stop growing.
    assert_eq!(percent_for_finishing(32, 1.5e9), 6.0);
}
