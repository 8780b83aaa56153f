// One target with where its values came from, and what differs between two.

/** @param {Item} target */
function targetView(target) {
  const parents = (/** @type {Position} */ it) =>
    fact(registry.items[it], "inherits").flatMap(mentions);
  const ancestors = reachable(target.position, parents);
  const sets = registry.configured().filter((attribute) => attribute.starts);
  const others = registry.configured().filter((attribute) => attribute.runs);
  const byOwn = groupBy(others, (it) => !isSame(valueOn(it, target), valueOn(it)));
  const values = (/** @type {boolean} */ own) =>
    table(byOwn.get(own) ?? [], {
      Attribute: link,
      Value: (attribute) => drawTerm(valueOn(attribute, target).value),
      From: (attribute) => drawSource(valueOn(attribute, target).source),
      "With no target": own && ((attribute) => drawTerm(valueOn(attribute).value)),
    });
  const setSections = el("div");
  const other = registry.named(target, "inherits")[0];
  return [
    ...introduce(target),
    registry.ofKind("target").length > 1 &&
      note(
        el(
          "a",
          {
            href: other
              ? address("compare", other.name, target.name)
              : address("compare", target.name),
          },
          `Compare with ${other?.name ?? "another target"}`,
        ),
      ),
    factList(target),
    ancestors.length > 0 && section("Ancestors", note("The nearest come first."), chips(ancestors)),
    byOwn.has(true) && section("Values", values(true)),
    setSections,
    gradually(setSections, sets, (attribute) => setSection(attribute, target)),
    byOwn.has(false) && section("Values that it leaves alone", values(false)),
  ];
}

/**
 * The members of one set, by what gave them.
 * @param {Item} attribute
 * @param {Item} target
 */
function setSection(attribute, target) {
  const set = setOn(attribute, target);
  const bySource = groupBy(set.members(), (member) => set.sourceOf(member));
  const [parent] = registry.named(target, "inherits");
  const lost = setOn(attribute, parent)
    .members()
    .filter((member) => !set.has(member.position));
  return el(
    "section",
    {},
    el("h2", {}, link(attribute)),
    table([...bySource], {
      From: ([source]) => drawSource(source),
      Members: ([, members]) => chips(members),
    }) || note("It is empty."),
    definitionList([[`takes out of ${parent ? parent.name : "the default"}`, chips(lost)]]),
  );
}

/** @param {string[]} names Of up to two targets. */
function compareView(names) {
  const all = registry.ofKind("target");
  const [one, other] = [0, 1].map((at) =>
    names[at] ? lookUp(all, "target", names[at]) : undefined,
  );
  const selects = [one, other].map((chosen, at) => {
    const select = el("select", { id: `target-${at}` }, new Option("Choose a target", ""));
    for (const { name } of all) select.add(new Option(name, name, false, name === chosen?.name));
    select.addEventListener(
      "change",
      () => (location.hash = address("compare", ...selects.map((it) => it.value))),
    );
    return select;
  });
  const swap =
    one && other && el("a", { id: "swap", href: address("compare", other.name, one.name) }, "Swap");
  return [
    el("h1", {}, one && other ? `${one.name} and ${other.name}` : "Compare two targets"),
    el(
      "div",
      { class: "controls" },
      el("label", {}, "Compare", selects[0]),
      el("label", {}, "with", selects[1]),
      swap,
    ),
    ...(one && other ? differences(one, other) : []),
  ];
}

/**
 * @param {Item} one
 * @param {Item} other
 */
function differences(one, other) {
  const differing = registry
    .configured()
    .filter((it) => !isSame(termOn(it, one), termOn(it, other)));
  const columns = [one, other].map(columnsOf);
  const columnNames = [...new Set(columns.flatMap((it) => [...it.keys()]))];
  const differingColumns = columnNames.filter(
    (name) => !isSame(columns[0].get(name), columns[1].get(name)),
  );
  if (differing.length + differingColumns.length === 0) return [note("They have the same values.")];

  /** @type {(attribute: Item, ours: Item, theirs: Item) => Child} */
  const cell = (attribute, ours, theirs) => {
    if (!attribute.starts) return drawTerm(termOn(attribute, ours));
    const theirSet = setOn(attribute, theirs);
    const only = setOn(attribute, ours)
      .members()
      .filter((member) => !theirSet.has(member.position));
    const count = el(
      "p",
      { class: "faint" },
      only.length > 0 ? `${only.length} only here` : "nothing only here",
    );
    return el("div", {}, count, only.length > 0 && " ", chips(only));
  };
  const given = (/** @type {Term | undefined} */ term) =>
    term === undefined ? drawSource("default") : drawTerm(term);
  // No name has a space, so these can't clash with the first heading.
  const [left, right] = [`On ${one.name}`, `On ${other.name}`];
  return [
    el(
      "div",
      { class: "comparison" },
      table(differing, {
        Attribute: link,
        [left]: (it) => cell(it, one, other),
        [right]: (it) => cell(it, other, one),
      }),
      table(differingColumns, {
        Column: code,
        [left]: (it) => given(columns[0].get(it)),
        [right]: (it) => given(columns[1].get(it)),
      }),
    ),
  ];
}
