// The charts of a saved report: reading and zooming them, and what happens where they cannot be drawn.
/* global charts, run, uPlot */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  PHONE,
  clearDesk,
  dragAcross,
  legend,
  reaches,
  read,
  report,
  says,
  search,
  swipe,
  visit,
  written,
} from "./desk.mjs";

after(clearDesk);
// Its last generation is cut short, after 10 of its 30 chromosomes.
const CUT_SHORT = "--strategy classic --universe walls:80x60 --box 7 --population 30 --evaluations 910";
const { score } = search("classic", CUT_SHORT);

/** Waits until the legend of the chart of scores is on a generation. */
function legendReaches(page, generation) {
  return says(page, "#chart-score .u-series:first-child .u-value", new RegExp(`^${generation}$`));
}

test("a generation that was cut short has its values in the legend, and only its best so far is drawn", async () => {
  await visit(report("classic"), async (page) => {
    const last = await page.evaluate(() => run.history.at(-1));
    await legendReaches(page, last.generation);
    const given = (await legend(page, "#chart-score")).map((text) => Number(text.replaceAll(",", "")));
    const expected = [last.generation, last.best_score, last.mean_score, last.worst_score, score];
    assert.deepEqual(given.map(Math.round), expected.map(Math.round));

    const drawn = await page.evaluate(() => charts.get("chart-score").plot.data.map((line) => line.at(-1)));
    assert.deepEqual(drawn, [last.generation, null, null, null, score]);
  });
});

test("a chart zooms only on a real drag", async () => {
  await visit(report("classic"), async (page) => {
    await dragAcross(page, "#chart-score .u-over", 100, 106);
    await page.mouse.up();
    assert.equal(await page.isVisible("#chart-score .reset"), false);
    await dragAcross(page, "#chart-score .u-over", 100, 400);
    await page.mouse.up();
    await page.waitForFunction(() => charts.get("chart-score").plot.scales.x.min > 1);
    await page.click("#chart-score .reset");
    await page.waitForFunction(() => charts.get("chart-score").plot.scales.x.min === 1);
  });
});

test("the keyboard reads a chart row by row", async () => {
  await visit(report("classic"), async (page) => {
    const third = await page.evaluate(() => run.history[2]);
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.id), "chart-score");
    for (const key of ["Home", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    await legendReaches(page, 3);
    assert.equal((await legend(page, "#chart-score"))[1], written(third.best_score));
    const announced = await page.textContent("#chart-score [role=status]");
    assert.ok(announced.startsWith(`search generation 3, best ${written(third.best_score)}, mean`), announced);
  });
});

test("a tap reads a chart, and a swipe zooms it", async () => {
  const check = async (page) => {
    await page.tap("#chart-score .u-over", { position: { x: 1, y: 50 } });
    await legendReaches(page, 1);
    await swipe(page, "#chart-score .u-over", 100, 0);
    await page.waitForSelector("#chart-score .reset");
  };
  await visit(report("classic"), check, PHONE);
});

test("a chart's legend follows a change of theme", async () => {
  await visit(report("classic"), async (page) => {
    const markers = page.locator("#chart-score .u-series:not(:first-child) .u-marker");
    const colours = () => markers.evaluateAll((all) => all.map((marker) => getComputedStyle(marker).borderColor));
    const light = await colours();
    await page.emulateMedia({ colorScheme: "dark" });
    const dark = await colours();
    assert.equal(light.length, 4);
    assert.ok(dark.every((colour, place) => colour !== light[place]));
  });
});

for (const language of ["C", "en-US@posix"]) {
  test(`a browser whose locale is ${language} has charts`, async () => {
    const beforeLoad = `Object.defineProperty(navigator, "language", { value: "${language}" })`;
    const check = async (page) => {
      assert.equal(await page.evaluate(() => navigator.language), language);
      assert.ok(await page.isVisible("#chart-score canvas"));
      assert.equal(await page.locator("#top .pick").count(), 20);
    };
    await visit(report("classic"), check, { beforeLoad });
  });
}

test("a chart that fails says so, and the rest of the page works", async () => {
  const beforeLoad = () => {
    // The page's own `var uPlot` cannot replace this.
    Object.defineProperty(globalThis, "uPlot", { get: () => undefined, set: () => {} });
  };
  const check = async (page) => {
    assert.equal(await page.evaluate(() => uPlot), undefined);
    assert.match(await page.textContent("#chart-score"), /^This chart could not be drawn/);
    assert.equal(await page.locator("#selection rect").count(), 30);
    await page.click("#top li:nth-child(2) .pick");
    await page.click("#forward");
    await reaches(page, 1);
  };
  await visit(report("classic"), check, { beforeLoad });
});

test("the first chart of a diehard run or a formula run is its own score", async () => {
  const goals = [
    { folder: "diehard", goal: "--objective diehard", words: /dies out completely/ },
    { folder: "formula", goal: "--fitness=-1/(1+lifespan)", words: /highest value of -1/ },
  ];
  for (const { folder, goal, words } of goals) {
    const result = search(folder, `${goal} --strategy random --population 300 --generations 4`);
    await visit(report(folder), async (page) => {
      assert.match(await page.textContent("#opening"), words);
      assert.equal(await page.locator(".charts figure > div").first().getAttribute("id"), "chart-score");
      const { data, unit } = await page.evaluate(() => {
        const chart = charts.get("chart-score");
        return { data: chart.plot.data, unit: chart.unit };
      });
      const [, bests, , , bestsSoFar] = data;
      assert.equal(Math.max(...bests), result.score / unit);
      assert.equal(bestsSoFar.at(-1), result.score / unit);
    });
  }
});

test("the chart in score.svg names the fitness, and its best so far hides nothing", async () => {
  await visit(report("classic"), async (reportPage) => {
    const page = await reportPage.context().newPage();
    await page.setContent(read("classic/score.svg"));
    const lines = await page.locator("polyline").evaluateAll((all) => {
      const styles = all.filter((line) => line.points.length > 20).map((line) => getComputedStyle(line));
      return styles.map((style) => ({ width: parseFloat(style.strokeWidth), opacity: Number(style.opacity) }));
    });
    const [best, , , bestSoFar] = lines;
    assert.ok(bestSoFar.width > 2 * best.width);
    assert.ok(bestSoFar.opacity < 0.5);
    assert.equal(best.opacity, 1);
    assert.match(await page.textContent("svg"), /Fitness \(total-cells\)/);
  });
});
