// One attribute, with the forces and rules that bear on it, and its value on each target.

/** @param {Item} attribute */
function attributeView(attribute) {
  const forces = registry.naming(attribute, "values", registry.ofKind("force"));
  const rules = registry.naming(attribute, "check", registry.ofKind("rule"));
  const rows = registry.naming(attribute, "columns", registry.items);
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
