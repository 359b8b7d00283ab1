//! What every strategy must do.

use methuselah::{
    Budget, Find, Generation, Measurer, Objective, Operator, Pattern, Search, SearchOptions, Strategy, Universe,
};
use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};

const STRATEGIES: [Strategy; 3] = [Strategy::Evolve, Strategy::Classic, Strategy::Random];

fn options(strategy: Strategy, change: impl FnOnce(&mut SearchOptions)) -> SearchOptions {
    let mut options = SearchOptions::default();
    (options.strategy, options.population, options.box_size, options.seed) = (strategy, Some(60), (12, 9), 5);
    change(&mut options);
    options
}

fn finish(search: &mut Search, evaluations: u64) -> Vec<Generation> {
    std::iter::from_fn(|| search.step(Budget::new(Some(evaluations), None), || false)).collect()
}

fn run(options: SearchOptions, evaluations: u64) -> Search {
    let mut search = Search::new(options).unwrap();
    finish(&mut search, evaluations);
    search
}

fn score(search: &Search, find: &Find) -> Option<u64> {
    search.options().objective.score(find.measurement())
}

fn assert_sound(search: &Search) {
    let SearchOptions { rule, universe, box_size: (width, height), max_cells, .. } = *search.options();
    let mut measurer = Measurer::new(rule, universe).unwrap();
    for find in search.top().chain(search.best_by_cells()) {
        let pattern = find.pattern();
        assert_eq!(measurer.measure(pattern).as_ref(), Ok(find.measurement()), "{find:?}");
        assert!(pattern.width() <= width.into() && pattern.height() <= height.into(), "{find:?}");
        assert!(pattern.population() <= max_cells.unwrap_or(u64::MAX) && score(search, find).is_some(), "{find:?}");
        assert_eq!(search.ancestry(find).next().map(Find::id), find.parents().first().copied());
    }
    assert!(search.top().map(|find| score(search, find)).collect::<Vec<_>>().is_sorted_by(|a, b| a >= b));
    assert_eq!(
        search.top().map(|find| find.measurement().fingerprint()).collect::<HashSet<_>>().len(),
        search.top().count()
    );
    assert_eq!(
        search.best_by_cells().map(|find| score(search, find)).max(),
        search.best().map(|best| score(search, best))
    );
}

#[test]
fn every_find_is_exact_and_within_the_limits() {
    let objectives =
        [Objective::TotalCells, Objective::Lifespan, Objective::PeakCells, Objective::FinalCells, Objective::Diehard];
    let universes = [Universe::Plane, Universe::Walls(40, 30), Universe::Torus(33, 29)];
    for (strategy, objective, universe) in
        STRATEGIES.into_iter().flat_map(|s| objectives.into_iter().flat_map(move |o| universes.map(|u| (s, o, u))))
    {
        let search =
            run(options(strategy, |options| (options.objective, options.universe) = (objective, universe)), 700);
        assert_eq!(search.evaluations(), 700);
        assert!(search.best().is_some());
        assert_sound(&search);
    }
}

#[test]
fn extreme_boxes_and_rules_work() {
    for strategy in STRATEGIES {
        for (box_size, universe, rule) in [
            ((1, 1), "plane", "B3/S23"),
            ((1, 30), "plane", "B3/S23"),
            ((3, 2), "torus:3x2", "B3/S23"),
            ((5, 5), "plane", "B36/S23"),
            ((4, 4), "walls:4x4", "B2/S"),
        ] {
            let change = |options: &mut SearchOptions| {
                (options.box_size, options.universe, options.rule) =
                    (box_size, universe.parse().unwrap(), rule.parse().unwrap())
            };
            assert_sound(&run(options(strategy, change), 1500));
        }
    }
}

#[test]
fn a_cell_limit_is_honoured_or_refused() {
    for (strategy, cells) in STRATEGIES.into_iter().flat_map(|strategy| [1, 7, 20].map(|cells| (strategy, cells))) {
        let options = options(strategy, |options| options.max_cells = Some(cells));
        if strategy == Strategy::Classic {
            assert!(Search::new(options).unwrap_err().to_string().contains("max-cells"));
        } else {
            assert_sound(&run(options, 4000));
        }
    }
}

#[test]
fn the_result_is_never_worse_than_the_starting_patterns() {
    let acorn: Pattern = "bo$3bo$2o2b3o!".parse().unwrap();
    for strategy in STRATEGIES {
        for evaluations in [1, 300] {
            let search = run(
                options(strategy, |options| {
                    (options.from, options.objective) = (vec![acorn.clone(), Pattern::default()], Objective::Lifespan)
                }),
                evaluations,
            );
            assert!(search.best().unwrap().measurement().lifespan() >= Some(5206));
            assert_sound(&search);
        }
        let too_small = options(strategy, |options| (options.from, options.box_size) = (vec![acorn.clone()], (6, 6)));
        assert!(Search::new(too_small).unwrap_err().to_string().contains("does not fit the box"));
    }
}

#[test]
fn threads_change_nothing() {
    for strategy in STRATEGIES {
        let on = |threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let mut search = Search::new(options(strategy, |_| ())).unwrap();
                (finish(&mut search, 3000), search.checkpoint())
            })
        };
        assert!(on(1) == on(2) && on(1) == on(5), "{strategy}");
    }
}

#[test]
fn stops_checkpoints_and_extensions_change_nothing() {
    for strategy in STRATEGIES {
        let mut search = Search::new(options(strategy, |_| ())).unwrap();
        for round in 1..=12 {
            let asked = AtomicU64::new(0);
            while search
                .step(Budget::new(Some(round * 233), None), || asked.fetch_add(1, Ordering::Relaxed) > round * 37)
                .is_some()
            {}
            search = Search::restore(&search.checkpoint()).unwrap();
            assert_sound(&search);
        }
        finish(&mut search, 3000);
        assert!(search.checkpoint() == run(options(strategy, |_| ()), 3000).checkpoint(), "{strategy}");
    }
}

#[test]
fn patience_ends_a_search_that_gains_nothing() {
    for strategy in STRATEGIES {
        let history = finish(
            &mut Search::new(options(strategy, |options| (options.patience, options.box_size) = (Some(3), (3, 3))))
                .unwrap(),
            u64::MAX,
        );
        let level = history.iter().filter(|generation| generation.best_score == history[history.len() - 1].best_score);
        assert_eq!(level.count(), 4, "{strategy}");
    }
}

#[test]
fn a_migrant_is_measured_before_it_is_believed() {
    for strategy in STRATEGIES {
        let mut search = run(options(strategy, |options| options.objective = Objective::Lifespan), 10);
        assert!(
            search.admit("3o!".parse().unwrap(), 99_999).is_err() && search.admit("20o!".parse().unwrap(), 20).is_err()
        );
        search.admit("o3b3o$3o2bo$bo!".parse().unwrap(), 17_331).unwrap();
        assert_eq!(search.best().unwrap().operator(), Operator::Migrant);
        finish(&mut search, 200);
        assert!(search.best().unwrap().measurement().lifespan() >= Some(17_331));
        assert_sound(&search);
    }
}

#[test]
fn the_classic_algorithm_raises_the_mean_and_its_elite_keeps_the_best() {
    let textbook = |options: &mut SearchOptions| {
        (options.universe, options.box_size, options.population) = (Universe::Walls(80, 60), (7, 7), Some(100))
    };
    let history = finish(&mut Search::new(options(Strategy::Classic, textbook)).unwrap(), 10_000);
    assert_eq!(history.len(), 100);
    assert!(history[99].mean_total_cells > 4.0 * history[0].mean_total_cells);
    assert!((history[0].diversity - 0.5).abs() < 0.02);
    let history = finish(&mut Search::new(options(Strategy::Classic, |options| options.elite = 1)).unwrap(), 1200);
    assert!(history.is_sorted_by_key(|generation| generation.best_total_cells));
}

#[test]
fn late_children_outlive_the_moment_and_polishing_trims_a_winner() {
    let late = run(
        options(Strategy::Evolve, |options| (options.objective, options.box_size) = (Objective::Lifespan, (64, 64))),
        4000,
    );
    assert!(late.top().any(|find| find.operator() == Operator::Decoration));
    // An R-pentomino, and a cell that dies without a trace.
    let untidy = vec!["b2o$2o$bo5$7bo!".parse().unwrap()];
    let polished = run(
        options(Strategy::Evolve, |options| {
            (options.objective, options.from, options.max_cells) = (Objective::Lifespan, untidy, Some(6))
        }),
        1,
    );
    assert_eq!(
        (polished.best().unwrap().operator(), polished.best().unwrap().pattern().population()),
        (Operator::Prune, 5)
    );
}

#[test]
fn a_checkpoint_that_is_damaged_or_too_new_is_refused() {
    let checkpoint = run(options(Strategy::Evolve, |_| ()), 100).checkpoint();
    assert!(Search::restore(&checkpoint[..checkpoint.len() / 2]).unwrap_err().to_string().contains("damaged"));
    assert!(Search::restore(&checkpoint.replacen('1', "2", 1)).unwrap_err().to_string().contains("version 2"));
}
