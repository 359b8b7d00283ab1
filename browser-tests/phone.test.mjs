// A saved report on a phone of 360 pixels, whatever its numbers and names.
/* global player, charts */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { PHONE, clearDesk, report, search, swipe, visit, write } from "./desk.mjs";

after(clearDesk);
const SMALL_CLASSIC = "--strategy classic --box 7 --population 30 --generations 5 --log-population";
search("classic", SMALL_CLASSIC);

/** Each number of the page that is broken over two lines, or that sticks out of its card or button. */
function damagedNumbers() {
  const damaged = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { parentElement, data } = texts.currentNode;
    // Patterns, commands and codes may break anywhere.
    if (parentElement.closest("script, pre, code, .unseen")) continue;
    const frame = parentElement.closest("button, .card, body").getBoundingClientRect();
    for (const number of data.matchAll(/(?<=^|\s)-?\d[\d,.]*(e[+-]\d+)?(?=\s|$)/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, number.index);
      range.setEnd(texts.currentNode, number.index + number[0].length);
      const pieces = [...range.getClientRects()];
      const isBroken = new Set(pieces.map((piece) => piece.top)).size > 1;
      const sticksOut = pieces.some((piece) => piece.left < frame.left || piece.right > frame.right);
      if (isBroken || sticksOut) damaged.push(number[0]);
    }
  }
  return damaged;
}

async function assertFits(page) {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  assert.deepEqual(await page.evaluate(damagedNumbers), []);
}

/** The labels of the upright axis of the chart of scores, and whether there is room for them all. */
function scoreAxis() {
  const { plot } = charts.get("chart-score");
  const axis = plot.axes[1];
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = axis.font[0];
  const labels = axis._values ?? [];
  const widest = Math.max(...labels.map((label) => ruler.measureText(label).width));
  return { labels, hasRoom: widest <= plot.bbox.left };
}

test("a swipe up over the player scrolls the page, and one sideways pans", async () => {
  const checkScroll = async (page) => {
    await page.locator("#stage").scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    await swipe(page, "#stage", 0, -120);
    await page.waitForFunction((before) => scrollY > before + 40, top);
    assert.equal(await page.evaluate(() => player.camera.follows), true);
  };
  await visit(report("classic"), checkScroll, PHONE);
  const checkPan = async (page) => {
    await swipe(page, "#stage", 100, 0);
    await page.waitForFunction(() => !player.camera.follows);
  };
  await visit(report("classic"), checkPan, PHONE);
});

test("the labels of the selection chart are legible", async () => {
  const check = async (page) => assert.ok((await page.locator("#selection text").first().boundingBox()).height >= 13);
  await visit(report("classic"), check, PHONE);
});

test("the figures of a very long life stay whole", async () => {
  const file = readdirSync("docs/gallery").find((name) => name.startsWith("box64"));
  search("longest", "--objective total-cells --evaluations 1 --from", resolve("docs/gallery", file));
  await visit(report("longest"), assertFits, PHONE);
});

const FORMULAS = {
  "a very large score": "lifespan*lifespan*lifespan*10000",
  "a huge score": "lifespan*10^200",
  "a very small score": "0-lifespan/10^30",
  "a long formula": Array(12).fill("lifespan*sqrt(peak_cells)").join("*0+"),
};

for (const [name, formula] of Object.entries(FORMULAS)) {
  test(`${name} has whole numbers and labels, and needs no sideways scrolling`, async () => {
    search(name, SMALL_CLASSIC, `--fitness=${formula}`);
    const check = async (page) => {
      await assertFits(page);
      const { labels, hasRoom } = await page.evaluate(scoreAxis);
      assert.ok(labels.length > 1 && hasRoom, `${labels}`);
      assert.equal(new Set(labels).size, labels.length);
      for (const label of labels) assert.match(label, /^-?[\d.]{1,5}([KMBT]|e-?\d+)?$/);
    };
    await visit(report(name), check, PHONE);
  });
}

test("markup in names stays text, and needs no sideways scrolling", async () => {
  const markup = "<img src=x onerror=console.error(1)><!--<script>*DATA*";
  write("named.rle", `#N </script>${markup}\nx = 3, y = 3\nb2o$2o$bo!`);
  search(markup, "--evaluations 1 --from named.rle");
  const check = async (page) => {
    assert.equal(await page.textContent("#title"), markup);
    assert.ok((await page.textContent("#story")).includes(markup));
    assert.match(await page.textContent("#summary"), /^The search tried 1 candidate in/);
    assert.equal(await page.locator("img").count(), 0);
    await assertFits(page);
  };
  await visit(report(markup), check, PHONE);
});
