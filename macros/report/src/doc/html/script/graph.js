// Draws the graph of what a member implies and what implies it.

const GRAPH_MARGIN = 14;
const ARROW_HEAD = 5;

/** @param {Item} member */
function drawGraph(member) {
  // A page grows downwards for free, so a graph that is too wide is turned if that helps.
  let layout = new Layout(member, false);
  if (layout.extent().width > part("main").clientWidth) {
    const sideways = new Layout(member, true);
    if (sideways.extent().width < layout.extent().width) layout = sideways;
  }

  const arrows = layout.arrows.map((path) => drawArrow(layout, path));
  const links = layout.nodes.map((node) => {
    if (!node.member) return false;
    const element = drawNode(node.member, node.layer, layout.box(node));
    const own = arrows.filter((_, at) => layout.arrows[at].includes(node));
    const light = (/** @type {boolean} */ isOn) =>
      own.forEach((it) => it.classList.toggle("lit", isOn));
    for (const event of ["mouseenter", "focusin"]) {
      element.addEventListener(event, () => light(true));
    }
    for (const event of ["mouseleave", "focusout"]) {
      element.addEventListener(event, () => light(false));
    }
    return element;
  });

  const extent = layout.extent();
  const [left, top] = [extent.x - GRAPH_MARGIN, extent.y - GRAPH_MARGIN];
  const [width, height] = [extent.width + 2 * GRAPH_MARGIN, extent.height + 2 * GRAPH_MARGIN];
  const viewBox = `${left} ${top} ${width} ${height}`;
  const box = el("div", { class: "graph" }, svg("svg", { width, height, viewBox }, arrows, links));
  // This centres the member, once the box is in the page and has a size.
  queueMicrotask(() => box.scrollTo(-left - box.clientWidth / 2, -top - box.clientHeight / 2));
  return box;
}

/**
 * An arrow is straight within a layer, and curves between two.
 * @param {Layout} layout
 * @param {GraphNode[]} path
 */
function drawArrow(layout, path) {
  /** @type {(along: number, across: number) => string} */
  const point = (along, across) => layout.toScreen(along, across).join(" ");
  /** @type {(node: GraphNode, side: number) => number} */
  const edge = ({ layer, depth }, side) => {
    const { start, end } = layout.bounds(layer);
    return (start + end + side * depth) / 2;
  };
  let outline = `M${point(path[0].offset, edge(path[0], 1))}`;
  for (let at = 1; at < path.length; at++) {
    const [from, to] = [path[at - 1].offset, path[at].offset];
    const start = layout.bounds(path[at - 1].layer).end;
    const end = layout.bounds(path[at].layer).start - ARROW_HEAD - 1;
    const middle = (start + end) / 2;
    outline += `L${point(from, start)}C${point(from, middle)} ${point(to, middle)} ${point(to, end)}`;
  }
  const last = path[path.length - 1];
  const tip = point(last.offset, edge(last, -1) - 1);
  const barb = (/** @type {number} */ side) =>
    point(last.offset + side * 3.5, edge(last, -1) - 1 - ARROW_HEAD);
  return svg("path", { d: `${outline}L${tip}M${barb(-1)}L${tip}L${barb(1)}` });
}

/**
 * @param {Item} member
 * @param {number} layer
 * @param {{x: number, y: number, width: number, height: number}} box
 */
function drawNode(member, layer, box) {
  return svg(
    "a",
    { href: addressOf(member), class: ["implying", "centre", "implied"][Math.sign(layer) + 1] },
    member.doc !== "" && svg("title", {}, member.doc),
    svg("rect", { ...box, rx: 6 }),
    svg("text", { x: box.x + box.width / 2, y: box.y + box.height / 2 }, member.name),
  );
}
