-- Format version 1. docs/runs.md describes each column.
CREATE TABLE run (
  options TEXT NOT NULL,
  evaluations INTEGER NOT NULL,
  generations INTEGER NOT NULL,
  seconds REAL NOT NULL,
  budget_seconds REAL,
  budget_evaluations INTEGER,
  budget_generations INTEGER,
  cluster TEXT
);

CREATE TABLE history (
  generation INTEGER PRIMARY KEY,
  evaluations INTEGER NOT NULL,
  best_total_cells INTEGER NOT NULL,
  mean_total_cells REAL NOT NULL,
  worst_total_cells INTEGER NOT NULL,
  best_lifespan INTEGER NOT NULL,
  mean_lifespan REAL NOT NULL,
  worst_lifespan INTEGER NOT NULL,
  diversity REAL NOT NULL,
  best_so_far INTEGER
);

CREATE TABLE finds (
  id INTEGER PRIMARY KEY,
  top_rank INTEGER,
  best_for_cells INTEGER NOT NULL,
  generation INTEGER NOT NULL,
  operator TEXT NOT NULL,
  parent INTEGER,
  other_parent INTEGER,
  rle TEXT NOT NULL,
  x INTEGER NOT NULL,
  y INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  lifespan INTEGER,
  period INTEGER,
  initial_cells INTEGER NOT NULL,
  final_cells INTEGER,
  peak_cells INTEGER,
  peak_generation INTEGER,
  total_cells INTEGER,
  ships INTEGER
);

CREATE TABLE checkpoint (
  state TEXT NOT NULL,
  crc32 INTEGER NOT NULL
);
