// A pipeline's steps against the IR's properties.
//
// Each property is a line that runs down through the steps: solid where it is sure to be present,
// and dotted where it may be. A mark on the line shows what a step's contract says of it.

const CONTRACT_MARKS = new Map([
  ["adds", "+"],
  ["may add", "?"],
  ["removes", "−"],
  ["requires", "✓"],
  ["forbids", "×"],
]);

const PRESENCE_WORDS = { absent: "absent", possible: "may be present", certain: "present" };

/** @typedef {{step?: Step, number: number}} PipelineRow The entry has no step, and the number 0. */

/** @param {Item} pipeline */
function pipelineView(pipeline) {
  const steps = pipeline.steps ?? [];
  const changes = [pipeline.entry ?? [], ...steps.map((step) => step.changes)];
  const history = groupBy(
    changes.flatMap((list, number) =>
      list.map(([member, presence]) => ({ member, number, presence })),
    ),
    (change) => change.member,
  );
  /** @type {(member: Position, number: number) => Presence} */
  const after = (member, number) =>
    history.get(member)?.findLast((it) => it.number <= number)?.presence ?? "absent";
  /** @type {(row: PipelineRow, member: Position) => string[]} */
  const said = ({ step }, member) =>
    (step?.contract ?? []).flatMap(([label, members]) => (members.includes(member) ? [label] : []));

  // Those that change come first, in the order in which they do.
  const changed = steps.flatMap((step) => step.changes.map(([member]) => member));
  const named = steps.flatMap((step) => step.contract.flatMap(([, members]) => members));
  const grid = drawGrid({
    kind: "steps",
    label: "Steps against properties",
    nouns: { rows: "Steps", columns: "Properties" },
    rows: /** @type {PipelineRow[]} */ ([
      { number: 0 },
      ...steps.map((step, at) => ({ step, number: at + 1 })),
    ]),
    columns: [...new Set([...changed, ...named, ...history.keys()])],
    rowHeading: stepHeading,
    columnHeading: (member) => fill(link(member), { title: registry.items[member].name }, []),
    cells: (row, members) =>
      members.map((member) => {
        const [from, to] = [after(member, row.number - 1), after(member, row.number)];
        const words = [...said(row, member), PRESENCE_WORDS[to]].join(", then ");
        return el(
          "td",
          { class: `from-${from} to-${to}`, "aria-label": words },
          contractMark(said(row, member)),
        );
      }),
    describe: (row, member) => {
      const name = registry.items[member].name;
      const says = said(row, member).join(" and ");
      const presence = PRESENCE_WORDS[after(member, row.number)];
      return `${says ? `This step ${says} ${name}. ` : ""}${name} ${row.step ? "after it" : "on entry"}: ${presence}.`;
    },
  });
  const legend = [
    el("span", {}, el("i", { class: "certain" }), "present"),
    el("span", {}, el("i", { class: "possible" }), "may be present"),
    ...[...CONTRACT_MARKS.keys()].map((label) => el("span", {}, contractMark([label]), label)),
  ];
  return [
    ...introduce(pipeline),
    el("p", { class: "legend" }, legend),
    ...grid,
    factList(pipeline),
  ];
}

/** @param {string[]} labels In the order of a contract, whose last says what the step leaves. */
function contractMark(labels) {
  const label = labels.at(-1);
  return label && el("b", { class: `mark ${label.replace(" ", "-")}` }, CONTRACT_MARKS.get(label));
}

/** @param {PipelineRow} row */
function stepHeading({ step, number }) {
  if (!step) return el("span", { class: "faint" }, "on entry");
  const title =
    step.pass === null
      ? el("span", {}, "checkpoint ", step.id !== null && code(step.id))
      : el("a", { class: "name", href: addressOf(registry.items[step.pass]) }, step.id ?? "");
  const when =
    step.when.length > 0 &&
    el("div", { class: "when" }, "when ", separated(step.when.map(drawTerm), " and when "));
  return [el("span", { class: "number" }, `${number} `), title, " ", when];
}
