use super::*;
use crate::life::measurement::Figures;
use crate::life::{Cache, Engine};
use crate::pattern::Pattern;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

#[test]
fn the_cache_gives_the_figures_of_a_full_run_in_every_orientation() {
    let (cache, mut runner) = (Cache::default(), TestRunner::new(seeded(1)));
    let mut engine = Engine::new(setting(Rule::LIFE, Universe::Plane));
    for way in 0..3000 {
        let pattern = Pattern::of(soup(5, 30).new_tree(&mut runner).unwrap().current());
        let expected = engine.measure(pattern.cells());
        for cells in [pattern.clone(), pattern.turned(way % 8)] {
            let mut cached = cache.measure(&mut engine, cells.cells());
            if expected.lifespan() < Some(Cache::TRUE_FINGERPRINT_FROM) {
                cached.life = cached
                    .life
                    .zip(expected.life)
                    .map(|(life, Figures { fingerprint, .. })| Figures { fingerprint, ..life });
            }
            assert_eq!(cached, expected, "{pattern:?}");
        }
    }
}

#[test]
fn a_child_resumed_from_a_snapshot_has_the_figures_of_a_full_run() {
    let mut runner = TestRunner::new(seeded(1));
    for universe in [Universe::Plane, Universe::Walls(80, 60), Universe::Torus(61, 57)] {
        let (mut engine, mut late_children) = (Engine::new(setting(Rule::LIFE, universe)), 0);
        while late_children < 150 {
            let parent = fitted(soup(7, 20).new_tree(&mut runner).unwrap().current(), universe);
            let Some(lifespan) = engine.measure(&parent).lifespan().filter(|lifespan| (500..4000).contains(lifespan))
            else {
                continue;
            };
            let biography = engine.study(&parent, lifespan, Rect::centred(80, 80));
            for _ in 0..40 {
                let patch = fitted(soup(4, 35).new_tree(&mut runner).unwrap().current(), universe);
                let child = Pattern::of(parent.clone()).flipped(&patch);
                let Some(divergence) = engine.compare(&biography, child.cells()) else { continue };
                let resumed = engine.resume(&biography, &divergence, child.cells(), vec![(0, 0), (20, 20)]).0;
                assert_eq!(resumed, engine.measure(child.cells()), "{child:?} in {universe}");
                late_children += u32::from(divergence.generation > Some(200));
            }
        }
    }
}
