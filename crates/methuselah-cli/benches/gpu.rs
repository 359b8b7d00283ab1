//! Times each kind of work on a GPU beside one core, and counts the long lives that the GPU misses.
//!
//! Its arguments are the candidates of each kind that the device runs, the finishing children that
//! are searched for long lives, and the seconds of each whole search. `docs/dev/gpu.md` has the method.

use methuselah::device::{Cohort, Device, Fate, Glimpse, OneCore, Pending, Previews};
use methuselah::device::{Scene, Terms, Trace, UNSEEN_GENERATIONS};
use methuselah::{Budget, Objective, Rule, Search, SearchOptions, Strategy};
use methuselah_gpu::{Gpu, Samples};
use methuselah_run::clock::Clock;
use methuselah_run::request::{Request, StartingPattern};
use rayon::prelude::*;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const HUNT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/hunts/box16.rle");
/// A finishing child that lives this long after it leaves its parent must not be missed.
const LONG_LIFE: u64 = 8000;
/// One core runs at most this many candidates of each kind.
const ON_ONE_CORE: usize = 5000;
/// There are this many previews for each candidate of the other kinds.
const PREVIEWS_PER_CANDIDATE: usize = 100;
/// A cohort that is made here has this many candidates.
const COHORT: usize = 8192;
/// A new search is recorded until it has had this many breeding children.
const RECORDED_CHILDREN: usize = 1000;
/// Its litters are small, so the children of each are repeated until they are this many.
const LITTER: usize = 1024;
/// A recording has about this many previews.
const RECORDED_PREVIEWS: usize = 300_000;

/// What a search has asked of its device.
#[derive(Default)]
struct Asked {
    finishing: Vec<Cohort>,
    breeding: Vec<Cohort>,
    previews: Vec<Previews>,
}

fn size(cohorts: &[Cohort]) -> usize {
    cohorts.iter().map(|one| one.candidates().len()).sum()
}

fn preview_count(previews: &[Previews]) -> usize {
    previews.iter().map(|one| one.additions.len()).sum()
}

/// Keeps what it is asked. It says that all lives are alike, and runs only the first previews.
struct Recorder {
    gpu: Arc<Gpu>,
    asked: Mutex<Asked>,
}

impl Device for Recorder {
    fn name(&self) -> &str {
        self.gpu.name()
    }

    fn follow(&self, cohort: &Cohort) -> Pending<Vec<Trace>> {
        let count = cohort.candidates().len();
        let mut asked = self.asked.lock().unwrap();
        if count > 0 && cohort.scene.cells.population() > 0 {
            match cohort.terms.least_room[0] {
                0 => asked.finishing.push(cohort.clone()),
                _ => asked.breeding.push(cohort.clone()),
            }
        }
        let alike = Trace {
            fate: Fate::Settled,
            age: 1500,
            ending: 0,
            best: None,
            last: None,
        };
        Box::new(move |_| Ok(vec![alike; count]))
    }

    fn preview(&self, previews: &Previews) -> Pending<Vec<Glimpse>> {
        let mut asked = self.asked.lock().unwrap();
        if preview_count(&asked.previews) >= RECORDED_PREVIEWS {
            let failed = vec![Glimpse(u64::MAX); previews.additions.len()];
            return Box::new(|_| Ok(failed));
        }
        asked.previews.push(previews.clone());
        self.gpu.preview(previews)
    }

    fn busy_time(&self) -> Duration {
        self.gpu.busy_time()
    }

    fn fault(&self) -> Option<String> {
        self.gpu.fault()
    }
}

/// The options that go on with the best parents of a long hunt in a box of 16.
fn hunt() -> SearchOptions {
    let mut request = Request::default();
    request.from.push(StartingPattern::Path(HUNT.into()));
    request.choices.seed = Some(1);
    request.choices.gpu = true;
    let clock = Clock::start(None, Arc::default());
    request.resolve(&clock).unwrap().options
}

fn new_search(strategy: Strategy) -> SearchOptions {
    let mut options = SearchOptions::default();
    options.strategy = strategy;
    options.objective = Objective::Lifespan;
    options.gpu = true;
    options
}

/// What a search asks, until that is enough.
fn record(
    gpu: &Arc<Gpu>,
    options: SearchOptions,
    is_enough: impl Fn(&Asked) -> bool + Sync,
) -> Asked {
    let recorder = Arc::new(Recorder {
        gpu: gpu.clone(),
        asked: Mutex::default(),
    });
    let mut search = Search::new(options).unwrap();
    search.set_device(recorder.clone());
    let has_enough = || is_enough(&recorder.asked.lock().unwrap());
    while search.step(Budget::default(), has_enough).is_some() {}
    assert!(has_enough(), "{:?}", gpu.fault());
    std::mem::take(&mut recorder.asked.lock().unwrap())
}

/// The first `count` candidates of the cohorts, which are repeated if they have too few.
fn first(count: usize, cohorts: &[Cohort]) -> Vec<Cohort> {
    let mut taken = Vec::new();
    let mut left = count;
    for cohort in cohorts.iter().cycle() {
        let own = left.min(cohort.candidates().len());
        if own == 0 {
            break;
        }
        taken.push(cohort.only(0..own));
        left -= own;
    }
    taken
}

/// Soups in the corner of a box of 16, with these terms.
fn soups(count: usize, side: i64, terms: Terms) -> Vec<Cohort> {
    let mut scene = Scene::empty((8, 8));
    for y in 0..16 {
        scene.room.add_row((0, y), 0xffff);
    }
    let scene = Arc::new(scene);
    let cohort = |seed: usize| {
        let mut samples = Samples::new(Rule::LIFE, (seed as u64) << 32);
        let mut cohort = Cohort::new(scene.clone(), terms);
        for _ in 0..count.min(COHORT) {
            cohort.add(|tiles| tiles.add_cells(samples.soup((0, 0), side)));
        }
        cohort
    };
    let cohorts = (0..count.div_ceil(COHORT)).into_par_iter().map(cohort);
    first(count, &cohorts.collect::<Vec<_>>())
}

/// The rate at which some work gets through so many candidates, and its result.
fn timed<T>(count: usize, work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (count as f64 / start.elapsed().as_secs_f64(), result)
}

fn wait_for_all<T>(pending: Vec<Pending<Vec<T>>>) -> Vec<Vec<T>> {
    let wait = |one: Pending<Vec<T>>| one(&|| false).expect("the GPU has failed");
    pending.into_iter().map(wait).collect()
}

fn follow(gpu: &Gpu, cohorts: &[Cohort]) -> Vec<Vec<Trace>> {
    wait_for_all(cohorts.par_iter().map(|one| gpu.follow(one)).collect())
}

fn print_row(kind: &str, on_the_gpu: f64, on_one_core: f64) {
    let ratio = on_the_gpu / on_one_core;
    println!("| {kind} | {on_the_gpu:.0} | {on_one_core:.0} | {ratio:.2} |");
}

fn time_lives(kind: &str, gpu: &Gpu, cohorts: &[Cohort]) {
    let (on_the_gpu, traces) = timed(size(cohorts), || follow(gpu, cohorts));
    let sample = first(ON_ONE_CORE.min(size(cohorts)), cohorts);
    let (on_one_core, ()) = timed(size(&sample), || {
        for (cohort, traces) in sample.iter().zip(&traces) {
            let mut core = OneCore::new(cohort, Rule::LIFE);
            for (added, trace) in cohort.candidates().zip(traces) {
                match trace.fate {
                    Fate::LostRoom => core.run_to(added, trace.age.into()),
                    _ => _ = core.age(added),
                }
            }
        }
    });
    print_row(kind, on_the_gpu, on_one_core);
}

fn time_previews(gpu: &Gpu, recorded: &[Previews], count: usize) {
    let mut all: Vec<&Previews> = Vec::new();
    let mut total = 0;
    for previews in recorded.iter().cycle() {
        all.push(previews);
        total += previews.additions.len();
        if total >= count {
            break;
        }
    }
    let send = || all.par_iter().map(|one| gpu.preview(one)).collect();
    let (on_the_gpu, _) = timed(total, || wait_for_all(send()));
    let losses = |one| OneCore::losses(one, Rule::LIFE);
    let all_losses = || Vec::from_iter(recorded.iter().map(losses));
    let (on_one_core, _) = timed(preview_count(recorded), all_losses);
    print_row("Previews", on_the_gpu, on_one_core);
}

/// A long life is missed if a search would not measure it for a top list that needs so long a one.
fn count_misses(gpu: &Gpu, cohorts: &[Cohort]) {
    let long_ones = |cohort: &Cohort| {
        let mut core = OneCore::new(cohort, Rule::LIFE);
        let ages: Vec<_> = cohort.candidates().map(|added| core.age(added)).collect();
        cohort.only((0..ages.len()).filter(|&place| ages[place] > Some(LONG_LIFE)))
    };
    let long: Vec<Cohort> = cohorts.par_iter().map(long_ones).collect();
    let passes = |trace: &&Trace| {
        trace.fate == Fate::Settled && u64::from(trace.age) + UNSEEN_GENERATIONS >= LONG_LIFE
    };
    let passed = follow(gpu, &long).iter().flatten().filter(passes).count();
    println!(
        "\nOf {} finishing children, {} live for over {LONG_LIFE} generations, and {passed} of those pass.\n",
        size(cohorts),
        size(&long)
    );
}

fn time_search(name: &str, options: SearchOptions, gpu: &Arc<Gpu>, time: Duration) {
    let mut search = Search::new(options).unwrap();
    search.set_device(gpu.clone());
    let (start, busy_before) = (Instant::now(), gpu.busy_time());
    let is_up = || start.elapsed() > time;
    while search.step(Budget::default(), is_up).is_some() {}
    let rate = search.evaluations() as f64 / start.elapsed().as_secs_f64();
    let busy = 100.0 * (gpu.busy_time() - busy_before).div_duration_f64(start.elapsed());
    let best = search.best().and_then(|best| best.score()).unwrap_or(0.0);
    println!(
        "{name}: {rate:.0} candidates a second, the GPU {busy:.0}% busy, best lifespan {best}."
    );
}

fn main() {
    let numbers: Vec<usize> = std::env::args()
        .filter_map(|one| one.parse().ok())
        .collect();
    let number = |place: usize, default: usize| numbers.get(place).copied().unwrap_or(default);
    let count = number(0, 1_000_000);
    let searched = number(1, 100_000);
    let time = Duration::from_secs(number(2, 60) as u64);

    let wanted = std::env::var("METHUSELAH_GPU").ok();
    let gpu = Arc::new(Gpu::open(wanted.as_deref(), Rule::LIFE).unwrap());
    let asked = record(&gpu, hunt(), |asked| {
        size(&asked.finishing) > searched && !asked.previews.is_empty()
    });
    let early = record(&gpu, new_search(Strategy::Evolve), |asked| {
        size(&asked.breeding) >= RECORDED_CHILDREN
    });
    let repeated = |one: &Cohort| {
        one.only(
            (0..one.candidates().len())
                .cycle()
                .take(LITTER.min(count.div_ceil(10))),
        )
    };
    let breeding: Vec<Cohort> = early.breeding.iter().map(repeated).collect();
    let threads = rayon::current_num_threads();
    println!("{}, beside {threads} threads.\n", gpu.name());
    println!("| Work | GPU, a second | One core | Ratio |\n| --- | --- | --- | --- |");
    let to_the_end = Terms::until(100_000, 256);
    let while_roomy = Terms {
        least_room: [100; 8],
        useful_room: 16,
        ..to_the_end
    };
    time_lives("Finishing children", &gpu, &first(count, &asked.finishing));
    time_lives("Soups of 16×16", &gpu, &soups(count, 16, to_the_end));
    time_lives("Breeding children", &gpu, &first(count, &breeding));
    time_lives("Roots of 6×6", &gpu, &soups(count, 6, while_roomy));
    time_previews(&gpu, &asked.previews, count * PREVIEWS_PER_CANDIDATE);
    count_misses(&gpu, &first(searched, &asked.finishing));

    time_search("evolve", new_search(Strategy::Evolve), &gpu, time);
    time_search("evolve, from the hunt", hunt(), &gpu, time);
    time_search("random", new_search(Strategy::Random), &gpu, time);
}
