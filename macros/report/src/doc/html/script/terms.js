// How definitions, terms and values look within a line.

/** @param {Item | Position} target */
function link(target) {
  const item = typeof target === "number" ? registry.items[target] : target;
  const anchor = el("a", { href: addressOf(item), class: "name" }, item.name);
  if (fact(item, "deprecated").length > 0) anchor.classList.add("deprecated");
  return anchor;
}

/** @param {(Item | Position)[]} items */
function chips(items) {
  if (items.length === 0) return false;
  const list = el("div", { class: "chips" });
  return el(
    "div",
    {},
    list,
    gradually(list, items, (item) => [link(item), " "], 200),
  );
}

/** @param {(Child | Child[])[]} children */
function code(...children) {
  return el("code", {}, ...children);
}

/**
 * @param {Term} term
 * @returns {Node}
 */
function drawTerm(term) {
  if (typeof term === "number") return link(term);
  if (typeof term === "string") return code(term);
  if ("prose" in term) return el("span", { class: "prose" }, term.prose);
  if ("expression" in term) return drawExpression(term.expression, term.reads);
  if ("listOf" in term) return code(link(term.listOf), "[]");
  if ("allOf" in term) return code(separated(term.allOf.map(link), " + "));
  if ("member" in term) return code(term.sign, link(term.member));
  if ("attribute" in term) return code(drawTerm(term.attribute), " = ", drawTerm(term.value));
  if ("set" in term) return code("{", separated(term.set.map(drawTerm), ", "), "}");
  return code("[", separated(term.list.map(drawTerm), ", "), "]");
}

/**
 * Links each attribute that an expression reads, by its name or within `attr("…")`.
 * @param {string} text
 * @param {Position[]} reads
 */
function drawExpression(text, reads) {
  const byName = new Map(reads.map((position) => [registry.items[position].name, position]));
  const tokens = text.split(/(attr\(\s*"[^"]*"\s*\)|"(?:[^"\\]|\\.)*"|\.?\w+)/);
  const parts = tokens.map((token) => {
    const read = byName.get(token.startsWith("attr(") ? token.split('"')[1] : token);
    return read === undefined ? token : el("a", { href: addressOf(registry.items[read]) }, token);
  });
  return el("code", { class: "expression" }, parts);
}

/** @param {Term[]} terms */
function drawTerms(terms) {
  if (terms.length === 0) return false;
  if (terms.length > 1 && terms.every((term) => typeof term === "number")) return chips(terms);
  if (terms.some(isAssignment)) return el("div", { class: "lines" }, terms.map(drawTerm));
  return el("span", {}, separated(terms.map(drawTerm), ", "));
}

/**
 * @param {Term} term
 * @returns {term is Assignment}
 */
function isAssignment(term) {
  return typeof term === "object" && "attribute" in term;
}

/**
 * The columns of a definition, by their names.
 * @param {Item} item
 */
function columnsOf(item) {
  const columns = fact(item, "columns").filter(isAssignment);
  const name = (/** @type {Position | string} */ it) =>
    typeof it === "string" ? it : registry.items[it].name;
  return new Map(columns.map(({ attribute, value }) => [name(attribute), value]));
}

/** @param {Source} source */
function drawSource(source) {
  if (typeof source !== "number") {
    const words = { default: "the default", formula: "its formula", none: "derived" };
    return el("span", { class: "faint" }, words[source ?? "none"]);
  }
  const item = registry.items[source];
  return el("span", {}, el("span", { class: "faint" }, `${item.kind} `), link(item));
}

/**
 * The top of a definition's view.
 * @param {Item} item
 * @param {(Child | Child[])[]} context It follows the kind.
 */
function introduce(item, ...context) {
  const kind = capitalized(isAbstract(item) ? `abstract ${item.kind}` : item.kind);
  return [
    el("p", { class: "kind" }, kind, ...context),
    el("h1", { class: "name" }, item.name),
    item.doc !== "" && el("p", { class: "doc prose" }, item.doc),
  ];
}

/** @param {Flag[]} flags */
function flagTable(flags) {
  return table(flags, {
    Flag: (flag) => code(flag.usage),
    Pattern:
      flags.some((flag) => flag.pattern) && (({ pattern }) => pattern !== null && code(pattern)),
    For: ({ owner, purpose }) =>
      owner === null
        ? code(purpose)
        : el("a", { class: "name", href: addressOf(registry.items[owner]) }, purpose),
    Description: (flag) => registry.docOf(flag),
  });
}
