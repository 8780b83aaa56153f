// The front page, and the list of each kind of definition.

/**
 * @typedef {object} Listing
 * @property {string} title
 * @property {string} about
 * @property {number} count
 * @property {() => Child[]} draw
 */

/**
 * A table of definitions, with a column for each of `labels` that any of them has.
 * @param {Item[]} items
 * @param {string[]} labels
 */
function itemTable(items, ...labels) {
  /** @type {Record<string, (item: Item) => Child | Child[]>} */
  const columns = {
    Name: (item) => [link(item), isAbstract(item) && el("span", { class: "faint" }, " abstract")],
  };
  for (const label of labels.filter((it) => items.some((item) => fact(item, it).length > 0))) {
    columns[capitalized(label)] = (item) => drawTerms(fact(item, label));
  }
  if (items.some((item) => item.doc !== "")) {
    columns.Description = (item) => item.doc.split("\n\n")[0];
  }
  return table(items, columns);
}

/**
 * @param {string} title
 * @param {string} about
 * @param {string[]} kinds
 * @param {string[]} labels
 * @returns {[string, Listing]}
 */
function listing(title, about, kinds, labels) {
  const items = registry.ofKind(...kinds);
  const draw = () => [itemTable(items, ...labels)];
  return [title.toLowerCase(), { title, about, count: items.length, draw }];
}

function flagListing() {
  const syntax = registry.responseFiles;
  return [
    flagTable(registry.flags),
    syntax !== null &&
      note(code("@file"), " stands for the arguments in a file, in the ", code(syntax), " syntax."),
  ];
}

/** Those that have anything to list, by their addresses. */
function listings() {
  const scope = registry.ofKind("scope").length > 1 ? ["scope"] : [];
  /** @type {[string, Listing][]} */
  const all = [
    listing(
      "Attributes",
      "Named values, each with a type and a default.",
      ["attribute"],
      ["type", "default", ...scope, "group"],
    ),
    [
      "flags",
      {
        title: "Flags",
        about: "What a command line may say.",
        count: registry.flags.length,
        draw: flagListing,
      },
    ],
    listing(
      "Targets",
      "Starting values for each piece of hardware.",
      ["target"],
      ["inherits", "presets"],
    ),
    listing("Types", "Enums, groups of features and properties, and subsets.", TYPE_KINDS, [
      "subset of",
    ]),
    listing("Presets", "Values that a user applies by one name.", ["preset"], ["inherits"]),
    listing(
      "Rules",
      "What a valid configuration must meet.",
      ["rule"],
      ["check", "level", "message"],
    ),
    listing("Forces", "Conditions that overrule a user's values.", ["force"], ["when", "values"]),
    listing("Pipelines", "Passes in order, and what each leaves in the IR.", ["pipeline"], []),
    listing(
      "Passes",
      "What each pass needs of the IR, and does to it.",
      ["pass"],
      ["removes", "adds", "may add"],
    ),
    listing("Scopes", "The kinds of thing that have attributes.", scope, ["within"]),
  ];
  return new Map(all.filter(([, it]) => it.count > 0));
}

/** @param {Listing} list */
function listView({ title, about, draw }) {
  return [el("h1", {}, title), el("p", { class: "doc" }, about), ...draw()];
}

function overview() {
  /**
   * @param {string} name
   * @param {string} title
   * @param {string} about
   * @param {string} figure
   */
  const card = (name, title, about, figure) =>
    el(
      "a",
      { href: address(name) },
      el("strong", {}, title, " ", el("span", {}, figure)),
      " ",
      about,
    );
  const cards = [...listings()].map(([name, it]) =>
    card(name, it.title, it.about, it.count.toLocaleString("en")),
  );
  const tools = [
    hasMatrix() &&
      card(
        "matrix",
        "Matrix",
        "Which targets have which features.",
        `${registry.targets().length} × ${features().length}`,
      ),
    registry.targets().length > 1 &&
      card("compare", "Compare", "What differs between two targets.", ""),
  ];
  const shortcuts = [
    { title: "Targets", items: registry.targets() },
    { title: "Property groups", items: registry.ofKind("property group") },
    { title: "Pipelines", items: registry.ofKind("pipeline") },
  ];
  return [
    el("h1", {}, "Definitions"),
    el(
      "p",
      { class: "doc" },
      cards.length > 0
        ? "Search by a name, a flag or a word of a doc, or start from a list."
        : "There are none.",
    ),
    el("div", { class: "cards" }, tools, cards),
    ...shortcuts.map(({ title, items }) => items.length > 0 && section(title, chips(items))),
  ];
}
