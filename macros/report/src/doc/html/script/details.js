// The view of one definition: its own facts, and what names it. Some kinds add to that in other files.

/** What a fact is called on the page of a definition that it names. Others are not shown there. */
const BACK_LABELS = new Map([
  ["attribute type", "type of"],
  ["attribute formula", "read by formulas"],
  ["attribute default formula", "read by formulas"],
  ["subset where", "read by subsets"],
  ["subset subset of", "subsets"],
  ["subset members", "in subsets"],
  ["subset lists subsets", "listed by"],
  ["enum scope", "columns of"],
  ["property group scope", "columns of"],
  ["scope within", "holds scopes"],
  ["member implied by all", "helps imply"],
  ["rule check", "read by rules"],
  ["rule scope", "rules"],
  ["force when", "read by forces"],
  ["force values", "named by forces"],
  ["preset values", "given by presets"],
  ["preset inherits", "inherited by"],
  ["target inherits", "inherited by"],
  ["target presets", "in targets"],
  ["pass requires", "required by"],
  ["pass forbids", "forbidden by"],
  ["pass removes", "removed by"],
  ["pass adds", "added by"],
  ["pass may add", "may be added by"],
  ["pass after", "must come before"],
  ["pass before", "must come after"],
  ["pipeline has", "on entry to"],
  ["pipeline may have", "may be on entry to"],
  ["pipeline splices", "spliced into"],
]);

/**
 * The definitions that name `item`, by what they say of it.
 * @param {Item} item
 */
function referrers(item) {
  const namesIt = (/** @type {Term} */ term) => mentions(term).includes(item.position);
  /** @type {{label: string, other: Item}[]} */
  const found = [];
  for (const other of registry.items) {
    for (const [own, terms] of other.facts) {
      const label = BACK_LABELS.get(`${other.kind} ${own}`);
      if (label && terms.some(namesIt)) found.push({ label, other });
    }
    if (other.steps?.some((step) => step.when.some(namesIt))) {
      found.push({ label: "decides steps of", other });
    }
    if (other.steps?.some((step) => step.pass === item.position)) {
      found.push({ label: "in pipelines", other });
    }
  }
  return groupBy(found, (it) => it.label);
}

/** @param {Item} item */
function factList(item) {
  /** @type {[string, Child][]} */
  const entries = [];
  for (const [label, terms] of item.facts) {
    if (label !== "abstract") {
      entries.push([label, drawTerms(terms)]);
    }
  }
  const reads = item.facts.flatMap(([, terms]) =>
    terms.flatMap((term) => (typeof term === "object" && "reads" in term ? term.reads : [])),
  );
  entries.push(["reads", chips(reads)]);
  for (const [label, found] of referrers(item)) {
    entries.push([label, chips(found.map((it) => it.other))]);
  }
  return definitionList(entries);
}

/** @param {Item} item */
function plainView(item) {
  const flags = flagTable(registry.flagsOf(item));
  return [...introduce(item), factList(item), flags && section("Flags", flags)];
}

/** @param {Item} type */
function typeView(type) {
  const members = itemTable(registry.members(type), "code", "implies", "conflicts", "columns");
  return [
    ...plainView(type),
    members && section(counted(registry.members(type).length, "member"), members),
  ];
}

/** @param {Item} scope */
function scopeView(scope) {
  const own = registry.naming(scope, "scope", registry.ofKind("attribute"));
  return [
    ...plainView(scope),
    own.length > 0 && section("Attributes", itemTable(own, "type", "default", "group")),
  ];
}
