// The report of a classic run, which is about its algorithm.
/* global run */
import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  LAPTOP,
  PHONE,
  clearDesk,
  desk,
  isOnScreen,
  methuselah,
  reaches,
  read,
  report,
  says,
  search,
  serve,
  shown,
  visit,
  written,
} from "./desk.mjs";

after(clearDesk);
const TEXTBOOK = "--strategy classic --box 7 --population 30 --generations 30";
const logged = search("logged", `${TEXTBOOK} --universe walls:40x30 --log-population`);

/** The rows of a run's population.csv for one generation, the fittest first. */
function loggedRows(folder, generation) {
  const [header, ...lines] = read(`${folder}/population.csv`).trim().split("\n");
  const columns = header.split(",");
  const asRow = (line) => Object.fromEntries(line.split(",").map((text, place) => [columns[place], Number(text)]));
  const rows = lines.map(asRow).filter((row) => row.generation === generation);
  return rows.sort((one, other) => other.fitness - one.fitness);
}

function showsGeneration(page, generation) {
  return says(page, "#selection-text", new RegExp(`^Search generation ${written(generation)} has`));
}

async function assertReadsBar(page, number, row) {
  const text = await page.textContent("#selection-bar");
  assert.ok(text.startsWith(`Bar ${number} of 30 has fitness ${written(row.fitness)}. `), text);
  assert.match(text, new RegExp(`drawn ${row.times_chosen} times?\\.$`));
}

test("the first screen is about the algorithm, and not about records, fingerprints or time", async () => {
  const result = search("lifespans", `${TEXTBOOK} --objective lifespan --selection tournament --elite 2`);
  const check = async (page) => {
    for (const part of ["#strategy", "#last-gain", "#settings", "#chart-score", "#chart-diversity canvas"]) {
      assert.ok(await isOnScreen(page, part), part);
    }
    for (const part of ["#published", "#fingerprint", "#chart-time"]) {
      assert.equal(await isOnScreen(page, part), false, part);
    }
    assert.equal(await page.textContent("#novelty"), "");
    assert.equal(await page.textContent("#strategy"), "classic (the textbook genetic algorithm)");
    const lastGain = `The best score last improved in search generation ${result.last_gain_generation} of 30.`;
    assert.equal(await page.textContent("#last-gain"), lastGain);
    const settings = /30 chromosomes.*fittest of 3 chromosomes.*chance of 50%.*Mutation\s*2%.*Elitism\s*2 chromosomes/s;
    assert.match(await page.innerText("#settings"), settings);
  };
  await visit(report("lifespans"), check, LAPTOP);
});

test("the report shows the last selection, and what the winner has from each parent", async () => {
  await visit(report("logged"), async (page) => {
    assert.equal(await page.locator("#selection rect").count(), 30);
    assert.match(await page.textContent("#selection-text"), /generation 30 has 30 chromosomes\..* in 60 draws/);
    const [both, fitter, other, mutated] = (await page.textContent("#family-text")).match(/\d+/g).map(Number);
    assert.equal(both + fitter + other + mutated, logged.best.initial_cells);
  });
});

test("a winner that was copied from one parent is shown with that one", async () => {
  const winner = search("copied", `${TEXTBOOK} --universe walls:40x30 --crossover-rate 0 --elite 2`).best;
  await visit(report("copied"), async (page) => {
    assert.match(await page.innerText("#settings"), /Crossover rate\s*0%/);
    assert.deepEqual(await page.locator("#family figcaption").allTextContents(), ["Parent", "Winner"]);
    const [kept, mutated] = (await page.textContent("#family-text")).match(/\d+/g).map(Number);
    assert.equal(kept + mutated, winner.initial_cells);
  });
});

test("a logged selection is stepped through, and its bars are read by keyboard, as the log has them", async () => {
  // The report is written again from the database, which must give the same.
  methuselah("report", "logged");
  await visit(report("logged"), async (page) => {
    assert.equal(await page.isVisible("#selection-note"), false);
    await page.click("#selection-back");
    await showsGeneration(page, 29);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Home");
    await showsGeneration(page, 1);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await showsGeneration(page, 2);

    const rows = loggedRows("logged", 2);
    await page.keyboard.press("Tab");
    await assertReadsBar(page, 1, rows[0]);
    await page.keyboard.press("ArrowRight");
    await assertReadsBar(page, 2, rows[1]);
    await page.keyboard.press("End");
    await assertReadsBar(page, 30, rows[29]);
  });
});

test("a tap reads a bar", async () => {
  const check = async (page) => {
    await page.locator("#selection rect").nth(4).tap({ force: true });
    await says(page, "#selection-bar", /^Bar 5 of/);
    await assertReadsBar(page, 5, loggedRows("logged", 30)[4]);
  };
  await visit(report("logged"), check, PHONE);
});

test("a long log is thinned to keep the page small, and the page says so", async () => {
  search("long", "--strategy classic --universe walls:8x8 --box 4 --population 400 --generations 400 --log-population");
  assert.ok(statSync(join(desk, "long/report.html")).size < 3_000_000);
  await visit(report("long"), async (page) => {
    assert.match(await page.textContent("#selection-note"), /only one search generation in 2, and the last/);
    await showsGeneration(page, 400);
    for (const generation of [399, 397]) {
      await page.click("#selection-back");
      await showsGeneration(page, generation);
    }
  });
});

test("a live selection can be held, stepped through and let go", async (t) => {
  const command = "search --strategy classic --box 7 --population 30 --time 1h --log-population --out live";
  const { url } = await serve(t, command);
  await visit(url, async (page) => {
    await page.waitForFunction(() => run.selection?.generation > 2);
    await page.click("#selection-hold");
    const heldText = await page.textContent("#selection-text");
    const latest = await page.evaluate(() => run.selection.generation);
    await page.waitForFunction((before) => run.selection.generation > before, latest);
    assert.equal(await page.textContent("#selection-text"), heldText);

    await page.locator("#selection-slider").fill("0");
    await showsGeneration(page, 1);
    await page.click("#selection-hold");
    const isFollowing = () => {
      const generation = run.selection.generation.toLocaleString("en");
      return document.getElementById("selection-text").textContent.includes(`generation ${generation} has`);
    };
    assert.ok(await page.evaluate(isFollowing));

    // The log has been built up from the updates, with no generation lost or doubled.
    const { generations, stride } = await page.evaluate(() => ({
      generations: run.selectionLog.map((json) => JSON.parse(json).generation),
      stride: run.logExtent.stride,
    }));
    assert.deepEqual(generations, [...generations.keys()].map((place) => 1 + place * stride));
  });
});

test("the report warns if many chromosomes reached the generation limit, and did not rank", async () => {
  search("limited", "--strategy classic --population 100 --generations 2 --max-generations 100");
  await visit(report("limited"), async (page) => {
    const warning = /^In the last search generation, \d+ of 100 candidates got no score, .* limit of 100 generations/;
    assert.match(await page.innerText("#warning"), warning);
  });
  await visit(report("logged"), async (page) => assert.equal(await page.isVisible("#warning"), false));
});

test("a winner by cells_at that has not settled shows no made-up figure, and no chart without data", async () => {
  const result = search("at-1200", `${TEXTBOOK} --fitness cells_at(1200) --max-generations 1200`);
  assert.equal(result.best.lifespan, null);
  await visit(report("at-1200"), async (page) => {
    assert.doesNotMatch(await page.innerText("body"), /null|NaN|undefined|lives 0|\b0 generations/);
    assert.match(await page.innerText("#figures"), /^Lifespan\s+unknown/);
    assert.match(await page.innerText("#census"), /has not settled/);
    for (const part of ["#chart-lifespan", "#chart-total", "#peak"]) {
      assert.equal(await page.isVisible(part), false, part);
    }
    await page.click("#end");
    await reaches(page, 1200);
    assert.equal(await shown(page, "#population"), result.score);
  });
  assert.equal(existsSync(join(desk, "at-1200/lifespan.svg")), false);
  assert.match(read("at-1200/population.svg"), /s population/);
});
