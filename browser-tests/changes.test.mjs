// How a saved report tells the making of a find: its story, and its late changes.
/* global player, run, chosen */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  PHONE,
  clearDesk,
  isOnScreen,
  reaches,
  report,
  reportOnStored,
  says,
  search,
  visit,
  written,
} from "./desk.mjs";

after(clearDesk);
search("wide", "--objective lifespan --box 200 --evaluations 30000");

/** Waits until the player has got to the change with this number, counted from 1. */
function isAtChange(page, number) {
  return says(page, "#visit-text", new RegExp(`^Change ${number} of .*(runs into the object|Nothing touches)`));
}

/** The cells that the start's picture draws with a class, each as "x,y". */
async function drawnCells(page, className) {
  const elements = page.locator(`#start .${className}`);
  const paths = await elements.evaluateAll((all) => all.map((path) => path.getAttribute("d")));
  const corners = [...paths.join("").matchAll(/M(\S+) ([^h]+)h/g)];
  return new Set(corners.map(([, x, y]) => `${Math.floor(x)},${Math.floor(y)}`));
}

test("a click on a late change goes to the generation in which activity reaches it", async () => {
  reportOnStored("stored", "version-3/wide-box");
  await visit(report("stored"), async (page) => {
    const changes = await page.evaluate(() => run.top[0].changes);
    assert.ok(changes.length > 1);
    const { untouchedUntil, object } = changes.at(-1);
    for (const marks of ["#start g .added", "#marks button", "#stairs button"]) {
      assert.equal(await page.locator(marks).count(), changes.length);
      await page.click("#restart");
      await page.locator(marks).last().click({ force: true });
      await says(page, "#visit-text", new RegExp(`^Change ${changes.length} of .*runs into the object in`));

      const generation = await page.evaluate(() => player.position);
      await reaches(page, generation);
      assert.ok(generation > untouchedUntil && generation <= untouchedUntil + 34, `${generation}`);
      const isWhole = ({ cells, when }) => {
        const life = player.timeline.at(when);
        return player.timeline.inEngine(cells).every(([x, y]) => life.isAlive(x, y));
      };
      const lastEvenBefore = (generation - 1) & ~1;
      assert.ok(await page.evaluate(isWhole, { cells: object, when: lastEvenBefore }));
    }
  });
});

test("leaving a late change closes its caption, and gives back the view and the speed", async () => {
  const check = async (page) => {
    const speed = await page.inputValue("#speed");
    for (const leave of ["#end", "#restart", "#end-visit"]) {
      await page.locator("#stairs button").first().click();
      await isAtChange(page, 1);
      const stage = await page.locator("#stage").boundingBox();
      const caption = await page.locator("#visit").boundingBox();
      assert.ok(caption.y >= stage.y + stage.height - 1, "the caption hides the change");

      await page.click("#replay");
      await page.click(leave);
      assert.equal(await page.isVisible("#visit"), false);
      assert.equal(await page.inputValue("#speed"), speed);
      assert.equal(await page.evaluate(() => player.camera.follows), true);
      assert.equal(await page.locator("[aria-current=true]").count(), 0);
    }
  };
  await visit(report("wide"), check, { viewport: PHONE.viewport });
});

test("on a phone a tap goes to the very change, on the timeline and in the start of a wide box", async () => {
  const check = async (page) => {
    const marks = page.locator("#marks button");
    const count = await marks.count();
    assert.ok(count > 5, `${count}`);
    assert.equal(await page.locator("#start text").count(), 0, "numbers would hide the cells");
    for (let place = 0; place < count; place += Math.ceil(count / 8)) {
      await marks.nth(place).tap();
      await isAtChange(page, place + 1);
    }

    const countCovered = (all) => {
      const isCovered = (mark) => {
        const { x, y, width, height } = mark.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) !== mark;
      };
      return all.filter(isCovered).length;
    };
    assert.equal(await marks.evaluateAll(countCovered), 0);
    await page.locator("#start g .added").nth(2).tap({ force: true });
    await isAtChange(page, 3);
    assert.ok(await isOnScreen(page, "#stage"));
  };
  await visit(report("wide"), check, PHONE);
});

test("a packed winner says that objects stuck out, and marks the cells that grow into them", async () => {
  reportOnStored("packed", "version-3/widened");
  await visit(report("packed"), async (page) => {
    const winner = await page.evaluate(() => run.top[0]);
    assert.equal(winner.operator, "packing");
    assert.match(await page.textContent("#story"), /^Its parent stuck out of the box/);

    const packed = await drawnCells(page, "packed");
    const root = await drawnCells(page, "root");
    const added = await drawnCells(page, "added");
    assert.deepEqual(packed, new Set(winner.packedCells.map(String)));
    assert.ok(packed.size > 0);
    assert.equal(packed.size + root.size + added.size, winner.figures.initial_cells);

    const place = winner.changes.findIndex((change) => change.account.includes("stuck out"));
    await page.locator("#stairs button").nth(place).click();
    await says(page, "#visit-text", /stuck out of the box.*marked cells\. They grow into.*runs into the object in/);
  });
});

test("a find that was made by mutation has its own story and lifespan", async () => {
  reportOnStored("mutated", "version-3/wide-box");
  await visit(report("mutated"), async (page) => {
    const byCells = await page.evaluate(() => run.byCells);
    const mutants = [...byCells.entries()].filter(([, find]) => find.operator === "mutation");
    assert.ok(mutants.length > 0);
    for (const [place, find] of mutants) {
      await page.locator("#by-cells .pick").nth(place).click();
      const lifespan = written(find.figures.lifespan);
      assert.match(await page.textContent("#story"), new RegExp(`by mutation.* lives for ${lifespan} generations`));
      const stairs = await page.locator("#stairs .amount").allTextContents();
      assert.equal(stairs.at(-1) ?? lifespan, lifespan);
    }
  });
});

test("the finds by cell count have their late changes, and so has one that a predecessor made", async () => {
  reportOnStored("varied", "version-2/diehard");
  await visit(report("varied"), async (page) => {
    const byCells = await page.evaluate(() => run.byCells);
    const decorated = byCells.findIndex((find) => find.operator === "decoration");
    const preceding = byCells.findLastIndex((find) => find.operator === "predecessor" && find.changes.length > 0);
    assert.ok(decorated >= 0 && preceding >= 0);
    for (const place of [decorated, preceding]) {
      await page.locator("#by-cells .pick").nth(place).click();
      await page.locator("#marks button").last().click();
      await says(page, "#visit-text", /runs into the object in/);
      const wait = await page.evaluate(() => player.position - player.visit.change.untouchedUntil);
      assert.ok(wait >= 0 && wait < 40, `${wait}`);
    }
  });
});

test("the page counts changes in plain words, and says why one that shortens the life is kept", async () => {
  await visit(report("wide"), async (page) => {
    const several = /has \d+ late changes, each picked.* may keep a change that shortens the life/;
    assert.match(await page.textContent("#making-text"), several);
    assert.doesNotMatch(await page.innerText("main"), /sweep|roots?\b|activity|packing replaced/i);
    const withOne = await page.evaluate(() => run.ancestry.findIndex((find) => find.changes.length === 1));
    await page.locator("#ancestry .pick").nth(withOne).click();
    assert.match(await page.textContent("#making-text"), /has one late change, picked/);
  });
});

test("each image of a symmetric change has a ring of its own", async () => {
  search("symmetric", "--objective lifespan --box 64 --symmetry C2_4 --evaluations 8000");
  await visit(report("symmetric"), async (page) => {
    const imagesByChange = await page.evaluate(() => chosen.changes.map((change) => player.timeline.extentsOf(change)));
    const images = imagesByChange.flat();
    assert.ok(imagesByChange.some((pair) => pair.length === 2));
    assert.ok(images.every(({ left, right }) => right - left < 24));
    assert.equal(await page.locator("#start .ring").count(), images.length);
  });
});
