// Targets against features. Its filters are in its address, as in `#matrix/+avx2/-fma/differing`.

/**
 * A member of a set, or a bool.
 * @typedef {object} Feature
 * @property {string} name It is `Attribute:member` if another feature has the member's name.
 * @property {Item} item The member, or the bool.
 * @property {Item} attribute
 */

/** @type {Feature[] | undefined} */
let allFeatures;

/** The members of each set, and then each bool on which a target has a say. */
function features() {
  if (allFeatures) return allFeatures;
  const edited = new Set(
    registry
      .ofKind("target")
      .flatMap((it) => it.edits ?? [])
      .map((it) => it.attribute),
  );
  let sets = registry.configured().filter((attribute) => attribute.starts);
  if (edited.size > 0) sets = sets.filter((attribute) => edited.has(attribute.position));
  const bools = registry
    .configured()
    .filter((it) => fact(it, "type")[0] === "bool" && (it.runs ?? []).length > 1);
  allFeatures = [
    ...sets.flatMap((attribute) =>
      setOn(attribute).all.map((item) => ({ name: item.name, item, attribute })),
    ),
    ...bools.map((item) => ({ name: item.name, item, attribute: item })),
  ];
  for (const alike of groupBy(allFeatures, (feature) => feature.name).values()) {
    for (const feature of alike) {
      if (alike.length > 1 && feature.attribute.starts) {
        feature.name = `${feature.attribute.name}:${feature.name}`;
      }
    }
  }
  return allFeatures;
}

function hasMatrix() {
  return registry.targets().length > 0 && features().length > 0;
}

/**
 * @param {Item} target
 * @param {Feature} feature
 */
function hasFeature(target, { attribute, item }) {
  return attribute.starts
    ? setOn(attribute, target).has(item.position)
    : valueOn(attribute, target).value === "true";
}

/** @param {string} name */
function featureNamed(name) {
  return (
    features().find((it) => it.name === name) ??
    features().find((it) => aliases(it.item).includes(name))
  );
}

/** @param {string[]} options */
function matrixView(options) {
  const title = el("h1", {}, "Targets and features");
  if (!hasMatrix()) return [title, note("There are no targets with features.")];

  const filters = options.filter((option) => /^[+-]/.test(option));
  let targets = registry.targets();
  const filtered = filters.map((filter) => {
    const feature = featureNamed(filter.slice(1));
    if (!feature) throw new NotFound("feature", filter.slice(1));
    targets = targets.filter((target) => hasFeature(target, feature) === filter.startsWith("+"));
    return feature;
  });
  let rest = features().filter((feature) => !filtered.includes(feature));
  if (options.includes("differing")) {
    rest = rest.filter((feature) =>
      targets.some((it) => hasFeature(it, feature) !== hasFeature(targets[0], feature)),
    );
  }
  const columns = [...new Set(filtered), ...rest];

  const [tick, blank] = [el("td", { class: "has" }, "✓"), el("td")];
  const grid = () =>
    drawGrid({
      kind: "matrix",
      label: "Targets against features",
      nouns: { rows: "Targets", columns: "Features" },
      rows: targets,
      columns,
      rowHeading: link,
      columnHeading: (feature) =>
        el(
          "a",
          {
            href: addressOf(feature.item),
            class: filtered.includes(feature) ? "name filtered" : "name",
            title: feature.item.doc,
          },
          feature.name,
        ),
      cells: (target, shown) =>
        shown.map(
          (it) =>
            /** @type {HTMLElement} */ ((hasFeature(target, it) ? tick : blank).cloneNode(true)),
        ),
      describe: (target, feature) =>
        `${target.name} ${hasFeature(target, feature) ? "has" : "lacks"} ${feature.name}`,
    });
  const status = `${targets.length} of ${counted(registry.targets().length, "target")}, ${columns.length} of ${counted(features().length, "feature")}`;
  return [
    title,
    matrixControls(options, filters),
    el("p", { class: "note", role: "status" }, status),
    ...(targets.length > 0 ? grid() : []),
  ];
}

/**
 * @param {string[]} options
 * @param {string[]} filters
 */
function matrixControls(options, filters) {
  const without = (/** @type {string[]} */ ...dropped) =>
    options.filter((it) => it !== "" && !dropped.includes(it));
  const inputs = [
    { label: "Has", sign: "+" },
    { label: "Lacks", sign: "-" },
  ].map(({ label, sign }) => {
    const input = el("input", {
      id: label.toLowerCase(),
      list: "features",
      placeholder: "feature",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
    });
    const add = () => {
      const name = featureNamed(input.value.trim())?.name;
      input.setCustomValidity(name || input.value === "" ? "" : "No feature has that name.");
      if (!name) return void input.reportValidity();
      input.value = "";
      location.hash = address("matrix", ...without(`+${name}`, `-${name}`), sign + name);
    };
    input.addEventListener("change", add);
    input.addEventListener("input", () => input.setCustomValidity(""));
    return el("label", {}, label, input);
  });

  const differing = el("input", { id: "differing", type: "checkbox" });
  differing.checked = options.includes("differing");
  differing.addEventListener("change", () => {
    location.hash = address(
      "matrix",
      ...without("differing"),
      ...(differing.checked ? ["differing"] : []),
    );
  });
  const removers = filters.map((filter) => {
    const text = `${filter.startsWith("+") ? "has" : "lacks"} ${filter.slice(1)}`;
    return el(
      "a",
      {
        class: "filter",
        href: address("matrix", ...without(filter)),
        "aria-label": `Remove the filter: ${text}`,
      },
      text,
    );
  });
  const names = el("datalist", { id: "features" });
  later(() => features().forEach(({ name }) => names.append(el("option", { value: name }))));
  return el(
    "div",
    { class: "controls" },
    inputs,
    removers,
    el("label", {}, differing, "Only features that differ"),
    names,
  );
}
