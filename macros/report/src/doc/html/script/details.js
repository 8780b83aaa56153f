// The view of one definition: its own facts, what names it, and what is particular to its kind.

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
    if (other.steps?.some((step) => step.when.some(namesIt)))
      found.push({ label: "decides steps of", other });
    if (other.steps?.some((step) => step.pass === item.position))
      found.push({ label: "in pipelines", other });
  }
  return groupBy(found, (it) => it.label);
}

/**
 * @param {Item} item
 * @param {string[]} toldElsewhere The labels of facts to leave out.
 */
function factList(item, ...toldElsewhere) {
  /** @type {[string, Child][]} */
  const entries = [];
  for (const [label, terms] of item.facts) {
    if (label !== "abstract" && !toldElsewhere.includes(label))
      entries.push([label, drawTerms(terms)]);
  }
  const reads = item.facts.flatMap(([, terms]) =>
    terms.flatMap((term) => (typeof term === "object" && "reads" in term ? term.reads : [])),
  );
  entries.push(["reads", chips(reads)]);
  for (const [label, found] of referrers(item))
    entries.push([label, chips(found.map((it) => it.other))]);
  return definitionList(entries);
}

/** @param {Item} item */
function plainView(item) {
  const flags = flagTable(registry.flagsOf(item));
  return [...introduce(item), factList(item), flags && section("Flags", flags)];
}

/** @param {Item} attribute */
function attributeView(attribute) {
  const forces = registry
    .ofKind("force")
    .filter((it) => registry.named(it, "values").includes(attribute));
  const rules = registry
    .ofKind("rule")
    .filter((it) => registry.named(it, "check").includes(attribute));
  const rows = registry.items.filter((item) => registry.named(item, "columns").includes(attribute));
  const [type] = registry.named(attribute, "type");
  const choices =
    type &&
    !attribute.starts &&
    chips([...registry.members(type), ...registry.named(type, "members")]);
  const value = (/** @type {Item} */ row) => drawTerm(columnsOf(row).get(attribute.name) ?? "");
  return [
    ...plainView(attribute),
    choices && section("Members", choices),
    forces.length > 0 && section("Forces", itemTable(forces, "when", "values")),
    rules.length > 0 && section("Rules", itemTable(rules, "check", "level", "message")),
    rows.length > 0 && section("Rows that give it", table(rows, { Row: link, Value: value })),
    valueOnEachTarget(attribute),
  ];
}

/**
 * Targets with the same value share a row.
 * @param {Item} attribute
 */
function valueOnEachTarget(attribute) {
  const targets = registry.targets();
  if (targets.length === 0 || !(attribute.runs ?? attribute.starts)) return false;
  if (attribute.starts) {
    // Thousands of links would be slow to draw. The target's own view has them.
    const names = (/** @type {Item} */ target) =>
      setOn(attribute, target)
        .members()
        .map((it) => it.name);
    const rows = table(targets, { Target: link, Value: (it) => code(`{${names(it).join(", ")}}`) });
    return section(
      "Value on each target",
      features().some((it) => it.attribute === attribute) &&
        note(el("a", { href: address("matrix") }, "The matrix"), " has these side by side."),
      rows,
    );
  }
  const groups = groupBy(targets, (target) => JSON.stringify(termOn(attribute, target)));
  const rows = table([...groups.values()], {
    Value: ([first]) => drawTerm(termOn(attribute, first)),
    Targets: chips,
  });
  return section("Value on each target", rows);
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
  const own = registry
    .ofKind("attribute")
    .filter((it) => registry.named(it, "scope").includes(scope));
  return [
    ...plainView(scope),
    own.length > 0 && section("Attributes", itemTable(own, "type", "default", "group")),
  ];
}

/**
 * @param {Item} type
 * @param {Item} member
 */
function memberView(type, member) {
  const [implied, implying] = [impliedDirectly, implyingDirectly].map((next) =>
    reachable(member.position, next),
  );
  const isCut = Math.max(implied.length, implying.length) > GRAPH_MEMBERS;
  const inOrder = (/** @type {Position[]} */ members) => chips(members.sort((a, b) => a - b));
  const implications =
    type.kind === "property group" &&
    section(
      "Implications",
      implied.length + implying.length > 0
        ? note(
            "An arrow leads to what a member implies.",
            isCut && " The graph has only the nearest members, and the lists below have all.",
          )
        : note("It implies nothing, and nothing implies it."),
      drawGraph(member),
      definitionList([
        ["implies, in all", inOrder(implied)],
        ["implied by, in all", inOrder(implying)],
      ]),
    );
  return [
    ...introduce(member, " of ", link(type)),
    factList(member),
    ...holders(type, member),
    implications,
  ];
}

/**
 * For each attribute that can hold a member, the targets on which it does.
 * @param {Item} type
 * @param {Item} member
 */
function holders(type, member) {
  const targets = registry.targets();
  const attributes = registry
    .configured()
    .filter((attribute) =>
      registry
        .named(attribute, "type")
        .some((it) => it === type || registry.named(it, "subset of").includes(type)),
    );
  if (targets.length === 0 || attributes.length === 0) return [];
  const rows = el("div", { class: "holders" });
  const more = gradually(rows, attributes, (attribute) => {
    const having = targets.filter((target) =>
      attribute.starts
        ? setOn(attribute, target).has(member.position)
        : mentions(termOn(attribute, target)).includes(member.position),
    );
    const feature = features().find((it) => it.attribute === attribute && it.item === member);
    const show = (/** @type {string} */ sign, /** @type {string} */ text) =>
      feature && [" ", el("a", { href: address("matrix", sign + feature.name) }, text)];
    const count = `${having.length} of ${counted(targets.length, "target")}, in `;
    return [
      note(
        count,
        link(attribute),
        ".",
        show("+", "See them in the matrix"),
        feature && ", or",
        show("-", "those that lack it"),
        feature && ".",
      ),
      chips(having),
    ];
  });
  return [section("Targets that have it", rows, more)];
}
