// The page's data, as `src/report/data.rs` writes it. A test checks real reports against these types.

export type Cell = [x: number, y: number];

/** The fields of `measure --json`. */
export interface Figures {
  outcome: string;
  lifespan: number | null;
  period: number | null;
  initial_cells: number;
  final_cells: number | null;
  peak_cells: number | null;
  peak_generation: number | null;
  total_cells: number | null;
  ships: number | null;
  rle: string;
  width: number;
  height: number;
  rule: string;
  universe: string;
  x: number;
  y: number;
  limit: string | null;
  relative_of: string | null;
  fingerprint: string | null;
  best_known: { lifespan: number; name: string; source: string } | null;
}

/** An object that an ancestor was given. */
export interface LateChange {
  /** The ancestor's. */
  id: number;
  /** Until this generation the ancestor is just its parent and the object. */
  untouchedUntil: number;
  cells: Cell[];
  /** The parent's lifespan. */
  before: number | null;
  /** The ancestor's own. */
  after: number | null;
}

export interface Find {
  id: number;
  generation: number;
  operator: string;
  /** The operator's. */
  meaning: string;
  parents: number[];
  score: number | null;
  figures: Figures;
  /** As RLE, with its comments. */
  file: string | null;
  /** The earliest first. A number is a key of the run's `lateChanges`; the top finds have none. */
  changes: (LateChange | number)[];
}

/** A row of `methuselah records`. */
export interface PublishedRecord {
  outcome: string;
  cells: number;
  width: number;
  height: number;
  lifespan: number;
  name: string;
  source: string;
}

/** The last one is what it starts from. */
export type Yardstick = [name: string, lifespan: number, origin: string];

/** The columns of history.csv. */
export type HistoryRow = Record<string, number | null>;

/** How the classic algorithm chose its parents in one generation. */
export interface Selection {
  generation: number;
  size: number;
  draws: number;
  /** The fittest first. */
  members: [fitness: number | null, probability: number, timesChosen: number][];
}

/** What lets the player show any generation of a long life at once. It may end before the life does. */
export interface Replay {
  /** Each has the cells that differ from the last one's, with the corner of their bounding box. */
  keyframes: { generation: number; x: number; y: number; rle: string }[];
  /** Populations, at even intervals from generation 0. */
  curve: number[];
}

export interface Run {
  title: string;
  /** The same for every sitting of one run. */
  identity: number;
  live: boolean;
  status: string;
  error: string | null;
  island: boolean;
  repeatable: boolean;
  objective: string;
  purpose: string;
  /** For a run in which nothing ranks. */
  remedy: string;
  /** Those of the user's own, by role and name. */
  functions: string | null;
  /** What an exhaustive search has shown so far. */
  proof: string | null;
  /** The best published pattern of the winner's kind that is no larger. */
  bestKnown: PublishedRecord | null;
  yardsticks: Yardstick[];
  /** What must be said of published figures. */
  caveat: string;
  options: [flag: string, value: string][];
  box: [width: number, height: number];
  command: string;
  evaluations: number;
  generations: number;
  seconds: number;
  /** Each rise of the best score, over all sittings. */
  gains: [seconds: number, score: number][];
  history: HistoryRow[];
  top: Find[];
  byCells: Find[];
  /** How many of those there are in all. */
  cellCounts: number;
  /** Oldest first, ending with the winner. */
  ancestry: Find[];
  /** The winner's. */
  parents: Find[];
  lateChanges: Record<string, LateChange>;
  selection: Selection | null;
  census: { apgcode: string; name: string | null; count: number }[];
  censusSkipped: boolean;
  /** Of the winner. */
  replay: Replay | null;
}
