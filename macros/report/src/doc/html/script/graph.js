// The graph of what a member implies and what implies it.
//
// It is a layered drawing with the member in the middle, and arrows that point down. A node's layer
// is its longest path from the member. An arrow that skips layers gets a waypoint in each, which
// keeps it clear of their nodes. Layers are placed from the middle outwards, each node as near to
// the mean of its neighbours as the others in its layer allow.

/** On each side of the member. The lists below the graph have the rest. */
const GRAPH_MEMBERS = 80;
const GRAPH = { layer: 58, height: 26, character: 7.3, padding: 18, gap: 10, margin: 14 };

/**
 * @typedef {object} GraphNode
 * @property {Item} [member] A waypoint has none.
 * @property {number} layer It is 0 for the member, and negative above it.
 * @property {number} width
 * @property {number} x
 * @property {GraphNode[]} inner Its neighbours in the next layer towards the member.
 */

/** @typedef {{nodes: GraphNode[], arrows: GraphNode[][]}} Layout */

/** @param {Position} member */
const impliedDirectly = (member) => registry.items[member].arrows ?? [];
/** @param {Position} member */
const implyingDirectly = (member) => registry.arrowsTo[member];

/**
 * @param {Item | undefined} member
 * @param {number} layer
 * @returns {GraphNode}
 */
function graphNode(member, layer) {
  const width = member ? member.name.length * GRAPH.character + GRAPH.padding : 0;
  return { member, layer, width, x: 0, inner: [] };
}

/**
 * Lays out what lies above the centre, or below it.
 * @param {Layout} layout
 * @param {Position} centre
 * @param {1 | -1} side
 */
function layOutSide(layout, centre, side) {
  const outward = side > 0 ? impliedDirectly : implyingDirectly;
  const nodes = new Map([[centre, layout.nodes[0]]]);
  for (const member of reachable(centre, outward).slice(0, GRAPH_MEMBERS)) {
    nodes.set(member, graphNode(registry.items[member], 0));
  }
  const pairs = [...nodes].flatMap(([member, near]) =>
    outward(member).flatMap((other) => {
      const far = nodes.get(other);
      return far ? [[near, far]] : [];
    }),
  );
  for (let isSettled = false; !isSettled;) {
    isSettled = true;
    for (const [near, far] of pairs) {
      if (far.layer * side > near.layer * side) continue;
      far.layer = near.layer + side;
      isSettled = false;
    }
  }

  // Arrows that leave one node share their waypoints, and so run as one line until they part.
  const placed = [...nodes.values()].slice(1);
  /** @type {Map<GraphNode, GraphNode>} */
  const nextWaypoint = new Map();
  for (const [near, far] of pairs) {
    const path = [near];
    for (let last = near; last.layer + side !== far.layer; path.push(last)) {
      let waypoint = nextWaypoint.get(last);
      if (!waypoint) {
        waypoint = { ...graphNode(undefined, last.layer + side), inner: [last] };
        nextWaypoint.set(last, waypoint);
        placed.push(waypoint);
      }
      last = waypoint;
    }
    far.inner.push(path[path.length - 1]);
    path.push(far);
    layout.arrows.push(side > 0 ? path : path.reverse());
  }
  placed.sort((a, b) => (a.layer - b.layer) * side);
  groupBy(placed, (node) => node.layer).forEach(placeLayer);
  layout.nodes.push(...placed);
}

/**
 * Nodes that would overlap join into a block, which sits at the mean of where they want to be.
 * @param {GraphNode[]} layer
 */
function placeLayer(layer) {
  for (const node of layer) {
    const mean = node.inner.reduce((sum, it) => sum + it.x, 0) / node.inner.length;
    // A pull towards the middle keeps a deep graph from drifting to one side.
    node.x = mean * 0.6;
  }
  /** @type {{nodes: GraphNode[], left: number, width: number}[]} */
  const blocks = [];
  for (const node of layer.sort((a, b) => a.x - b.x)) {
    const width = node.width + GRAPH.gap;
    let block = { nodes: [node], left: node.x - width / 2, width };
    for (let last; (last = blocks.at(-1)) && last.left + last.width > block.left; blocks.pop()) {
      const nodes = [...last.nodes, ...block.nodes];
      const sum = last.left * last.nodes.length + (block.left - last.width) * block.nodes.length;
      block = { nodes, left: sum / nodes.length, width: last.width + block.width };
    }
    blocks.push(block);
  }
  for (let { nodes, left } of blocks) {
    for (const node of nodes) {
      node.x = left + (node.width + GRAPH.gap) / 2;
      left += node.width + GRAPH.gap;
    }
  }
}

/** @param {GraphNode[]} path From top to bottom. */
function drawArrow(path) {
  let outline = "";
  for (let at = 1; at < path.length; at++) {
    const [from, to] = [path[at - 1], path[at]];
    const start = from.layer * GRAPH.layer + GRAPH.height / 2;
    const end = to.layer * GRAPH.layer - GRAPH.height / 2 - (to.member ? 6 : 0);
    const middle = (start + end) / 2;
    outline += `${at === 1 ? "M" : "L"}${from.x} ${start}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${end}`;
    if (to.member) outline += `v5m-3.5 -5l3.5 5l3.5 -5`;
  }
  return svg("path", { d: outline });
}

/**
 * @param {GraphNode} node
 * @param {Item} member
 */
function drawNode({ x, layer, width }, member) {
  const y = layer * GRAPH.layer;
  const side = ["implying", "centre", "implied"][Math.sign(layer) + 1];
  return svg(
    "a",
    { href: addressOf(member), class: side },
    member.doc !== "" && svg("title", {}, member.doc),
    svg("rect", { x: x - width / 2, y: y - GRAPH.height / 2, width, height: GRAPH.height, rx: 6 }),
    svg("text", { x, y }, member.name),
  );
}

/** @param {Item} member */
function drawGraph(member) {
  /** @type {Layout} */
  const layout = { nodes: [graphNode(member, 0)], arrows: [] };
  layOutSide(layout, member.position, -1);
  layOutSide(layout, member.position, 1);

  const arrows = layout.arrows.map(drawArrow);
  const nodes = layout.nodes.sort((a, b) => a.layer - b.layer || a.x - b.x);
  const links = nodes.map((node) => {
    if (!node.member) return false;
    const element = drawNode(node, node.member);
    const own = arrows.filter((_, at) => layout.arrows[at].includes(node));
    const light = (/** @type {boolean} */ isOn) =>
      own.forEach((it) => it.classList.toggle("lit", isOn));
    for (const event of ["mouseenter", "focusin"])
      element.addEventListener(event, () => light(true));
    for (const event of ["mouseleave", "focusout"])
      element.addEventListener(event, () => light(false));
    return element;
  });

  const left = Math.min(...nodes.map((node) => node.x - node.width / 2)) - GRAPH.margin;
  const width = Math.max(...nodes.map((node) => node.x + node.width / 2)) + GRAPH.margin - left;
  const top = nodes[0].layer * GRAPH.layer - GRAPH.height / 2 - GRAPH.margin;
  const height =
    nodes[nodes.length - 1].layer * GRAPH.layer + GRAPH.height / 2 + GRAPH.margin - top;
  const drawing = svg(
    "svg",
    { width, height, viewBox: `${left} ${top} ${width} ${height}` },
    arrows,
    links,
  );
  const box = el("div", { class: "graph" }, drawing);
  // Only then is the box in the page, with a size.
  queueMicrotask(() => box.scrollTo(-left - box.clientWidth / 2, -top - box.clientHeight / 2));
  return box;
}
