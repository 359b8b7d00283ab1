// What a saved report says of its run, and the data that it says it from.
/* global charts, run */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { after, test } from "node:test";
import {
  LAPTOP,
  PHONE,
  clearDesk,
  desk,
  isOnScreen,
  methuselah,
  report,
  search,
  shown,
  visit,
  write,
  written,
} from "./desk.mjs";

after(clearDesk);
const firstSitting = search("evolved", "--objective lifespan --box 32 --evaluations 3000");
const evolved = JSON.parse(methuselah("resume", "evolved", "--evaluations", "30000", "--json", "--quiet"));
const { best } = evolved;
search("walled", "--strategy classic --universe walls:80x60 --box 7 --population 30 --generations 5 --log-population");

test("the first screen says what was sought and how, and what is published, on a phone too", async () => {
  const everywhere = ["#opening", "#strategy", "#score", "#comparison", "#last-gain"];
  const screens = [
    { settings: PHONE, parts: everywhere },
    { settings: LAPTOP, parts: [...everywhere, "#play", "#fit"] },
  ];
  for (const { settings, parts } of screens) {
    const check = async (page) => {
      for (const part of parts) assert.ok(await isOnScreen(page, part), part);
      assert.equal(await shown(page, "#score"), best.lifespan);
      assert.match(await page.textContent("#strategy"), /^evolve /);
    };
    await visit(report("evolved"), check, settings);
  }
});

test("a published figure has its category and its source, and no verdict", async () => {
  await visit(report("evolved"), async (page) => {
    const { lifespan, name, source } = best.best_known;
    const comparison = await page.innerText("#comparison");
    const figure = `within a box of 32×32 lasts ${written(lifespan)} generations (${name})`;
    assert.ok(comparison.includes(figure), comparison);
    assert.ok(comparison.includes(source));
    assert.match(comparison, /no list for a box larger than 20×20/);
    assert.doesNotMatch(await page.innerText("body"), /longer than|as long as|% of|beats|How long is that/i);
  });
});

test("a search for another score, under a symmetry or on a grid is set beside nothing", async () => {
  search("total", "--objective total-cells --evaluations 300");
  search("mirrored", "--objective lifespan --symmetry C2_4 --evaluations 300");
  search("on-grid", "--objective lifespan --universe walls:80x60 --evaluations 300");
  for (const folder of ["total", "mirrored", "on-grid"]) {
    await visit(report(folder), async (page) => assert.doesNotMatch(await page.innerText("body"), /published/i));
  }
});

test("the report says whether the winner is new, and names a relative as text", async () => {
  await visit(report("evolved"), async (page) => {
    assert.match(await page.textContent("#novelty"), /does not end like any famous pattern/);
    assert.ok((await page.textContent("#fingerprint")).includes(best.fingerprint));
  });
  write("mine.rle", `#N <b>Mine</b>\n${best.rle}`);
  search("again", "--from evolved/best.rle --known mine.rle --evaluations 1");
  await visit(report("again"), async (page) => {
    const novelty = "It is not new: it ends in the same way as <b>Mine</b> (mine.rle).";
    assert.equal(await page.textContent("#novelty"), novelty);
  });
});

test("a pattern that would win, but does not fit the box, is told with its file", async () => {
  write("acorn.rle", "bo$3bo$2o2b3o!");
  search("too-large", "--from acorn.rle --objective lifespan --box 3 --generations 1");
  await visit(report("too-large"), async (page) => {
    const verdict = await page.innerText("#start-verdict");
    assert.match(verdict, /it is 4 cells too wide for the 3×3 box/);
    assert.match(verdict, /set aside 1 pattern that scored well but did not fit the box\..* too-large\/unpacked\.rle/);
    assert.match(verdict, /It scores 5,206, and would win if it fitted\./);
    assert.equal(await page.textContent("#start-verdict code >> nth=-1"), "methuselah resume");
    assert.ok(await isOnScreen(page, "#stage"), "the sentences leave room for the player");
  }, LAPTOP);
});

test("a given soup that was not beaten is told as given, and not as a gain", async () => {
  search("soups", "--strategy random --objective lifespan --evaluations 500");
  search("from-soup", "--from soups/best.rle --objective lifespan --evaluations 1");
  await visit(report("from-soup"), async (page) => {
    const verdict =
      /scores \d+,\d{3}, and the search did not improve on it\.\s+The winner is taken unchanged from best\.rle/;
    assert.match(await page.innerText("#start-verdict"), verdict);
    assert.match(await page.innerText("#story"), /^It was given to the search.* It comes from best\.rle/);
    assert.doesNotMatch(await page.innerText("body"), /not a random soup|last improved/);
  });
});

test("the report gives the rate and the last gain, and charts the best by time across a resume", async () => {
  await visit(report("evolved"), async (page) => {
    const effort = /^The search tried 30,000 candidates in .* That took [^,]+ s, at [\d,]+ candidates a second/;
    assert.match(await page.textContent("#summary"), effort);
    assert.match(await page.textContent("#last-gain"), /^The best score last improved after/);
    assert.doesNotMatch(await page.textContent("#last-gain"), /run for 0\.0 s since/);

    const isLogarithmic = await page.evaluate(() => charts.get("chart-time").plot.scales.x.distr === 3);
    const [times, scores] = await page.evaluate(() => charts.get("chart-time").plot.data);
    assert.ok(isLogarithmic);
    assert.equal(scores.at(-1), best.lifespan);
    assert.equal(times.at(-2), evolved.last_gain_seconds);
    assert.ok(times[0] <= firstSitting.seconds);
    assert.ok(evolved.last_gain_seconds > firstSitting.seconds);
    assert.ok(Math.abs(times.at(-1) - evolved.seconds) < 0.002);
  });
});

test("a run on a grid is told in plain words", async () => {
  await visit(report("walled"), async (page) => {
    assert.match(await page.textContent("#opening"), /on a grid of 80×60 with walls/);
    assert.equal(await page.textContent("#score-unit"), "live cells, added up over its life");
  });
});

test("an exhaustive run is finished only when it has tried every pattern", async () => {
  search("part", "--strategy exhaustive --objective lifespan --box 5 --evaluations 2000");
  await visit(report("part"), async (page) => {
    assert.equal(await page.textContent("#status"), "stopped");
    assert.match(await page.textContent("#last-gain"), /of the 33,554,431 patterns/);
    const ending = "The search ended because its budget of 2,000 candidates was spent.";
    assert.equal(await page.textContent("#ending"), ending);
  });
  search("whole", "--strategy exhaustive --objective lifespan --box 3");
  await visit(report("whole"), async (page) => {
    assert.equal(await page.textContent("#status"), "finished");
    assert.equal(await page.textContent("#ending"), "The search ended because it has tried every pattern.");
  });
});

test("a run in which nothing ranks says so, with the remedy and no empty lists or charts", async () => {
  search("barren", "--objective diehard --strategy random --density 1 --box 2 --evaluations 5");
  await visit(report("barren"), async (page) => {
    assert.match(await page.textContent("#empty"), /none died out; try/);
    assert.doesNotMatch(await page.innerText("main"), /winner leaves|Top finds|ancestry/);
    assert.equal(await page.locator(".uplot").count(), 0);
  });
});

test("a command in a sentence is shown as code, without its backticks", async () => {
  search("unlogged", "--strategy classic --box 5 --population 10 --generations 2");
  await visit(report("unlogged"), async (page) => {
    assert.equal(await page.textContent("#selection-note code"), "--log-population");
  });
  for (const folder of ["evolved", "walled", "unlogged"]) {
    await visit(report(folder), async (page) => assert.doesNotMatch(await page.innerText("body"), /`/));
  }
});

test("the data of real reports has the types that the page declares, and no other field", async () => {
  const types = JSON.stringify(resolve("crates/methuselah-run/web/data.js"));
  const lines = [`import type { Run } from ${types};`];
  for (const name of ["evolved", "walled"]) {
    await visit(report(name), async (page) => {
      lines.push(`export const ${name}: Run = ${await page.evaluate(() => JSON.stringify(run))};`);
    });
  }
  write("reports.ts", lines.join("\n"));
  const options = ["--strict", "--noEmit", "--module", "preserve", "reports.ts"];
  const checked = spawnSync(resolve("node_modules/.bin/tsc"), options, { cwd: desk, encoding: "utf8" });
  assert.equal(checked.status, 0, checked.stdout.slice(0, 2000));
});

test("a printed report shows the pictures that nobody has scrolled to", async () => {
  const countBlank = () => {
    const isBlank = (canvas) => !canvas.getContext("2d").getImageData(0, 0, 192, 192).data.some(Boolean);
    return [...document.querySelectorAll("#ancestry canvas")].filter(isBlank).length;
  };
  const print = async (page) => {
    assert.ok((await page.evaluate(countBlank)) > 0);
    await page.pdf();
    assert.equal(await page.evaluate(countBlank), 0);
  };
  await visit(report("evolved"), print, PHONE);
});
