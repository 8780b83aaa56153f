// Where the nodes of a member's graph go.
//
// It is a layered drawing, with the member in the middle. A node's layer is its longest path from
// the member. An arrow that skips layers gets a waypoint in each, which keeps it clear of their
// nodes. Layers are placed from the middle outwards, each node as near to the mean of its
// neighbours as the others in its layer allow. The layers are rows, or columns if it is sideways.

/** On each side of the member. The lists below the graph have the rest. */
const GRAPH_MEMBERS = 80;
const NODE = { height: 26, character: 7.3, padding: 18, gap: 8 };

/**
 * @typedef {object} GraphNode
 * @property {Item} [member] A waypoint has none.
 * @property {number} layer It is 0 for the member, and negative for those that imply it.
 * @property {number} breadth Its size along its layer.
 * @property {number} depth Its size across its layer.
 * @property {number} offset Where its centre is along its layer.
 * @property {GraphNode[]} inner Its neighbours in the next layer towards the member.
 */

/** @param {Position} member */
const impliedDirectly = (member) => registry.items[member].arrows ?? [];
/** @param {Position} member */
const implyingDirectly = (member) => registry.arrowsTo[member];

class Layout {
  /**
   * @param {Item} member
   * @param {boolean} isSideways
   */
  constructor(member, isSideways) {
    this.isSideways = isSideways;
    this.layerGap = isSideways ? 64 : 34;
    this.centre = this.newNode(member);
    this.nodes = [this.centre];
    /** @type {GraphNode[][]} Each is the path from a member to one that it implies. */
    this.arrows = [];
    /** Where each layer starts and ends. */
    this.layers = new Map([[0, { start: -this.centre.depth / 2, end: this.centre.depth / 2 }]]);
    this.addSide(member.position, -1);
    this.addSide(member.position, 1);
    this.nodes.sort((a, b) => a.layer - b.layer || a.offset - b.offset);
  }

  /**
   * @param {Item} [member]
   * @returns {GraphNode}
   */
  newNode(member) {
    const size = member
      ? [member.name.length * NODE.character + NODE.padding, NODE.height]
      : [0, 0];
    const [breadth, depth] = this.isSideways ? size.reverse() : size;
    return { member, layer: 0, breadth, depth, offset: 0, inner: [] };
  }

  /**
   * Adds what implies the member, or what it implies.
   * @param {Position} member
   * @param {-1 | 1} side
   */
  addSide(member, side) {
    const outward = side > 0 ? impliedDirectly : implyingDirectly;
    const nodes = new Map([[member, this.centre]]);
    for (const other of reachable(member, outward).slice(0, GRAPH_MEMBERS)) {
      nodes.set(other, this.newNode(registry.items[other]));
    }
    const pairs = [...nodes].flatMap(([position, near]) =>
      outward(position).flatMap((other) => {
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

    const added = [...[...nodes.values()].slice(1), ...this.addArrows(pairs, side)];
    added.sort((a, b) => (a.layer - b.layer) * side);
    for (const [number, layer] of groupBy(added, (node) => node.layer)) {
      placeWithinLayer(layer);
      const inner = this.bounds(number - side);
      const depth = Math.max(...layer.map((node) => node.depth));
      const start = side > 0 ? inner.end + this.layerGap : inner.start - this.layerGap - depth;
      this.layers.set(number, { start, end: start + depth });
    }
    this.nodes.push(...added);
  }

  /**
   * Returns the new waypoints. Arrows of one node share theirs, and so run as one until they part.
   * @param {GraphNode[][]} pairs The ends of each arrow, with that nearer to the member first.
   * @param {-1 | 1} side
   */
  addArrows(pairs, side) {
    /** @type {Map<GraphNode, GraphNode>} */
    const nextWaypoint = new Map();
    for (const [near, far] of pairs) {
      const path = [near];
      let last = near;
      while (last.layer + side !== far.layer) {
        const waypoint = nextWaypoint.get(last) ?? {
          ...this.newNode(),
          layer: last.layer + side,
          inner: [last],
        };
        nextWaypoint.set(last, waypoint);
        path.push(waypoint);
        last = waypoint;
      }
      far.inner.push(last);
      path.push(far);
      this.arrows.push(side > 0 ? path : path.reverse());
    }
    return nextWaypoint.values();
  }

  /** @param {number} layer */
  bounds(layer) {
    return /** @type {{start: number, end: number}} */ (this.layers.get(layer));
  }

  /**
   * The x and y of a point, or the width and height of a size.
   * @param {number} along
   * @param {number} across
   */
  toScreen(along, across) {
    return this.isSideways ? [across, along] : [along, across];
  }

  /** @param {GraphNode} node */
  box({ layer, offset, breadth, depth }) {
    const { start, end } = this.bounds(layer);
    const [x, y] = this.toScreen(offset - breadth / 2, (start + end - depth) / 2);
    const [width, height] = this.toScreen(breadth, depth);
    return { x, y, width, height };
  }

  /** The box around all nodes. */
  extent() {
    const boxes = this.nodes.map((node) => this.box(node));
    const x = Math.min(...boxes.map((box) => box.x));
    const y = Math.min(...boxes.map((box) => box.y));
    const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
    const height = Math.max(...boxes.map((box) => box.y + box.height)) - y;
    return { x, y, width, height };
  }
}

/**
 * Nodes that would overlap join into a block, which sits at the mean of where they want to be.
 * @param {GraphNode[]} layer
 */
function placeWithinLayer(layer) {
  for (const node of layer) {
    const mean = node.inner.reduce((sum, it) => sum + it.offset, 0) / node.inner.length;
    // A pull towards the middle keeps a deep graph from drifting to one side.
    node.offset = mean * 0.6;
  }
  /** @type {{nodes: GraphNode[], start: number, size: number}[]} */
  const blocks = [];
  for (const node of layer.sort((a, b) => a.offset - b.offset)) {
    const size = node.breadth + NODE.gap;
    let block = { nodes: [node], start: node.offset - size / 2, size };
    let last = blocks.at(-1);
    while (last && last.start + last.size > block.start) {
      const nodes = [...last.nodes, ...block.nodes];
      const sum = last.start * last.nodes.length + (block.start - last.size) * block.nodes.length;
      block = { nodes, start: sum / nodes.length, size: last.size + block.size };
      blocks.pop();
      last = blocks.at(-1);
    }
    blocks.push(block);
  }
  for (let { nodes, start } of blocks) {
    for (const node of nodes) {
      node.offset = start + (node.breadth + NODE.gap) / 2;
      start += node.breadth + NODE.gap;
    }
  }
}
