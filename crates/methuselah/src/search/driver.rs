use super::classic::Classic;
use super::evolve::{Evolve, Studies};
use super::find::{Find, Operator};
use super::generation::Generation;
use super::lab::{Lab, Shift};
use super::options::{SearchOptions, Strategy};
use super::problem::Problem;
use super::random;
use super::records::Records;
use crate::error::Error;
use crate::life::{Measurement, Measurer};
use crate::pattern::Pattern;
use serde::{Deserialize, Serialize};

const CHECKPOINT_VERSION: u32 = 1;

/// Totals for a whole search at which it ends. The default has no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// Candidates whose fate has been determined.
    pub evaluations: Option<u64>,
    /// Search generations.
    pub generations: Option<u64>,
}

impl Budget {
    /// Ends at whichever is reached first.
    pub fn new(evaluations: Option<u64>, generations: Option<u64>) -> Self {
        Self { evaluations, generations }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Breeder {
    Evolve(Box<Evolve>),
    Classic(Classic),
    Random,
}

/// What a search shows of itself.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Tally {
    generations: u64,
    evaluations: u64,
    last_id: u64,
    last_gain: u64,
    records: Records,
}

#[derive(Serialize, Deserialize)]
struct State {
    breeder: Breeder,
    tally: Tally,
    /// The tally with a generation that was cut short. Nothing builds on it: the generation is
    /// run again in full, so that stopping never changes where a search goes.
    provisional: Option<Tally>,
}

/// A search, which is run one generation at a time on the current rayon thread pool.
///
/// The same options and budget give the same results, whatever the threads, the instruction set or
/// the interruptions.
///
/// ```
/// use methuselah::{Budget, Objective, Search, SearchOptions};
///
/// let mut options = SearchOptions::default();
/// options.objective = Objective::Lifespan;
/// let mut search = Search::new(options)?;
/// while search.step(Budget::new(Some(2000), None), || false).is_some() {}
///
/// let best = search.best().expect("some soup settles");
/// println!("{} lives for {:?} generations", best.pattern(), best.measurement().lifespan());
/// assert!(best.measurement().lifespan() > Some(1000));
/// # Ok::<(), methuselah::Error>(())
/// ```
pub struct Search {
    problem: Problem,
    state: State,
    lab: Lab,
    studies: Studies,
}

impl Tally {
    fn best_score(&self, problem: &Problem) -> Option<u64> {
        problem.score(&self.records.top.first()?.measurement)
    }

    fn number(&mut self, find: &mut Find) {
        if find.id == 0 {
            self.last_id += 1;
            (find.id, find.generation) = (self.last_id, self.generations);
        }
    }

    /// Also returns, for each find, whether it brought a new history to the top list.
    fn add_generation(&mut self, finds: &mut [Find], parents: &[Find], problem: &Problem) -> (Generation, Vec<bool>) {
        let before = self.best_score(problem);
        self.generations += 1;
        self.evaluations += finds.len() as u64;
        parents.iter().for_each(|parent| self.records.remember(parent));
        finds.iter_mut().for_each(|find| self.number(find));
        let novel = finds.iter().map(|find| self.records.consider(find, problem)).collect();
        let mut summary = Generation::of(self.generations, finds, problem.frame);
        (summary.evaluations, summary.best_score) = (self.evaluations, self.best_score(problem));
        if summary.best_score > before {
            self.last_gain = self.generations;
        }
        (summary, novel)
    }
}

impl Search {
    /// Checks the options, and measures the patterns in `from`.
    pub fn new(options: SearchOptions) -> Result<Self, Error> {
        let breeder = match options.strategy {
            Strategy::Evolve => Breeder::Evolve(Box::default()),
            Strategy::Classic => Breeder::Classic(Classic::default()),
            Strategy::Random => Breeder::Random,
        };
        let mut search = Self::assemble(options, State { breeder, tally: Tally::default(), provisional: None })?;
        let SearchOptions { rule, universe, max_generations, from, .. } = search.problem.options.clone();
        // Not the lab's engine, whose tighter population limit might disown a user's pattern.
        let mut measurer = Measurer::new(rule, universe)?.max_generations(max_generations);
        for pattern in from {
            let measurement = measurer.measure(&pattern)?;
            search.welcome(Operator::Given, pattern, measurement);
        }
        Ok(search)
    }

    fn assemble(options: SearchOptions, state: State) -> Result<Self, Error> {
        let problem = Problem::new(options)?;
        Ok(Self { lab: Lab::new(problem.setting), problem, state, studies: Studies::default() })
    }

    /// Runs one generation, or as much of it as the budget allows. `stop` is asked between candidates.
    ///
    /// Returns `None`, and changes nothing, if the budget or the patience is spent, or if `stop`
    /// came before any new work was done.
    pub fn step(&mut self, budget: Budget, stop: impl Fn() -> bool + Sync) -> Option<Generation> {
        if self.is_finished(budget) {
            return None;
        }
        self.lab.staff();
        let (problem, State { breeder, tally, provisional }) = (&self.problem, &mut self.state);
        let remaining = budget.evaluations.map_or(u64::MAX, |limit| limit - tally.evaluations);
        let shift = Shift { lab: &self.lab, stop: &stop, max_candidates: remaining.try_into().unwrap_or(usize::MAX) };
        let (number, mut plan) = (tally.generations + 1, None);
        let (mut finds, planned, parents): (_, _, &[Find]) = match breeder {
            Breeder::Random => (random::propose(problem, &tally.records, number, &shift), problem.population, &[]),
            Breeder::Classic(classic) => {
                (classic.propose(problem, number, &shift), problem.population, &classic.population)
            }
            Breeder::Evolve(evolve) => {
                let (finds, made) = evolve.propose(problem, &tally.records, number, &shift, &mut self.studies)?;
                let plan = plan.insert(made);
                (finds, plan.candidates, &plan.parents)
            }
        };
        if finds.len() < planned {
            if tally.evaluations + finds.len() as u64 <= provisional.as_ref().unwrap_or(tally).evaluations {
                return None;
            }
            let summary = provisional.insert(tally.clone()).add_generation(&mut finds, parents, problem).0;
            return Some(Generation { is_complete: false, ..summary });
        }
        let (summary, novel) = tally.add_generation(&mut finds, parents, problem);
        *provisional = None;
        match (&mut *breeder, plan) {
            (Breeder::Classic(classic), _) => classic.tell(finds),
            (Breeder::Evolve(evolve), Some(plan)) => evolve.tell(plan, &finds, &novel, problem),
            _ => {}
        }
        // Tidying has a cost of its own, which only large chromosomes repay every generation.
        if number.is_multiple_of(16) || problem.frame.area() > 1024 {
            match breeder {
                Breeder::Classic(classic) => tally.records.tidy(classic.population.iter(), problem),
                Breeder::Evolve(evolve) => tally.records.tidy(evolve.living(), problem),
                Breeder::Random => tally.records.tidy(std::iter::empty(), problem),
            }
        }
        Some(summary)
    }

    /// Whether the budget or the patience is spent.
    pub fn is_finished(&self, budget: Budget) -> bool {
        let Tally { generations, last_gain, .. } = self.state.tally;
        budget.evaluations.is_some_and(|limit| self.evaluations() >= limit)
            || budget.generations.is_some_and(|limit| generations >= limit)
            || self.problem.options.patience.is_some_and(|patience| generations - last_gain >= patience)
    }

    /// Starts the count towards `patience` again, so that a search which it ended can go on.
    pub fn renew_patience(&mut self) {
        self.state.tally.last_gain = self.state.tally.generations;
    }

    /// Offers a find from another search. It is refused if it breaks the limits, or if it does not
    /// have the score that is claimed when it is measured here.
    pub fn admit(&mut self, pattern: Pattern, claimed_score: u64) -> Result<(), Error> {
        self.problem.check(&pattern)?;
        let measurement = self.lab.engine().measure(pattern.cells());
        if self.problem.score(&measurement) != Some(claimed_score) {
            return Err(Error::Pattern(format!("the pattern does not score {claimed_score}, as was claimed")));
        }
        self.welcome(Operator::Migrant, pattern, measurement);
        Ok(())
    }

    fn welcome(&mut self, operator: Operator, pattern: Pattern, measurement: Measurement) {
        let (problem, State { breeder, tally, provisional }) = (&self.problem, &mut self.state);
        let mut find = Find::new(operator, Vec::new(), pattern, measurement);
        tally.last_id = provisional.as_ref().unwrap_or(tally).last_id;
        tally.number(&mut find);
        for tally in provisional.iter_mut().chain([tally]) {
            tally.last_id = find.id;
            tally.records.consider(&find, problem);
        }
        match breeder {
            Breeder::Classic(classic) => classic.welcome(find, problem),
            Breeder::Evolve(evolve) => evolve.welcome(find, problem),
            Breeder::Random => {}
        }
    }

    fn tally(&self) -> &Tally {
        self.state.provisional.as_ref().unwrap_or(&self.state.tally)
    }

    /// The options that it was made with.
    pub fn options(&self) -> &SearchOptions {
        &self.problem.options
    }

    /// Candidates whose fate has been determined, by simulation or from the cache.
    pub fn evaluations(&self) -> u64 {
        self.tally().evaluations
    }

    /// Search generations so far, of which the last may have been cut short.
    pub fn generations(&self) -> u64 {
        self.tally().generations
    }

    /// The best find ever seen: the highest score, and then the fewest cells.
    pub fn best(&self) -> Option<&Find> {
        self.top().next()
    }

    /// The best finds, best first. Variants of one history appear once.
    pub fn top(&self) -> impl Iterator<Item = &Find> {
        self.tally().records.top.iter()
    }

    /// The best find for each starting cell count, fewest cells first.
    pub fn best_by_cells(&self) -> impl Iterator<Item = &Find> {
        self.tally().records.by_cells.values()
    }

    /// A listed find's first parent, that one's first parent, and so on as far as they are kept.
    pub fn ancestry<'a>(&'a self, find: &'a Find) -> impl Iterator<Item = &'a Find> {
        self.tally().records.ancestry(find)
    }

    /// Everything needed to go on later, as JSON that every later release can restore.
    pub fn checkpoint(&self) -> String {
        serde_json::to_string(&(CHECKPOINT_VERSION, &self.problem.options, &self.state))
            .expect("the state is plain data")
    }

    /// Goes on from a [`checkpoint`](Self::checkpoint), exactly as if there had been no break.
    pub fn restore(checkpoint: &str) -> Result<Self, Error> {
        let version = checkpoint.strip_prefix('[').and_then(|rest| rest.split_once(',')?.0.parse::<u32>().ok());
        if let Some(version) = version.filter(|&version| version > CHECKPOINT_VERSION) {
            return Err(Error::Checkpoint(format!(
                "the checkpoint has version {version}, which is newer than this program; upgrade it"
            )));
        }
        let (_, options, state): (u32, _, _) = serde_json::from_str(checkpoint)
            .map_err(|error| Error::Checkpoint(format!("the checkpoint is damaged: {error}")))?;
        Self::assemble(options, state)
    }
}

impl std::fmt::Debug for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Search")
            .field("options", self.options())
            .field("evaluations", &self.evaluations())
            .finish_non_exhaustive()
    }
}
