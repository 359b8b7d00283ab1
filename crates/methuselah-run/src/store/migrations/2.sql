-- From format version 1 to 2. A new run starts from 1.sql too.
ALTER TABLE run ADD COLUMN sources TEXT NOT NULL DEFAULT '[]';
ALTER TABLE run ADD COLUMN log_population INTEGER NOT NULL DEFAULT 0;

ALTER TABLE history ADD COLUMN best_score NUMERIC;
ALTER TABLE history ADD COLUMN mean_score REAL;
ALTER TABLE history ADD COLUMN worst_score NUMERIC;
ALTER TABLE history ADD COLUMN complete INTEGER NOT NULL DEFAULT 1;

-- Version 1 kept a generation's scores only where they were these figures.
UPDATE history SET (best_score, mean_score, worst_score) = (best_lifespan, mean_lifespan, worst_lifespan)
WHERE (SELECT options ->> 'objective' FROM run) = 'lifespan';
UPDATE history SET (best_score, mean_score, worst_score) = (best_total_cells, mean_total_cells, worst_total_cells)
WHERE (SELECT options ->> 'objective' FROM run) = 'total-cells';
UPDATE history SET complete = 0
WHERE generation = (SELECT state ->> '$[2].provisional.generations' FROM checkpoint WHERE json_valid(state));

ALTER TABLE finds ADD COLUMN score NUMERIC;

CREATE TABLE population (
  generation INTEGER NOT NULL,
  id INTEGER NOT NULL,
  rle TEXT NOT NULL,
  fitness NUMERIC,
  probability REAL NOT NULL,
  times_chosen INTEGER NOT NULL,
  parent INTEGER,
  other_parent INTEGER,
  x INTEGER NOT NULL,
  y INTEGER NOT NULL
);
