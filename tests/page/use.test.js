// The keyboard, the history, dark mode, and views that are larger than the screen.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { Tab, launch, saveRegistry, writePage } from "./browser.js";
import { seededRegistry } from "./seeded.js";

const browser = await launch();
after(() => browser.close());
const chips = writePage(join(import.meta.dirname, "chips.toml"));
const large = writePage(
  saveRegistry(seededRegistry({ targets: 260, features: 270, attributes: 1300 })),
);

test("the keyboard alone searches, opens a result and follows the graph", async () => {
  const tab = await Tab.open(browser, chips);
  await tab.press("/", "s", "i", "m", "d");
  assert.equal(await tab.address(), "search/simd");
  await tab.press("ArrowDown", "ArrowDown", "Enter");
  assert.equal(await tab.address(), "member/Feature/simd4.2");
  const linksBefore = await tab.page.locator("main a:not(.graph a, .graph ~ * a)").count();
  await tab.press(...Array(linksBefore + 1).fill("Tab"), "Enter");
  assert.equal(await tab.address(), "member/Feature/simd++");
  await tab.press("/", "m", "i", "d", "Enter");
  assert.equal(await tab.address(), "target/mid");
});

test("going back finds the search, however many keys it took, and then the view before", async () => {
  const tab = await Tab.open(browser, chips);
  await tab.go("matrix");
  await tab.press("/", "f", "p", "u", "Enter");
  await tab.page.goBack();
  await tab.settle();
  assert.equal(await tab.page.inputValue("#search"), "fpu");
  assert.deepEqual(await tab.texts(".results .name"), ["fpu"]);
  await tab.page.goBack();
  await tab.settle();
  assert.deepEqual(await tab.texts("h1"), ["Targets and features"]);
});

test("a long list is whole on request, and is as it was left after going back", async () => {
  const tab = await Tab.open(browser, large);
  await tab.go("attributes");
  const link = tab.page.locator("a:text-is('a700')");
  await link.scrollIntoViewIfNeeded();
  const offset = await tab.page.evaluate(() => scrollY);
  await link.click();
  await tab.settle();
  assert.equal(await tab.page.evaluate(() => scrollY), 0);
  await tab.page.goBack();
  await tab.settle();
  assert.equal(await tab.page.evaluate(() => scrollY), offset);
  await tab.page.click(".more");
  await tab.settle();
  assert.equal(await tab.page.locator("tbody tr").count(), 1301);
});

test("the matrix keeps its headings in view, and has a page for the rest", async () => {
  const tab = await Tab.open(browser, large);
  await tab.go("matrix");
  const corners = async () => [
    (await tab.page.locator("thead").boundingBox()).y,
    (await tab.page.locator("tbody th").last().boundingBox()).x,
  ];
  const before = await corners();
  await tab.page.locator(".grid").evaluate((grid) => grid.scrollTo(2000, 2000));
  assert.equal(
    await tab.page.locator(".grid").evaluate((it) => it.scrollTop + it.scrollLeft),
    4000,
  );
  assert.deepEqual(await corners(), before);

  for (const select of await tab.page.locator("main select").all()) {
    await select.selectOption({ index: 1 });
  }
  await tab.settle();
  assert.deepEqual(
    [(await tab.texts("tbody th")).at(-1), (await tab.texts("thead a")).at(-1)],
    ["t259", "f269"],
  );
  assert.equal(await tab.page.locator("tbody td").count(), 10 * 20);
});

test("no two nodes of a graph overlap", async () => {
  const tab = await Tab.open(browser, large);
  for (const member of ["f0", "f1", "f5", "f40", "f269"]) {
    await tab.go(`member/Feature/${member}`);
    const boxes = await tab.page
      .locator(".graph rect")
      .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    const overlap = (a, b) =>
      a !== b && a.top < b.bottom && b.top < a.bottom && a.left < b.right && b.left < a.right;
    assert.ok(boxes.length > 0 && !boxes.some((a) => boxes.some((b) => overlap(a, b))), member);
  }
});

test("dark mode follows the system", async () => {
  for (const colorScheme of ["light", "dark"]) {
    const tab = await Tab.open(browser, chips, { colorScheme });
    const [paper, ink] = await tab.page.evaluate(() => {
      const { backgroundColor, color } = getComputedStyle(document.body);
      return [backgroundColor, color].map((it) => Number(it.match(/\d+/)[0]));
    });
    assert.ok((colorScheme === "dark" ? ink - paper : paper - ink) > 150);
  }
});
