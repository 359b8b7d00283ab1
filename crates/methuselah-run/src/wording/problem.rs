//! What a search looks for, in words.

use crate::options::fitness;
use crate::text::count;
use methuselah::{Objective, Pattern, Rule, SearchOptions, Symmetry, Universe};

/// What the search maximises, in the user's own words.
pub fn goal(options: &SearchOptions) -> String {
    match (fitness(options), options.objective) {
        (Some(fitness), Objective::Diehard) => format!("{fitness} of a diehard"),
        (Some(fitness), _) => fitness,
        (None, objective) => objective.to_string(),
    }
}

/// What a pattern's score counts. The words follow "The score is".
pub fn score_meaning(options: &SearchOptions) -> String {
    if let Some(formula) = fitness(options) {
        return format!("the value of {formula}");
    }
    let meaning = match options.objective {
        Objective::Lifespan => "its lifespan, in generations",
        Objective::PeakCells => "the most live cells that it has at once",
        Objective::FinalCells => "the number of live cells that it has when it settles",
        Objective::Diehard => "the number of generations until it dies out",
        _ => "its total cells: its live cells, added up over its whole life",
    };
    meaning.into()
}

/// What the search looks for. The words follow "a pattern".
pub fn purpose(options: &SearchOptions) -> String {
    let aim = match (fitness(options), options.objective) {
        (Some(formula), Objective::Diehard) => {
            &format!("that dies out, and has the highest value of {formula}")
        }
        (Some(formula), _) => &format!("with the highest value of {formula}"),
        (_, Objective::Lifespan) => "that lives longest",
        (_, Objective::PeakCells) => "that reaches the most live cells at once",
        (_, Objective::FinalCells) => "that leaves the most cells at the end",
        (_, Objective::Diehard) => "that lives longest and then dies out completely",
        _ => "with the most live cells, added up over its whole life",
    };
    let (width, height) = options.box_size;
    let mut parts = vec![aim.into(), format!("starting in a box of {width}×{height}")];
    if let Some(cells) = options.max_cells {
        parts.push(format!("with at most {cells} cells"));
    }
    if let Some(cells) = options.max_mcps {
        parts.push(format!("with an MCPS of at most {cells}"));
    }
    if options.symmetry != Symmetry::C1 {
        parts.push(format!("with symmetry {}", options.symmetry));
    }
    if !options.excluded.is_empty() {
        parts.push("that does not end like a known pattern".into());
    }
    if options.rule != Rule::LIFE {
        parts.push(format!("under the rule {}", options.rule));
    }
    if let Some((width, height)) = options.universe.size() {
        let is_torus = matches!(options.universe, Universe::Torus(..));
        let edges = if is_torus {
            "whose edges are joined"
        } else {
            "with walls"
        };
        parts.push(format!("on a grid of {width}×{height} {edges}"));
    }
    parts.join(", ")
}

/// Says which of the box and the limit on cells a pattern is past, and by how much. The words follow
/// "the pattern". It is `None` if the pattern keeps to both.
pub(crate) fn excess(pattern: &Pattern, options: &SearchOptions) -> Option<String> {
    let (width, height) = options.box_size;
    let mut sides = Vec::new();
    for (own, most, word) in [
        (pattern.width(), u64::from(width), "wide"),
        (pattern.height(), u64::from(height), "tall"),
    ] {
        if own > most {
            sides.push(format!("{} too {word}", count(own - most, "cell")));
        }
    }
    let mut excesses = Vec::new();
    if !sides.is_empty() {
        let sides = sides.join(" and ");
        excesses.push(format!("is {sides} for the {width}×{height} box (--box)"));
    }
    if let Some(most) = options.max_cells
        && pattern.population() > most
    {
        let extra = count(pattern.population() - most, "live cell");
        excesses.push(format!("has {extra} more than --max-cells {most} allows"));
    }
    (!excesses.is_empty()).then(|| excesses.join(", and "))
}

/// Whether a pattern keeps to the box and to the limit on cells.
pub(crate) fn fits(pattern: &Pattern, options: &SearchOptions) -> bool {
    excess(pattern, options).is_none()
}

/// Someone who scores the final cells under a generation limit of their own most likely means the
/// population in that generation, which is another score.
pub(crate) fn final_cells_warning(options: &SearchOptions) -> Option<String> {
    let scores_final_cells = match fitness(options) {
        Some(formula) => formula == "final_cells",
        None => options.objective == Objective::FinalCells,
    };
    let limit = options.max_generations;
    (scores_final_cells && limit < SearchOptions::default().max_generations).then(|| {
        format!(
            "final cells are counted when a pattern settles, and not in generation {limit}; \
             to score the live cells in that generation, use --fitness 'cells_at({limit})'"
        )
    })
}

/// Each part of what a search looks for, after its option's name. Two searches have one problem
/// if all the parts are the same.
pub fn problem(options: &SearchOptions) -> [String; 8] {
    let score = match (fitness(options), options.objective) {
        (Some(formula), Objective::Diehard) => format!("objective diehard with fitness {formula}"),
        (Some(formula), _) => format!("fitness {formula}"),
        (None, objective) => format!("objective {objective}"),
    };
    let limit = |name: &str, value: Option<u64>| match value {
        Some(value) => format!("{name} {value}"),
        None => format!("no {name}"),
    };
    let (width, height) = options.box_size;
    [
        score,
        format!("box {width}x{height}"),
        limit("max-cells", options.max_cells),
        limit("max-mcps", options.max_mcps),
        format!("universe {}", options.universe),
        format!("rule {}", options.rule),
        format!("symmetry {}", options.symmetry),
        format!("max-generations {}", options.max_generations),
    ]
}

/// What the problem of `one` has in place of what that of `other` has. `None` if they are the same.
pub fn differences(one: &SearchOptions, other: &SearchOptions) -> Option<String> {
    let parts = problem(one).into_iter().zip(problem(other));
    let differences: Vec<String> = parts
        .filter(|(one, other)| one != other)
        .map(|(one, other)| format!("{one}, not {other}"))
        .collect();
    (!differences.is_empty()).then(|| differences.join(", and "))
}
