// Makes the README's picture of the page: `node tests/page/picture.js`, after `.ci/check-page`.
//
// Its registry is some x86 processors and their features, as rustc knows them.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Tab, checkout, launch, saveRegistry, writePage } from "./browser.js";

const PROCESSORS = `x86-64 core2 nehalem sandybridge haswell broadwell skylake skylake-avx512
  cascadelake icelake-client alderlake sapphirerapids btver2 bdver4 znver1 znver3 znver4`.split(
  /\s+/,
);

/** @param {string[]} options */
function featuresWith(...options) {
  const args = ["--print=cfg", "--target=x86_64-unknown-linux-gnu", ...options];
  const text = execFileSync("rustc", args, { encoding: "utf8", stdio: "pipe" });
  return [...text.matchAll(/target_feature="(.*)"/g)].map((match) => match[1]);
}

const lines = ['attributes.Features.type = "Feature"'];
const [baseline, all] = [featuresWith(), new Set()];
for (const processor of PROCESSORS) {
  const features = featuresWith(`-Ctarget-cpu=${processor}`);
  features.forEach((feature) => all.add(feature));
  lines.push(`targets.${processor}.values.Features = ${JSON.stringify(features)}`);
}
for (const feature of all) {
  // rustc always has the baseline on, so it doesn't tell which features imply those.
  const isImplied = (/** @type {string} */ it) => it !== feature && !baseline.includes(it);
  const implies = featuresWith(`-Ctarget-feature=+${feature}`).filter(isImplied);
  lines.push(`properties.Feature.members."${feature}".implies = ${JSON.stringify(implies)}`);
}

const browser = await launch();
const page = writePage(saveRegistry(lines.join("\n")));
const tab = await Tab.open(browser, page, { viewport: { width: 1060, height: 680 } });
await tab.go("matrix/+sse4.2/differing");
const { y, height } = await tab.page.locator(".grid").boundingBox();
const clip = { x: 0, y: 0, width: 1060, height: y + height + 20 };
await tab.page.screenshot({ path: join(checkout, "docs/page.png"), clip });
await browser.close();
