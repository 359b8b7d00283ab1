-- From format version 2 to 3.
ALTER TABLE run ADD COLUMN recovered TEXT NOT NULL DEFAULT '[]';
ALTER TABLE run ADD COLUMN gains TEXT NOT NULL DEFAULT '[]';
ALTER TABLE run ADD COLUMN known TEXT;

-- Diversity may be null. SQLite can drop a constraint only with its table.
CREATE TEMP TABLE old_history AS SELECT * FROM history;
DROP TABLE history;
CREATE TABLE history (
  generation INTEGER PRIMARY KEY,
  evaluations INTEGER NOT NULL,
  best_total_cells INTEGER NOT NULL,
  mean_total_cells REAL NOT NULL,
  worst_total_cells INTEGER NOT NULL,
  best_lifespan INTEGER NOT NULL,
  mean_lifespan REAL NOT NULL,
  worst_lifespan INTEGER NOT NULL,
  diversity REAL,
  best_so_far INTEGER,
  best_score NUMERIC,
  mean_score REAL,
  worst_score NUMERIC,
  complete INTEGER NOT NULL DEFAULT 1
);
INSERT INTO history SELECT * FROM old_history;
DROP TABLE old_history;
