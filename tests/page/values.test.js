// The page unpacks the values of targets. This holds them to what the engine resolves.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, test } from "node:test";
import { Tab, attrium, launch, saveRegistry, writePage } from "./browser.js";
import { seededRegistry } from "./seeded.js";

const browser = await launch();
after(() => browser.close());

test("each target has the values that `attrium resolve` gives it", async () => {
  for (const seed of [1, 2, 3]) {
    const registry = saveRegistry(
      seededRegistry({ targets: 30, features: 70, attributes: 10 }, seed),
    );
    const tab = await Tab.open(browser, writePage(registry));
    await tab.go("matrix");
    const [features, matrix] = [await tab.texts("thead a"), await tab.rows()];
    assert.equal(matrix.length, 30);
    for (const [target, ...cells] of matrix) {
      const resolved = JSON.parse(
        attrium("resolve", registry, "--target", target, "--format", "json"),
      );
      const { Features, ...others } = resolved.values.attr;
      assert.deepEqual(
        features.filter((_, at) => cells[at] === "✓"),
        Features,
      );
      await tab.go(`target/${target}`);
      const rows = (await tab.rows()).filter(([name]) => /^a\d/.test(name));
      assert.deepEqual(
        Object.fromEntries(rows.map(([name, value]) => [name, Number(value)])),
        others,
      );
    }
  }
});

test("a page is under 1 MB, and grows no faster than the definitions", () => {
  const bytes = (/** @type {string} */ text) => statSync(writePage(saveRegistry(text))).size;
  const empty = bytes("");
  const [small, large] = [1, 10].map((times) =>
    bytes(
      seededRegistry({ targets: 128 * times, features: 188 * times, attributes: 1000 * times }),
    ),
  );
  assert.ok(small < 1e6 && large - empty < 12 * (small - empty), `${small} and ${large} bytes`);
});
