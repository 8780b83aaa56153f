// Prints how long each view takes to appear, for a seeded registry, or for your own with
// `node tests/page/timing.js REGISTRY ADDRESS...`. Build the command first.

import { statSync } from "node:fs";
import { Tab, launch, saveRegistry, writePage } from "./browser.js";
import { seededRegistry } from "./seeded.js";

const SAMPLES = 5;
const SEEDED_VIEWS = [
  "search/a",
  "attributes",
  "flags",
  "attribute/a4",
  "attribute/Features",
  "member/Feature/f0",
  "target/t127",
  "compare/t100/t127",
  "matrix",
  "matrix/+f3/-f100",
];

/**
 * Runs in the page: the milliseconds from a new address to the end of the first frame with its view.
 * @param {string} address
 */
async function timeView(address) {
  const start = performance.now();
  location.hash = address;
  await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  await new Promise(requestAnimationFrame);
  await new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage("");
  });
  return performance.now() - start;
}

const [registry, ...addresses] = process.argv.slice(2);
const page = writePage(
  registry ?? saveRegistry(seededRegistry({ targets: 128, features: 188, attributes: 1000 })),
);
console.log(`${statSync(page).size} bytes; the least and the most of ${SAMPLES} fresh tabs:`);
const browser = await launch();
for (const address of registry ? addresses : SEEDED_VIEWS) {
  const times = [];
  while (times.length < SAMPLES) {
    const tab = await Tab.open(browser, page);
    times.push(Math.round(await tab.page.evaluate(timeView, address)));
    await tab.page.close();
  }
  console.log(`${address.padEnd(32)} ${Math.min(...times)} to ${Math.max(...times)} ms`);
}
await browser.close();
