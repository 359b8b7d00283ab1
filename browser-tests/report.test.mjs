// The saved report in Chromium.
/* global player, charts, run, Timeline */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { binary, clearDesk, desk, dragAcross, reaches, report, search, shown, visit } from "./desk.mjs";

after(clearDesk);
const { best } = search("evolved", "--objective lifespan --box 32 --evaluations 20001");
const legend = (page, chart) => page.locator(`${chart} .u-value`).allTextContents();

test("the report explains itself, and the winner plays at once unless motion is reduced", async () => {
  await visit(report("evolved"), async (page) => {
    await page.waitForFunction(() => player.position > 5);
    assert.match(await page.textContent("#opening"), /^A methuselah is .* lives longest, starting in a box of 32×32\.$/);
    assert.match(await page.textContent("#yardsticks"), /R-pentomino.*1,103.*acorn.*5,206.*This winner.*52514M.*52,514/);
    assert.equal(await page.textContent("#status"), "finished");
  }, { reducedMotion: "no-preference" });
  await visit(report("evolved"), async (page) => assert.equal(await page.evaluate(() => player.isPlaying), false));
});

test("the player scrubs, picks, copies and zooms", async () => {
  await visit(report("evolved"), async (page) => {
    await page.click("#end");
    await reaches(page, best.lifespan);
    assert.equal(await shown(page, "#population"), best.final_cells);
    await page.click("#peak");
    await reaches(page, best.peak_generation);
    await page.click("#top li:nth-child(2) .pick");
    assert.equal(await page.textContent("#chosen-title"), "The chosen find");
    await page.fill("#scrubber", "100");
    await page.click("#forward");
    await reaches(page, 101);
    await page.click("#copy-rle");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), readFileSync(join(desk, "evolved/top/02.rle"), "utf8"));
    await page.keyboard.press("Home");
    await reaches(page, 0);
    await page.keyboard.press("Space");
    await page.waitForFunction(() => player.position > 2);

    const zoomBy = (deltaX, deltaY) => page.evaluate((delta) => {
      const before = player.camera.view.scale;
      for (let count = 0; count < 30; count++) player.camera.canvas.dispatchEvent(new WheelEvent("wheel", delta));
      return player.camera.view.scale / before;
    }, { deltaX, deltaY });
    const slight = await zoomBy(0, -2);
    assert.ok(slight > 1 && slight < 1.3 && (await zoomBy(9, 0)) === 1);
    await page.keyboard.press("f");
    await page.waitForSelector("#fit[aria-pressed=true]");

    const [, , ...again] = (await page.textContent("#command")).split(" ");
    assert.deepEqual(JSON.parse(execFileSync(binary, ["search", "--json", "--quiet", ...again], { cwd: desk })).best, best);
  });
});

test("the view lets a glider go that follows another", async () => {
  await visit(report("evolved"), async (page) => {
    const blockAndGliders = { rule: "B3/S23", universe: "plane", rle: "2o$2o9$11bo$12bo$10b3o6$19bo$20bo$18b3o!", x: 0, y: 0, width: 21, height: 21, lifespan: 3200 };
    const extents = await page.evaluate(async (figures) => {
      const timeline = new Timeline(figures, null, () => {});
      while (timeline.hasWork) await new Promise(requestAnimationFrame);
      return [1500, 3200].map((generation) => timeline.action(generation));
    }, blockAndGliders);
    assert.ok(extents.every((extent) => extent.right < 50), JSON.stringify(extents));
  });
});

test("a click on a late change goes to the generation in which activity reaches it", async () => {
  await visit(report("evolved"), async (page) => {
    const changes = await page.evaluate(() => run.top[0].changes);
    assert.ok(changes.length > 1);
    for (const marks of ["#start g path", "#marks button", "#stairs button"]) {
      assert.equal(await page.locator(marks).count(), changes.length);
      await page.click("#restart");
      await page.locator(marks).last().click({ force: true });
      await page.waitForSelector("#visit-text:has-text('reaches it in')");
      const [generation, { untouchedUntil, cells }] = [await page.evaluate(() => player.position), changes.at(-1)];
      await reaches(page, generation);
      assert.ok(generation > untouchedUntil && generation <= untouchedUntil + 34, `${generation}`);
      const isWhole = (at) => page.evaluate(([when, added]) => added.every(([x, y]) => player.timeline.at(when).isAlive(x + player.timeline.offset.x, y + player.timeline.offset.y)), [at, cells]);
      assert.ok(await isWhole((generation - 1) & ~1));
    }
  });
});

test("a chart zooms only on a real drag, and gives the values of a generation that was cut short without drawing them", async () => {
  await visit(report("evolved"), async (page) => {
    const last = await page.evaluate(() => run.history.at(-1));
    const given = (await legend(page, "#chart-score")).map((value) => Math.round(Number(value.replaceAll(",", ""))));
    assert.deepEqual(given, [last.generation, last.best_score, last.mean_score, last.worst_score, best.lifespan].map(Math.round));
    assert.deepEqual(await page.evaluate(() => charts.get("chart-score").plot.data.slice(1).map((series) => series.at(-1))), [null, null, null, best.lifespan]);
    for (const [to, isZoomed] of [[106, false], [400, true]]) {
      await dragAcross(page, "#chart-score .u-over", 100, to);
      await page.mouse.up();
      assert.equal(await page.isVisible("#chart-score .reset"), isZoomed);
    }
    await page.click("#chart-score .reset");
    await page.waitForFunction(() => charts.get("chart-score").plot.scales.x.min === 1);
  });
});

test("the whole page works by keyboard alone", async () => {
  await visit(report("evolved"), async (page) => {
    const [stops, focused] = [[], () => page.evaluate(() => document.activeElement.id || document.activeElement.closest("[id]")?.id)];
    const tabTo = async (id) => {
      while (stops.length < 40 && stops.at(-1) !== id) {
        await page.keyboard.press("Tab");
        stops.push(await focused());
        assert.notEqual(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "none", stops.at(-1));
      }
      assert.equal(stops.at(-1), id);
    };
    await tabTo("stage");
    await page.keyboard.press("p");
    await reaches(page, best.peak_generation);
    await tabTo("marks");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Enter");
    await page.waitForSelector("#visit-text:has-text('Change 2 of')");
    stops.length = 0;
    await tabTo("copy-rle");
    await page.keyboard.press("Enter");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), readFileSync(join(desk, "evolved/best.rle"), "utf8"));
    await tabTo("top");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Enter");
    assert.equal(await page.textContent("#rle"), readFileSync(join(desk, "evolved/top/02.rle"), "utf8"));
    await page.keyboard.press("End");
    await reaches(page, await page.evaluate(() => run.top[1].figures.lifespan));
    stops.length = 0;
    for (const id of ["by-cells", "ancestry", "copy-command"]) await tabTo(id);
    assert.ok(stops.length < 25, stops.join());
  });
});

for (const [place, laws] of ["--universe plane", "--universe walls:81x60", "--universe torus:64x33", "--rule B36/S125 --universe torus:20x17", "--rule B36/S23"].entries()) {
  test(`populations equal the engine's with ${laws}`, async () => {
    const winner = search(`laws-${place}`, `--evaluations 800 ${laws}`).best;
    await visit(report(`laws-${place}`), async (page) => {
      // Backwards, so that each stretch starts from a keyframe.
      const total = await page.evaluate(async () => {
        const { timeline } = player;
        while (timeline.hasWork) await new Promise(requestAnimationFrame);
        let sum = 0;
        for (let first = timeline.length - (timeline.length % 300); first >= 0; first -= 300) {
          for (let generation = first; generation <= Math.min(first + 299, timeline.length); generation++) sum += timeline.at(generation).population;
        }
        return sum;
      });
      assert.equal(total, winner.total_cells);
      await page.fill("#scrubber", String(winner.peak_generation));
      await reaches(page, winner.peak_generation);
      assert.equal(await shown(page, "#population"), winner.peak_cells);
      assert.equal(await page.isVisible("#scale"), place === 0);
    });
  });
}

test("the first chart of a diehard run or a formula run is its own score", async () => {
  for (const [folder, goal, words] of [["diehard", "--objective diehard", /dies out completely/], ["formula", "--fitness=-1/(1+lifespan)", /highest value of -1/]]) {
    const { score } = search(folder, `${goal} --strategy random --population 300 --generations 4`);
    await visit(report(folder), async (page) => {
      assert.match(await page.textContent("#opening"), words);
      assert.equal(await page.locator(".charts figure > div").first().getAttribute("id"), "chart-score");
      const [, bests, , , soFar] = await page.evaluate(() => charts.get("chart-score").plot.data);
      assert.deepEqual([Math.max(...bests), soFar.at(-1)], [score, score]);
    });
  }
});

test("a classic run shows its selection, and what the winner has from each parent", async () => {
  const winner = search("classic", "--strategy classic --universe walls:40x30 --box 7 --population 30 --generations 30").best;
  await visit(report("classic"), async (page) => {
    assert.equal(await page.locator("#selection rect").count(), 30);
    assert.match(await page.textContent("#selection-text"), /30 chromosomes of generation 30, and the 60 draws/);
    const counts = (await page.textContent("#family-text")).match(/\d+/g).map(Number);
    assert.equal(counts.slice(0, 4).reduce((sum, count) => sum + count), winner.initial_cells);
  });
});

test("markup in names stays text, and a phone needs no sideways scrolling", async () => {
  const markup = "<img src=x onerror=console.error(1)><!--<script>*DATA*";
  writeFileSync(join(desk, "named.rle"), `#N </script>${markup}\nx = 3, y = 3\nb2o$2o$bo!`);
  search(markup, "--evaluations 1 --from named.rle");
  await visit(report(markup), async (page) => {
    assert.equal(await page.textContent("#title"), markup);
    assert.match(await page.textContent("#summary"), /^1 candidate tried/);
    assert.equal(await page.locator("img").count(), 0);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.ok((await page.locator("#yardsticks li > :nth-child(2)").last().boundingBox()).width > 80, "the scale has no room for its bars");
  }, { viewport: { width: 375, height: 700 } });
});

test("a run in which nothing ranks says so, with the remedy and no empty lists or charts", async () => {
  search("barren", "--objective diehard --strategy random --density 1 --box 2 --evaluations 5");
  await visit(report("barren"), async (page) => {
    assert.match(await page.textContent("#empty"), /none died out; try/);
    assert.doesNotMatch(await page.innerText("main"), /winner leaves|Top finds|ancestry/);
    assert.equal(await page.locator(".uplot").count(), 0);
  });
});
