// What each view shows.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { Tab, checkout, launch, saveRegistry, writePage } from "./browser.js";

const browser = await launch();
after(() => browser.close());
const chips = join(import.meta.dirname, "chips.toml");
const tab = await Tab.open(browser, writePage(chips));

test("a search finds names before docs, and finds flags and aliases", async () => {
  const found = async (/** @type {string} */ word) => {
    await tab.go(`search/${word}`);
    return tab.texts(".results .name");
  };
  assert.deepEqual(await found("MUL"), ["mul", "Fuse", "simd++", "-f[no-]fuse"]);
  assert.deepEqual(await found("-fno-fuse"), ["-f[no-]fuse"]);
  assert.deepEqual(await found("--width=8"), ["--width=<N>"]);
  assert.deepEqual(await found("lanes"), ["max-lanes"]);
  assert.deepEqual(await found("+"), ["big.v2+", "simd++"]);
  assert.deepEqual(await found("add%20vectors"), ["simd++"]);
  assert.deepEqual(await found("a/b(%"), []);
  assert.equal(await tab.page.inputValue("#search"), "a/b(%");
});

test("an attribute has its facts, what it reads, what reads it and its values", async () => {
  await tab.go("attribute/Width");
  const facts = await tab.facts();
  assert.equal(facts.Type, "u8");
  assert.equal(facts.Limits, "at most 16");
  assert.equal(facts.Reads, "HasSimd max-lanes");
  assert.equal(facts["Read by rules"], "wide");
  assert.equal(facts["Decides steps of"], "compile");
  assert.deepEqual(await tab.texts("dd .expression a"), ["HasSimd", 'attr("max-lanes")']);
  assert.deepEqual(await tab.rows("Flags"), [["--width=<N>", "--width(=| ){}", "Width", ""]]);
  assert.deepEqual(await tab.rows("Value on each target"), [
    ["1", "small"],
    ["4", "mid"],
    ["16", "big.v2+"],
  ]);

  await tab.go("attribute/lanes");
  assert.equal((await tab.facts())["Read by formulas"], "Width");
  await tab.go("attribute/Cache");
  assert.equal((await tab.facts()).Default, "18446744073709551615");
  await tab.go("attribute/Fuse");
  assert.deepEqual(await tab.rows("Forces"), [["no-mac", '!Features.has("mac")', "Fuse = false"]]);
});

test("a member has a graph of links, and the targets that have it", async () => {
  await tab.go("member/Feature/simd4.2");
  assert.deepEqual(await tab.texts(".graph a text"), ["simd++", "simd4.2", "simd"]);
  assert.deepEqual(await tab.texts("section:first-of-type .chips a"), ["mid", "big.v2+"]);
  await tab.page.click(".graph a.implying");
  await tab.settle();
  assert.equal(await tab.address(), "member/Feature/simd++");
  // `mul` follows from `mac`, and so needs no arrow from the top.
  assert.equal(await tab.page.locator(".graph path").count(), 4);
  assert.equal((await tab.facts())["Implies, in all"], "mul mac simd simd4.2");
  await tab.go("member/Level/high");
  assert.deepEqual(await tab.texts(".chips a"), ["big.v2+"]);
});

test("a target has its ancestors, and where each value came from", async () => {
  await tab.go("target/big.v2%2B");
  assert.deepEqual(await tab.texts("section:has(h2:text-is('Ancestors')) a"), ["mid", "base"]);
  assert.deepEqual(await tab.rows("Values"), [
    ["Cache", "32", "target base", "18446744073709551615"],
    ["Level", "high", "target big.v2+", "low"],
    ["HasSimd", "true", "its formula", "false"],
    ["max-lanes", "16", "target big.v2+", "4"],
    ["Width", "16", "its formula", "1"],
    ["Fuse", "true", "the default", "false"],
  ]);
  assert.deepEqual(await tab.rows("Features"), [
    ["the default", "mul"],
    ["target base", "mac"],
    ["target mid", "simd simd4.2"],
    ["target big.v2+", "simd++"],
    ["preset floats", "fpu"],
  ]);
  await tab.go("target/small");
  assert.equal((await tab.facts())["Takes out of base"], "mul mac");
  assert.ok((await tab.rows()).some((row) => row.join() === "Fuse,false,force no-mac"));
});

test("a comparison has only what differs", async () => {
  await tab.go("compare/mid");
  await tab.page.selectOption("#target-1", "big.v2+");
  await tab.settle();
  assert.equal(await tab.address(), "compare/mid/big.v2+");
  assert.deepEqual(await tab.rows(), [
    ["Features", "nothing only here", "1 only here simd++"],
    ["Level", "low", "high"],
    ["max-lanes", "4", "16"],
    ["Width", "4", "16"],
  ]);
  await tab.go("compare/mid/mid");
  assert.deepEqual(await tab.rows(), []);
});

test("the matrix is filtered by having and by lacking a feature", async () => {
  await tab.go("matrix");
  const features = ["mul", "mac", "simd", "simd4.2", "simd++", "fpu", "HasSimd", "Fuse"];
  assert.deepEqual(await tab.texts("thead a"), features);
  assert.deepEqual((await tab.rows())[1], ["mid", "✓", "✓", "✓", "✓", "", "✓", "✓", "✓"]);

  await tab.page.fill("#has", "simd");
  await tab.press("Enter");
  assert.deepEqual(await tab.texts("tbody th"), ["mid", "big.v2+"]);
  await tab.page.check("#differing");
  await tab.settle();
  assert.deepEqual(await tab.texts("thead a"), ["simd", "simd++"]);
  await tab.page.fill("#lacks", "simd++");
  await tab.press("Enter");
  assert.equal(await tab.address(), "matrix/+simd/differing/-simd++");
  await tab.page.reload();
  assert.deepEqual(await tab.texts("tbody th"), ["mid"]);
  await tab.page.click(".filter >> text=has simd");
  await tab.settle();
  assert.deepEqual(await tab.texts("tbody th"), ["small", "mid"]);
});

test("a pipeline shows where each property comes in, may be present and goes", async () => {
  await tab.go("pipeline/compile");
  assert.deepEqual(await tab.texts("thead a"), ["Vectors", "Floats", "Scheduled"]);
  assert.equal((await tab.texts("tbody th"))[1], "1 vectorize when Width > 1");
  const rows = tab.page.locator("tbody tr");
  const cells = await rows.evaluateAll((all) =>
    all.map((row) => [...row.cells].slice(1).map((it) => it.ariaLabel)),
  );
  // Only the rule says that `scalarize` runs whenever `vectorize` has.
  assert.deepEqual(cells, [
    ["absent", "may be present", "absent"],
    ["may add, then may be present", "may be present", "absent"],
    ["removes, then absent", "may be present", "absent"],
    ["absent", "removes, then absent", "absent"],
    ["absent", "absent", "adds, then present"],
    ["absent", "absent", "requires, then present"],
  ]);
});

test("a definition lists those that name it", async () => {
  const wanted = [
    ["preset/floats", "In targets", "mid"],
    ["target/base", "Inherited by", "small mid"],
    ["type/Level", "Type of", "Level"],
    ["scope/chip", "Holds scopes", "func"],
    ["pass/soften", "In pipelines", "compile"],
    ["member/Form/Vectors", "May be added by", "vectorize"],
    ["member/Form/Floats", "May be on entry to", "compile"],
    ["attribute/Features", "Given by presets", "floats"],
    ["attribute/Features", "Read by forces", "no-mac"],
  ];
  for (const [address, label, names] of wanted) {
    await tab.go(address);
    assert.equal((await tab.facts())[label], names, address);
  }
});

test("an address that names nothing says so", async () => {
  const wrong = [
    "attribute/toString",
    "member/Feature",
    "compare/mid/x",
    "matrix/+x",
    "__proto__",
    "%",
  ];
  for (const address of wrong) {
    await tab.go(address);
    assert.deepEqual(await tab.texts("h1"), ["Not found"], address);
  }
});

/**
 * Follows every link from the front page, and gives the text of all the views.
 * @param {string} path
 */
async function crawl(path) {
  const crawler = await Tab.open(browser, path, { viewport: { width: 360, height: 640 } });
  const views = await crawler.page.evaluate(async () => {
    const [addresses, views] = [new Set(["#matrix", "#compare", "#search/", "#"]), []];
    for (const address of addresses) {
      location.hash = address;
      await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
      for (const link of document.querySelectorAll("a")) addresses.add(link.getAttribute("href"));
      const isTooWide = document.documentElement.scrollWidth > innerWidth;
      const hasMarkup = document.querySelector("main :is(script, img, u)") !== null;
      views.push({
        address,
        isTooWide,
        hasMarkup,
        text: document.querySelector("main").textContent,
      });
    }
    return views;
  });
  await crawler.settle();
  const isWrong = (it) =>
    it.isTooWide ||
    it.hasMarkup ||
    /^Not found|undefined|\[object/.test(it.text.replace(/is undefined/g, ""));
  assert.deepEqual(views.filter(isWrong), []);
  return views.map((it) => it.text).join("\n");
}

test("every link leads to a view that fits a phone", async () => {
  assert.match(await crawl(writePage(chips)), /constructor/);
  assert.doesNotMatch(await crawl(writePage(chips, "--where", "Public")), /constructor/);
  assert.match(await crawl(writePage(join(checkout, "defs/registry.toml"))), /SimdSize/);
  assert.match(await crawl(writePage(saveRegistry(""))), /There are none/);
});

test("markup in any text stays text", async () => {
  const text = "</script><!--<script><img src=x><u>&amp; {data} $& \u2028 é";
  const registry = `
    attributes.A = { type = "string", doc = @, group = @, deprecated = @, default = @, one_of = [@] }
    attributes.B = { type = "string[]", flags = [{ flag = "-b={}", doc = @ }] }
    properties.P = { doc = @, members.a = @ }
    rules.r = { check = 'A != "<u>"', message = @ }
    presets.s = { doc = @, values.B = [@] }
    targets.t = { doc = @, values.B = [@] }
    passes.p.doc = @
    pipelines.l = { doc = @, steps = [{ pass = "p", when = 'A == "<u>"' }] }`;
  const shown = await crawl(writePage(saveRegistry(registry.replaceAll("@", () => `"${text}"`))));
  assert.ok(shown.includes(text) && shown.includes('A == "<u>"'));
});
