// Registries of any size that are the same on every run.

/** @param {number} seed */
function generator(seed) {
  return (/** @type {number} */ bound) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
}

/**
 * Features that imply earlier ones, and targets that inherit, apply presets, and edit or replace sets.
 * @param {{targets: number, features: number, attributes: number}} size
 */
export function seededRegistry({ targets, features, attributes }, seed = 1) {
  const below = generator(seed);
  /** @type {(count: number, make: () => string) => string} */
  const list = (count, make) => JSON.stringify([...new Set(Array.from({ length: count }, make))]);
  const edits = () => list(1 + below(8), () => `${below(4) ? "+" : "-"}f${below(features)}`);
  const lines = ['attributes.Features = { type = "Feature", default = ["f3"] }'];
  for (let n = 0; n < features; n++) {
    const implies = list(n > 0 ? below(3) : 0, () => `f${below(n)}`);
    lines.push(
      `properties.Feature.members.f${n} = { implies = ${implies}, doc = "Feature ${n}." }`,
    );
  }
  for (let n = 0; n < attributes; n++) {
    const formula = n % 5 === 4 ? `, default_formula = 'a${n - 1} + 1'` : "";
    const doc = `Tunes heuristic number ${n}, which decides when a loop is worth unrolling.`;
    lines.push(
      `attributes.a${n} = { type = "u16", doc = "${doc}", flags = ["--a${n}={}"]${formula} }`,
    );
  }
  const values = (/** @type {string} */ set) =>
    `values = { Features = ${set}, a${below(attributes)} = ${below(4)} }`;
  for (let n = 0; n < 4; n++) lines.push(`presets.p${n} = { ${values(edits())} }`);
  for (let n = 0; n < targets; n++) {
    const parents = list(n > 0 ? [0, 1, 1, 1, 1, 1, 1, 2][below(8)] : 0, () => `t${below(n)}`);
    const presets = list(below(4) ? 0 : 1, () => `p${below(4)}`);
    const set = below(6) ? edits() : list(Math.min(40, features / 4), () => `f${below(features)}`);
    lines.push(`targets.t${n} = { inherits = ${parents}, presets = ${presets}, ${values(set)} }`);
  }
  return lines.join("\n");
}
