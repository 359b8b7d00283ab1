//! What the tests of the parts share.

mod changes;
mod contracts;
mod device;
mod families;
mod filters;
mod objects;
mod packing;
mod pipeline;
mod previews;
mod scheduling;
mod selection;
mod short_cuts;

use super::changes::{Changes, List, Order, SharedPast, Site};
use super::filters::Filter;
use super::goals::{ChildLife, ChildRun, End};
use super::jobs::appraisal::Lineage;
use super::jobs::context::Context;
use super::jobs::prepared::{Prepared, empty_box};
use super::jobs::trials::Trials;
use super::objects::{Margin, Object, Room, Shape, strips};
use super::pipeline::empty_niches;
use super::population::{Cursor, Descent, Histories, NicheId, Parent, Promise};
use super::profile::{Phase, Profile};
use super::recipe::Recipe;
use super::screen::Likeness;
use super::sources::{Request, Source};
use crate::life::{Engine, Measurement, unobserved};
use crate::pattern::{Cell, Pattern, Rect, Rule, Universe};
use crate::search::archive::Archive;
use crate::search::cache::Cache;
use crate::search::rng::Rng;
use crate::search::share::Share;
use crate::search::strategies::problem;
use crate::testing::*;
use crate::{Objective, Operator, SearchOptions, Simulation, Symmetry};
use families::{Family, for_each_family};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;
use std::sync::Arc;

const ROOT: Descent = Descent {
    operator: Operator::Core,
    parent: None,
    origin: None,
    diverges_at: None,
};
const R_PENTOMINO: &str = "b2o$2o$bo!";
const ACORN: &str = "bo$3bo$2o2b3o!";
/// These ten cells grow into a switch engine.
const SWITCH_ENGINE: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";

/// An observer that never ends a run.
fn go_on(_: &Engine) -> ControlFlow<()> {
    Continue(())
}

fn measure(engine: &mut Engine, pattern: &Pattern) -> Measurement {
    unobserved(|observer| engine.measure(pattern.cells(), observer))
}

/// The cells in the order that the naive simulator keeps them in.
fn in_order(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    fitted(cells.into_iter().collect(), Universe::Plane)
}

/// The generations of some cells on the plane, by the naive simulator.
fn naive_life(cells: &[Cell], rule: Rule) -> impl Iterator<Item = Vec<Cell>> + use<> {
    naive::history(in_order(cells.to_vec()), rule, Universe::Plane)
}

fn naive_generation(cells: &[Cell], rule: Rule, generation: usize) -> Vec<Cell> {
    naive_life(cells, rule).nth(generation).unwrap()
}

/// A generation of a pattern in the context's rule and universe, with no snapshot or short cut.
fn simulated(pattern: &Pattern, generation: u64, context: &Context) -> Pattern {
    let options = &context.setup.problem.options;
    let mut simulation = Simulation::new(pattern, options.rule, options.universe).unwrap();
    simulation.advance(generation).unwrap();
    simulation.pattern()
}

fn is_within_rounded_reach((x, y): Cell, cells: &[Cell]) -> bool {
    let is_near = |&(other_x, other_y): &Cell| (x - other_x).pow(2) + (y - other_y).pow(2) <= 5;
    cells.iter().any(is_near)
}

fn options(rule: &str, universe: &str, symmetry: &str, side: u32) -> SearchOptions {
    SearchOptions {
        rule: rule.parse().unwrap(),
        universe: universe.parse().unwrap(),
        symmetry: symmetry.parse().unwrap(),
        box_size: (side, side),
        objective: Objective::Lifespan,
        max_generations: 20_000,
        ..SearchOptions::default()
    }
}

/// A search for long lives in Life, on the plane.
fn life_in_box(side: u32) -> SearchOptions {
    options("Life", "plane", "C1", side)
}

fn small_box(rule: &str) -> SearchOptions {
    SearchOptions {
        box_size: (20, 19),
        ..options(rule, "plane", "C1", 20)
    }
}

/// Between them, their recipes have every part but those of diehards and of few cells.
fn long_life_problems() -> [SearchOptions; 9] {
    [
        options("B3/S23", "plane", "C1", 44),
        options("B3/S23", "plane", "C1", 20),
        options("B36/S23", "plane", "C1", 44),
        options("B36/S23", "plane", "C1", 20),
        options("B3/S23", "walls:90x61", "C1", 44),
        options("B3/S23", "torus:50x44", "C1", 44),
        options("B3/S23", "plane", "C2_4", 44),
        options("tlife", "plane", "C1", 20),
        options("LeapLife", "plane", "C1", 44),
    ]
}

/// Gives a test the context of a search that has learnt nothing yet. It is widened, if it can be.
fn with_context(options: SearchOptions, test: impl FnOnce(&Context, &mut Engine)) {
    let problem = &problem(options).unwrap();
    let recipe = &Recipe::new(problem, Profile::of(problem, Phase::Widened));
    let setup = recipe.setup(problem);
    let context = Context {
        setup,
        recipe,
        archive: &Archive::default(),
        given: Vec::new(),
        costs: &Default::default(),
        cache: &Cache::default(),
        packer: &Default::default(),
        histories: &Default::default(),
        thresholds: vec![f64::MIN; empty_niches(setup).count()],
        share: Share::ALL,
        stop: &|| false,
    };
    test(&context, &mut Engine::new(problem.setting));
}

fn request<'a>(context: &Context<'a>, find: Option<&'a Pattern>) -> Request<'a> {
    let area = context.setup.problem.frame.area;
    Request {
        setup: context.setup,
        area,
        near: area.corner(),
        find,
    }
}

fn empty_past(context: &Context, engine: &mut Engine) -> Arc<SharedPast> {
    let corner = context.setup.problem.frame.area.corner();
    Arc::new(empty_box(engine, corner, context))
}

/// A pattern as a root, with its top-left cell at `corner`.
fn root_at(rle: &str, corner: Cell) -> Object {
    Object::root(&rle.parse::<Pattern>().unwrap().placed(corner))
}

/// Runs one child, when the histories that are `known` are all that there are.
fn life_of(
    past: &SharedPast,
    object: &Object,
    filters: &[Filter],
    known: &Histories,
    context: &Context,
    engine: &mut Engine,
) -> ChildLife {
    let child = &mut ChildRun::new(past, filters, context.setup);
    let goal = &context.recipe.goal;
    goal.run(engine, &mut go_on, child, object, known).unwrap()
}

/// The likely figures of a life that was run to its end.
fn figures_of(life: &ChildLife) -> Option<Measurement> {
    match &life.end {
        End::Ran(estimate) => Some(estimate.likely),
        End::Dropped(_) | End::Unchanged => None,
    }
}

fn shapes_of(lots: Range<usize>, context: &Context) -> impl Iterator<Item = Shape> {
    let library = &context.setup.sample.library;
    lots.flat_map(move |lot| (0..).map_while(move |place| library.shape(lot, place)))
}

fn order(count: usize) -> Order {
    Order {
        count,
        most_work: f64::INFINITY,
        share: Share::ALL,
    }
}

fn objects_of(changes: &Changes) -> Vec<Object> {
    let numbers = 0..changes.len();
    numbers.map(|number| changes.get(number).object()).collect()
}

/// The next changes of a list, without their images.
fn take(
    list: &List,
    order: Order,
    cursor: &mut Cursor,
    site: &Site,
    context: &Context,
) -> Vec<Object> {
    objects_of(&list.take(order, cursor, site, context.setup))
}

fn first_changes(prepared: &Prepared, count: usize, context: &Context) -> Vec<Object> {
    let cursor = &mut Cursor::default();
    take(
        &prepared.list,
        order(count),
        cursor,
        &prepared.past.site,
        context,
    )
}

fn cells_of_each(objects: &[Object]) -> Vec<Vec<Cell>> {
    objects
        .iter()
        .map(|object| in_order(object.cells.clone()))
        .collect()
}

fn are_distinct(objects: &[Object]) -> bool {
    BTreeSet::from_iter(cells_of_each(objects)).len() == objects.len()
}
