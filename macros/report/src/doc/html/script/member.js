// One member of an enum or a group, with the targets that have it and its implications.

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
    holders(type, member),
    implications,
  ];
}

/**
 * For each attribute that can hold a member, the targets on which it does.
 * @param {Item} type
 * @param {Item} member
 */
function holders(type, member) {
  const types = [type, ...registry.naming(type, "subset of", registry.ofKind("subset"))];
  const attributes = types.flatMap((it) => registry.naming(it, "type", registry.configured()));
  if (registry.targets().length === 0 || attributes.length === 0) return false;
  const lists = el("div", { class: "holders" });
  const more = gradually(lists, attributes, (attribute) => holdersIn(attribute, member));
  return section("Targets that have it", lists, more);
}

/**
 * @param {Item} attribute
 * @param {Item} member
 */
function holdersIn(attribute, member) {
  const targets = registry.targets();
  const having = targets.filter((target) =>
    attribute.starts
      ? setOn(attribute, target).has(member.position)
      : mentions(termOn(attribute, target)).includes(member.position),
  );
  const count = `${having.length} of ${counted(targets.length, "target")}`;
  const summary = note(count, ", in ", link(attribute), ".");
  const feature = features().find((it) => it.attribute === attribute && it.item === member);
  if (feature) {
    const has = el("a", { href: address("matrix", `+${feature.name}`) }, "See them in the matrix");
    const lacks = el("a", { href: address("matrix", `-${feature.name}`) }, "those that lack it");
    summary.append(" ", has, ", or ", lacks, ".");
  }
  return [summary, chips(having)];
}
