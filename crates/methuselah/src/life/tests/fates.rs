use super::*;
use crate::life::Engine;
use crate::life::tiles::simd;

proptest! {
    #![proptest_config(seeded(200))]

    /// With a mask of 0, every generation has the same hash.
    #[test]
    fn repeats_on_grids_are_exact_however_weak_the_hash(cells in soup(7, 20), rule in any_rule(), universe in any_grid(18), mask in prop::sample::select(vec![0, 3, !0])) {
        let cells = fitted(cells, universe);
        let Some((lifespan, period)) = naive::first_repeat(cells.clone(), rule, universe, 500) else { return Ok(()) };
        for ((_, level), max_generations) in simd::available().into_iter().zip([500, 100_000].into_iter().cycle()) {
            let mut engine = Engine::new(Setting { level, max_generations, ..setting(rule, universe) });
            engine.hashes.mask = mask;
            let life = engine.measure(&cells);
            prop_assert_eq!((life.lifespan(), life.period()), (Some(lifespan), Some(period)));
        }
    }

    #[test]
    fn lifespans_on_the_plane_are_exact(soups in prop::collection::vec(soup(5, 25), 1..4)) {
        let cells = fitted(soups.concat(), Universe::Plane);
        let lives = simd::available().into_iter().map(|(_, level)| Engine::new(Setting { level, ..setting(Rule::LIFE, Universe::Plane) }).measure(&cells));
        let lives: Vec<_> = lives.collect();
        prop_assert!(lives.iter().all(|life| *life == lives[0]));
        let short = lives[0].lifespan().filter(|&lifespan| lifespan < 1200);
        if let Some(expected) = short.and_then(|lifespan| naive::lifespan(cells, lifespan as usize + 300)) {
            prop_assert_eq!(short, Some(expected));
        }
    }
}
