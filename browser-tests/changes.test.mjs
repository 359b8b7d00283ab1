// Late changes and long lives in the saved report.
/* global player, run, chosen */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { PHONE, binary, clearDesk, desk, isOnScreen, reaches, report, search, shown, visit } from "./desk.mjs";

after(clearDesk);
search("wide", "--objective lifespan --box 200 --evaluations 30000");
const isReached = (page, number) => page.waitForSelector(`#visit-text:text-matches('^Change ${number} of .* reaches it in')`);

test("leaving a late change closes its caption, and gives back the view and the speed", async () => {
  await visit(report("wide"), async (page) => {
    const speed = await page.inputValue("#speed");
    for (const leave of ["#end", "#restart", "#end-visit"]) {
      await page.locator("#stairs button").first().click();
      await isReached(page, 1);
      const [stage, caption] = await Promise.all(["#stage", "#visit"].map((part) => page.locator(part).boundingBox()));
      assert.ok(caption.y >= stage.y + stage.height - 1, "the caption hides the change");
      await page.click("#replay");
      await page.click(leave);
      const state = [await page.isVisible("#visit"), await page.inputValue("#speed"), await page.evaluate(() => player.camera.follows)];
      assert.deepEqual([...state, await page.locator("[aria-current=true]").count()], [false, speed, true, 0]);
    }
  }, { viewport: { width: 360, height: 700 } });
});

test("on a phone a tap goes to the very change, on the timeline and in the start of a wide box, which has no numbers", async () => {
  await visit(report("wide"), async (page) => {
    const count = await page.locator("#marks button").count();
    assert.ok(count > 5 && (await page.locator("#start text").count()) === 0, `${count}`);
    for (let place = 0; place < count; place += Math.ceil(count / 8)) {
      await page.locator("#marks button").nth(place).tap();
      await isReached(page, place + 1);
    }
    const covered = await page.locator("#marks button").evaluateAll((marks) => marks.filter((mark) => {
      const { x, y, width, height } = mark.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) !== mark;
    }).length);
    assert.equal(covered, 0);
    await page.locator("#start g path").nth(2).tap({ force: true });
    await isReached(page, 3);
    assert.ok(await isOnScreen(page, "#stage"));
  }, PHONE);
});

test("the finds by cell count have their late changes, and so has one that a predecessor made", async () => {
  // Few searches end with such a find, and this stored one has.
  mkdirSync(join(desk, "varied"));
  writeFileSync(join(desk, "varied/run.db"), gunzipSync(readFileSync("crates/methuselah-cli/tests/data/version-2/diehard/run.db.gz")));
  execFileSync(binary, ["report", "varied"], { cwd: desk });
  await visit(report("varied"), async (page) => {
    const { decorated, varied } = await page.evaluate(() => {
      const places = (holds) => run.byCells.flatMap((find, place) => (holds(find) ? place : []));
      return {
        decorated: places((find) => find.operator === "decoration"),
        varied: places((find) => find.operator === "predecessor" && find.changes.length > 0),
      };
    });
    assert.ok(decorated.length > 0 && varied.length > 0);
    for (const place of [decorated[0], varied.at(-1)]) {
      await page.locator("#by-cells .pick").nth(place).click();
      await page.locator("#marks button").last().click();
      await page.waitForSelector("#visit-text:has-text('reaches it in')");
      const { position, visit: { change } } = await page.evaluate(() => ({ position: player.position, visit: player.visit }));
      assert.ok(position >= change.untouchedUntil && position < change.untouchedUntil + 40, `${position} ${change.untouchedUntil}`);
    }
  });
});

test("the page counts changes in plain words, and says why one that shortens the life is kept", async () => {
  await visit(report("wide"), async (page) => {
    assert.match(await page.textContent("#making-text"), /has \d+ late changes of that kind.* may shorten the life and still be kept/);
    assert.doesNotMatch(await page.innerText("main"), /sweep|roots/);
    await page.locator("#ancestry .pick").nth(await page.evaluate(() => run.ancestry.findIndex((find) => find.changes.length === 1))).click();
    assert.match(await page.textContent("#making-text"), /has one late change of that kind/);
  });
});

test("each image of a symmetric change has a ring of its own", async () => {
  search("symmetric", "--objective lifespan --box 64 --symmetry C2_4 --evaluations 8000");
  await visit(report("symmetric"), async (page) => {
    const rings = await page.evaluate(() => chosen.changes.map((change) => player.timeline.extentsOf(change)));
    assert.ok(rings.some((images) => images.length === 2) && rings.flat().every(({ left, right }) => right - left < 24), JSON.stringify(rings));
    assert.equal(await page.locator("#start .ring").count(), rings.flat().length);
  });
});

test("the end and the middle of the gallery's longest life come from a keyframe nearby", async () => {
  const longest = readdirSync("docs/gallery").find((name) => name.startsWith("box64"));
  const { best } = search("longest", "--objective lifespan --evaluations 1 --from", resolve("docs/gallery", longest));
  execFileSync(binary, ["report", "longest"], { cwd: desk });
  await visit(report("longest"), async (page) => {
    const generations = await page.evaluate(() => player.timeline.keyframes.map((keyframe) => keyframe.generation));
    assert.ok([...generations, best.lifespan].every((generation, place) => place === 0 || generation - generations[place - 1] <= 1024));
    await page.click("#end");
    await reaches(page, best.lifespan);
    assert.equal(await shown(page, "#population"), best.final_cells);
    await page.click("#peak");
    await reaches(page, best.peak_generation);
    assert.equal(await shown(page, "#population"), best.peak_cells);
    assert.ok(await page.evaluate(() => player.timeline.scout.generation <= 2048), "the page has run the whole life");
  });
});
