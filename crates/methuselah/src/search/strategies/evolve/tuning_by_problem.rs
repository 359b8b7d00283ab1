//! One table for each kind of problem. `profile.rs` chooses among them.
//!
//! The first table of each type has every value, and each other one lists where it differs from
//! that first. The `tuning` benchmark can try any other value.

use super::tuning::{
    ClusterSource, Lives, Mix, Objects, Passes, RoomExtent, Roots, Soups, Sweeps, TrackRecord,
    Tuning,
};

impl Tuning {
    /// Long lives from a box of up to 20×20.
    pub const NARROW_BOX: Self = Self {
        room: RoomExtent::TheBox,
        objects: Objects::Any,
        roots: Roots::SparingRoom,
        track_record: TrackRecord::Whole,
        sweeps: Sweeps::EverLarger,
        passes: Passes::One,
        steps_per_turn: 4.0,
        sweep_growth: 1.6,
        small_turn: 400_000.0,
        root_turns: 0.0,
        root_turns_per_niche: 0.12,
        finishing_turns_per_niche: 0.15,
        shortest_turn: 0.1,
        steady_finishing: 0.25,
        least_size: 4.0,
        least_breeding_size: 7.3,
        ample_size: 8.0,
        niche_width: 1.7,
        work_per_parent: 20_000.0,
        offers_per_job: 6,
        variant_lead: 0.25,
        tails_to_come: 4.0,
        tails_per_size: 0.4,
        first_children: 24,
        least_credited_delay: 0.2,
        breeding_penalty: 0.15,
        finishing_penalty: 0.05,
        first_tries_per_child: 8.0,
        most_tries_per_child: 300.0,
        finishing_tries_per_child: 1.0,
        breeding_most_gain: 2.0,
        breeding_tail_factor: 0.55,
        finishing_tail_factor: 1.5,
        arrival_span: 44,
        kept_room: 0.5,
        most_size_lost: 10.0,
        age_per_size: 2500.0,
        preview_loss: 70,
        least_root_loss: 55,
        first_look_up: 256,
        widening_turn: 2_000_000.0,
        work_per_packing: 6_000_000.0,
    };

    /// Long lives from a larger box. A long chain has room for no wasteful link, so niches are
    /// narrow and parents are chosen greedily. Roots and finishing are only two of its many stages.
    pub const WIDE_BOX: Self = Self {
        steps_per_turn: 2.0,
        sweep_growth: 2.0,
        root_turns_per_niche: 0.05,
        finishing_turns_per_niche: 0.08,
        steady_finishing: 0.06,
        least_breeding_size: 7.8,
        niche_width: 1.0,
        work_per_parent: 12_000.0,
        variant_lead: 1.0,
        tails_per_size: 1.0,
        first_children: 8,
        least_credited_delay: 0.3,
        breeding_penalty: 0.3,
        breeding_most_gain: 1.0,
        kept_room: 0.35,
        most_size_lost: 3.0,
        preview_loss: 100,
        ..Self::NARROW_BOX
    };

    /// A narrow box after widening. Its best parents had run out of objects, and the margin gives
    /// them more. Chains are then as in a wide box, but shorter,
    /// so finishing gets more of the work.
    pub const WIDENED_BOX: Self = Self {
        room: RoomExtent::WithMargin,
        track_record: TrackRecord::Recent,
        sweeps: Sweeps::Bounded,
        passes: Passes::Two,
        steps_per_turn: 2.0,
        root_turns_per_niche: 0.05,
        finishing_turns_per_niche: 0.3,
        shortest_turn: 0.2,
        steady_finishing: 0.15,
        least_breeding_size: 7.8,
        // A room of this size has thousands of children, which repay preparing their parent. Beyond
        // it, only lateness makes a child likelier to set a record.
        ample_size: 6.0,
        niche_width: 1.0,
        work_per_parent: 12_000.0,
        variant_lead: 1.0,
        tails_per_size: 1.0,
        first_children: 8,
        least_credited_delay: 0.3,
        breeding_penalty: 0.2,
        breeding_most_gain: 1.0,
        kept_room: 0.35,
        most_size_lost: 3.0,
        preview_loss: 100,
        ..Self::NARROW_BOX
    };

    /// Long lives on a small grid. Chaos soon runs out of space there, so chains are short.
    pub const CRAMPED_GRID: Self = Self {
        root_turns_per_niche: 0.6,
        tails_to_come: 1.0,
        tails_per_size: 0.05,
        breeding_penalty: 0.6,
        finishing_penalty: 0.6,
        ..Self::NARROW_BOX
    };

    /// Long lives of 10 to 20 cells in a narrow box. Such a chain runs out of cells before it runs
    /// out of room. Each parent has only a few dozen children, so all are run,
    /// and many parents are needed.
    pub const FEW_CELLS_IN_A_NARROW_BOX: Self = Self {
        objects: Objects::Cheap,
        roots: Roots::SparingCells,
        root_turns: 1.5,
        steady_finishing: 0.15,
        least_breeding_size: 7.5,
        ample_size: 5.0,
        work_per_parent: 5000.0,
        tails_per_size: 1.8,
        first_children: 200,
        first_tries_per_child: 1.0,
        most_tries_per_child: 1.0,
        kept_room: 0.1,
        most_size_lost: 30.0,
        first_look_up: 96,
        ..Self::NARROW_BOX
    };

    /// Long lives of 10 to 20 cells in a wide box, where parents are chosen more greedily.
    pub const FEW_CELLS_IN_A_WIDE_BOX: Self = Self {
        objects: Objects::Cheap,
        roots: Roots::SparingCells,
        steps_per_turn: 2.0,
        sweep_growth: 2.0,
        root_turns: 1.5,
        root_turns_per_niche: 0.05,
        finishing_turns_per_niche: 0.08,
        steady_finishing: 0.15,
        least_breeding_size: 7.5,
        ample_size: 5.0,
        work_per_parent: 5000.0,
        variant_lead: 1.0,
        tails_per_size: 1.8,
        first_children: 200,
        least_credited_delay: 0.3,
        breeding_penalty: 0.3,
        first_tries_per_child: 1.0,
        most_tries_per_child: 1.0,
        breeding_most_gain: 1.0,
        kept_room: 0.1,
        most_size_lost: 30.0,
        preview_loss: 100,
        first_look_up: 96,
        ..Self::NARROW_BOX
    };

    /// Diehards. They are short, so a parent is soon used up, and new roots matter more.
    pub const DIEHARD: Self = Self {
        root_turns: 1.5,
        root_turns_per_niche: 0.0,
        steady_finishing: 0.08,
        least_size: 3.0,
        least_breeding_size: 6.5,
        ample_size: 6.5,
        niche_width: 0.8,
        variant_lead: 1.0,
        tails_to_come: 0.0,
        tails_per_size: 1.2,
        first_children: 12,
        least_credited_delay: 0.9,
        breeding_penalty: 0.5,
        finishing_penalty: 0.4,
        most_tries_per_child: 40.0,
        finishing_tries_per_child: 8.0,
        breeding_most_gain: 0.7,
        breeding_tail_factor: 1.0,
        finishing_tail_factor: 1.0,
        arrival_span: 24,
        kept_room: 0.2,
        most_size_lost: 3.6,
        age_per_size: 400.0,
        preview_loss: 100,
        least_root_loss: 40,
        ..Self::NARROW_BOX
    };

    /// Diehards of up to 20 cells. Few roots last long without leaving much ash, so most of the
    /// work goes to finding them.
    pub const DIEHARD_OF_FEW_CELLS: Self = Self {
        objects: Objects::Cheap,
        roots: Roots::SlowToDie,
        root_turns: 3.0,
        root_turns_per_niche: 0.0,
        steady_finishing: 0.35,
        least_size: 3.0,
        least_breeding_size: 6.5,
        ample_size: 6.5,
        niche_width: 0.8,
        work_per_parent: 1000.0,
        offers_per_job: 30,
        variant_lead: 1.0,
        tails_to_come: 0.0,
        tails_per_size: 0.5,
        first_children: 200,
        least_credited_delay: 0.9,
        breeding_penalty: 0.5,
        finishing_penalty: 0.4,
        first_tries_per_child: 1.0,
        most_tries_per_child: 1.0,
        breeding_most_gain: 0.7,
        breeding_tail_factor: 1.0,
        finishing_tail_factor: 1.0,
        arrival_span: 24,
        kept_room: 0.05,
        most_size_lost: 8.0,
        age_per_size: 400.0,
        preview_loss: 100,
        least_root_loss: 40,
        ..Self::NARROW_BOX
    };
}

impl Mix {
    /// A box with room for late changes, which get nearly all the work.
    pub const CHAINS: Self = Self {
        soups: Soups::OfItsOwn,
        clusters: ClusterSource::Grown,
        lives: Lives::Run,
        soup_quota: 0.004,
        pieces_quota: 0.002,
        mutation_quota: 0.002,
        predecessor_quota: 0.002,
        predecessor_savings: 50_000.0,
        sweep_quota: 0.7,
        least_step: 30_000.0,
        least_job: 4000.0,
    };

    /// A small box under a symmetry. Activity reaches its room from several sides at once, so chains
    /// are short, and with some symmetries soups do better. Most of the work follows whichever
    /// makes the top finds.
    pub const CHAINS_OR_SOUPS: Self = Self {
        soups: Soups::AsRandomDoes,
        soup_quota: 0.15,
        sweep_quota: 0.15,
        ..Self::CHAINS
    };

    /// Long lives of 11 to 20 cells, for which a chain of cheap objects does best.
    pub const CHEAP_CHAINS: Self = Self {
        clusters: ClusterSource::Listed,
        lives: Lives::Cached,
        soup_quota: 0.002,
        pieces_quota: 0.03,
        mutation_quota: 0.01,
        predecessor_quota: 0.005,
        sweep_quota: 0.8,
        ..Self::CHAINS
    };

    /// Diehards of 11 to 20 cells.
    pub const CHEAP_DYING_CHAINS: Self = Self {
        clusters: ClusterSource::Listed,
        lives: Lives::Cached,
        soup_quota: 0.002,
        pieces_quota: 0.1,
        mutation_quota: 0.01,
        predecessor_quota: 0.005,
        sweep_quota: 0.6,
        ..Self::CHAINS
    };

    /// So few cells that hardly any root leaves enough of them for an object.
    pub const RARE_CHAINS: Self = Self {
        clusters: ClusterSource::Listed,
        lives: Lives::Cached,
        soup_quota: 0.002,
        pieces_quota: 0.7,
        mutation_quota: 0.01,
        predecessor_quota: 0.005,
        sweep_quota: 0.2,
        ..Self::CHAINS
    };

    /// So few cells that nothing can be added to a parent, and small clusters do best.
    pub const CLUSTERS: Self = Self {
        clusters: ClusterSource::Listed,
        lives: Lives::Cached,
        soup_quota: 0.002,
        pieces_quota: 0.6,
        mutation_quota: 0.05,
        predecessor_quota: 0.03,
        sweep_quota: 0.02,
        ..Self::CHAINS
    };

    /// A box of up to 9×9, in which a root leaves little room, and soups do best.
    pub const SOUPS: Self = Self {
        soups: Soups::AsRandomDoes,
        soup_quota: 0.97,
        pieces_quota: 0.001,
        mutation_quota: 0.003,
        predecessor_quota: 0.003,
        sweep_quota: 0.001,
        predecessor_savings: 200_000.0,
        least_step: 200_000.0,
        least_job: 10_000.0,
        ..Self::CHAINS
    };

    /// A box of up to 6×6, in which most soups have the life of some other.
    pub const RECURRING_SOUPS: Self = Self {
        lives: Lives::Cached,
        ..Self::SOUPS
    };

    /// The score is the population of a fixed generation, which a late change seldom comes in time
    /// for. The work goes to soups, and to mutations of the best finds.
    pub const MUTATIONS: Self = Self {
        soup_quota: 0.3,
        mutation_quota: 0.5,
        predecessor_quota: 0.0,
        sweep_quota: 0.003,
        ..Self::CHAINS
    };
}
