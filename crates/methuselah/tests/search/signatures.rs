//! One hash for each kind of problem pins all that `evolve` finds. A commit that changes one on
//! purpose says why.

use super::*;
use std::fmt::Write;

/// A release whose signatures differ from the last one's has a higher version of `evolve`.
const VERSION: u32 = 4;

struct Case {
    name: &'static str,
    /// How it differs from a search for lifespan in a box of 32, with seed 1.
    change: fn(&mut SearchOptions),
    evaluations: u64,
    signature: u64,
}

const CASES: &[Case] = &[
    Case {
        name: "wide box",
        change: |_| (),
        evaluations: 40_000,
        signature: 0xdee2_821c_9c8a_c2e2,
    },
    Case {
        name: "small box",
        change: |options| options.box_size = (16, 16),
        evaluations: 60_000,
        signature: 0x7ddc_977d_af3c_5e18,
    },
    Case {
        name: "tiny box",
        change: |options| options.box_size = (6, 6),
        evaluations: 4000,
        signature: 0x8e3e_2948_bba9_0386,
    },
    Case {
        name: "few cells",
        change: |options| {
            options.box_size = (10, 10);
            options.max_cells = Some(8);
        },
        evaluations: 10_000,
        signature: 0x17fe_4188_426c_b174,
    },
    Case {
        name: "cheap objects",
        change: |options| options.max_cells = Some(16),
        evaluations: 20_000,
        signature: 0x3c08_e438_f897_6d8f,
    },
    Case {
        name: "soups",
        change: |options| options.box_size = (8, 8),
        evaluations: 6000,
        signature: 0x476b_a9b8_1ab9_2f68,
    },
    Case {
        name: "diehard",
        change: |options| {
            options.box_size = (20, 20);
            options.objective = Objective::Diehard;
        },
        evaluations: 20_000,
        signature: 0xa57b_75c5_a5ec_a43c,
    },
    Case {
        name: "walls",
        change: |options| {
            options.universe = Universe::Walls(80, 60);
            options.objective = Objective::TotalCells;
        },
        evaluations: 8000,
        signature: 0x00a1_d840_8ed6_acd4,
    },
    Case {
        name: "few dying cells",
        change: |options| {
            options.objective = Objective::Diehard;
            options.max_cells = Some(10);
        },
        evaluations: 400_000,
        signature: 0x6293_0b99_4198_f9f8,
    },
    Case {
        name: "tiny box between walls",
        change: |options| {
            options.universe = Universe::Walls(40, 30);
            options.box_size = (7, 7);
        },
        evaluations: 4000,
        signature: 0x1684_b57e_d904_b165,
    },
    Case {
        name: "symmetry",
        change: |options| options.symmetry = Symmetry::C2Corner,
        evaluations: 4000,
        signature: 0x182c_1c10_591a_40a8,
    },
    Case {
        name: "symmetry in a small box",
        change: |options| {
            options.symmetry = Symmetry::C2Corner;
            options.box_size = (16, 16);
        },
        evaluations: 4000,
        signature: 0x4ba2_0f4a_05d1_4265,
    },
    Case {
        name: "formula",
        change: |options| options.fitness = "lifespan / initial_cells".parse().ok(),
        evaluations: 5000,
        signature: 0xe9b0_fc63_ad4f_981e,
    },
    Case {
        name: "fixed generation",
        change: |options| options.fitness = "cells_at(100)".parse().ok(),
        evaluations: 3000,
        signature: 0x8dea_8977_f68c_789b,
    },
    Case {
        name: "another rule",
        change: |options| {
            options.rule = "B36/S23".parse().unwrap();
            options.max_generations = 12_000;
        },
        evaluations: 8000,
        signature: 0x2aca_27ff_aafd_b7bd,
    },
    Case {
        name: "starting pattern",
        change: |options| options.from = vec!["b2o$2o$bo!".parse().unwrap()],
        evaluations: 10_000,
        signature: 0xc87c_658d_2262_f17c,
    },
    Case {
        name: "shrinking",
        change: |options| {
            options.from = vec!["3o3b2o$2bo$bo!".parse().unwrap()];
            options.box_size = (5, 5);
        },
        evaluations: 200,
        signature: 0x9f0a_ac61_91de_be88,
    },
];

/// A search in a narrow box is widened after a few core-seconds,
/// which none of the other cases lasts.
const WIDENED: Case = Case {
    name: "widened",
    change: |options| options.box_size = (16, 16),
    evaluations: 8_500_000,
    signature: 0x0424_a1f5_3368_0d90,
};

/// FNV-1a, which unlike the standard library's hash is the same in every release of Rust.
fn hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// A line for each row of a search's history, and for each of its best finds and their ancestors.
fn description(search: &Search, history: &[Generation]) -> String {
    let mut text = String::new();
    for row in history {
        let figures = (
            row.evaluations,
            row.score_so_far,
            row.mean_lifespan,
            row.mean_total_cells,
            row.diversity,
        );
        writeln!(text, "{figures:?}").unwrap();
    }
    for best in search.top().chain(search.best_by_cells()) {
        for find in search.ancestry(best).chain([best]) {
            let pattern = find.pattern();
            writeln!(
                text,
                "{} {} {pattern:?} {:?}",
                find.id(),
                find.operator(),
                find.score()
            )
            .unwrap();
        }
    }
    text
}

impl Case {
    /// Runs the search. If its signature has changed,
    /// a line with the new one is added to `changes`.
    fn run(&self, changes: &mut String) -> Search {
        let mut options = SearchOptions::default();
        options.objective = Objective::Lifespan;
        options.box_size = (32, 32);
        options.seed = 1;
        (self.change)(&mut options);
        let mut search = Search::new(options).unwrap();
        let history = finish(&mut search, self.evaluations);
        assert!(
            search
                .checkpoint()
                .contains(&format!("\"strategy_version\":{VERSION},"))
        );
        let signature = hash(&description(&search, &history));
        if signature != self.signature {
            writeln!(changes, "{}: {signature:#018x}", self.name).unwrap();
        }
        search
    }
}

#[test]
fn evolve_finds_what_it_has_found() {
    let mut changes = String::new();
    for case in CASES {
        case.run(&mut changes);
    }
    assert!(
        changes.is_empty(),
        "these signatures have changed:\n{changes}"
    );
}

#[test]
fn the_widened_search_finds_what_it_has_found() {
    let mut changes = String::new();
    let search = WIDENED.run(&mut changes);
    assert!(
        search
            .top()
            .any(|find| find.operator() == Operator::Packing),
        "the search has packed no find, so this case does not pin packing"
    );
    assert!(changes.is_empty(), "this signature has changed:\n{changes}");
}
