// The data that `data.rs` wrote, and the ways to look things up in it.

/** @typedef {number} Position A definition's position in `Data.items`. */
/** @typedef {{attribute: Position | string, value: Term}} Assignment */
/**
 * A definition, a word, or something made of those.
 * @typedef {Position | string | Assignment
 *   | {prose: string} | {expression: string, reads: Position[]}
 *   | {listOf: Position} | {allOf: Position[]}
 *   | {set: Term[]} | {list: Term[]} | {sign: string, member: Position}} Term
 */
/** @typedef {[label: string, terms: Term[]]} Fact */
/** @typedef {Position | "default" | "formula" | null} Source Null is for one that is left out. */
/** @typedef {[first: number, value: Term, source: Source]} Run */
/** @typedef {"absent" | "possible" | "certain"} Presence */

/**
 * @typedef {object} SetEdit
 * @property {Position} attribute
 * @property {Position} source
 * @property {boolean} replaces
 * @property {Position[]} removes
 * @property {Position[]} adds
 */

/**
 * @typedef {object} Step
 * @property {string | null} id
 * @property {Position | null} pass
 * @property {Term[]} when
 * @property {[label: string, members: Position[]][]} contract
 * @property {[Position, Presence][]} changes
 */

/**
 * @typedef {object} Item
 * @property {Position} position It is added as the page loads.
 * @property {string} kind
 * @property {string} name
 * @property {string} doc
 * @property {Fact[]} facts
 * @property {Run[]} [runs] An attribute's values, by the `place` of the first target with each.
 * @property {Position[]} [starts] A set's default members, less those that they imply.
 * @property {Position} [owner] A member's enum or group.
 * @property {Position[]} [arrows] What a member implies directly.
 * @property {number} [place] A target's position within runs.
 * @property {SetEdit[]} [edits] What a target does to the sets of its first parent.
 * @property {[Position, Presence][]} [entry] What a pipeline may be given.
 * @property {Step[]} [steps]
 */

/**
 * @typedef {object} Flag
 * @property {string} usage
 * @property {string | null} pattern It is there if it has alternatives, which the usage lacks.
 * @property {string[]} spellings
 * @property {Position | null} owner
 * @property {string} purpose
 * @property {string | null} doc It is null if it is its owner's.
 */

/** @typedef {{items: Item[], flags: Flag[], responseFiles: string | null}} Data */

class Registry {
  /** @param {Data} data */
  constructor(data) {
    this.items = data.items;
    this.flags = data.flags;
    this.responseFiles = data.responseFiles;
    this.items.forEach((item, position) => (item.position = position));
    this.byKind = groupBy(this.items, (item) => item.kind);
    this.byOwner = groupBy(this.ofKind("member"), (member) => member.owner);
    this.flagsByOwner = groupBy(this.flags, (flag) => flag.owner);
    /** @type {Position[][]} For each member, those that have an arrow to it. */
    this.arrowsTo = this.items.map(() => []);
    for (const member of this.ofKind("member")) {
      for (const implied of member.arrows ?? []) this.arrowsTo[implied].push(member.position);
    }
  }

  /** @param {string[]} kinds */
  ofKind(...kinds) {
    return kinds.flatMap((kind) => this.byKind.get(kind) ?? []);
  }

  /** @param {Item} type */
  members(type) {
    return this.byOwner.get(type.position) ?? [];
  }

  /** @param {Item} item */
  flagsOf(item) {
    return this.flagsByOwner.get(item.position) ?? [];
  }

  /** @param {Flag} flag */
  docOf({ doc, owner }) {
    return doc ?? (owner === null ? "" : this.items[owner].doc);
  }

  /** The attributes that a configuration has, which are all but the columns. */
  configured() {
    return this.ofKind("attribute").filter((it) => it.runs ?? it.starts);
  }

  /** The targets that can be selected. */
  targets() {
    return this.ofKind("target").filter((target) => !isAbstract(target));
  }

  /**
   * The definitions that one of an item's facts names.
   * @param {Item} item
   * @param {string} label
   */
  named(item, label) {
    return fact(item, label)
      .flatMap(mentions)
      .map((position) => this.items[position]);
  }

  /**
   * Those of `candidates` whose fact of that label names `item`.
   * @param {Item} item
   * @param {string} label
   * @param {Item[]} candidates
   */
  naming(item, label, candidates) {
    return candidates.filter((candidate) => this.named(candidate, label).includes(item));
  }
}

/**
 * @param {Item} item
 * @param {string} label
 */
function fact(item, label) {
  return item.facts.find(([own]) => own === label)?.[1] ?? [];
}

/** @param {Item} item */
function isAbstract(item) {
  return fact(item, "abstract").length > 0;
}

/** @param {Item} item */
function aliases(item) {
  return [...fact(item, "aliases"), ...fact(item, "deprecated aliases")].map(String);
}

/**
 * The definitions that a term names.
 * @param {Term} term
 * @returns {Position[]}
 */
function mentions(term) {
  if (typeof term === "number") return [term];
  if (typeof term === "string" || "prose" in term) return [];
  if ("reads" in term) return term.reads;
  if ("listOf" in term) return [term.listOf];
  if ("allOf" in term) return term.allOf;
  if ("member" in term) return [term.member];
  if ("attribute" in term) return [term.attribute, term.value].flatMap(mentions);
  return ("set" in term ? term.set : term.list).flatMap(mentions);
}

/**
 * All that can be reached from `start`, nearest first, without `start` itself.
 * @param {Position} start
 * @param {(position: Position) => Position[]} next
 */
function reachable(start, next) {
  const found = new Set([start]);
  for (const position of found) {
    for (const other of next(position)) found.add(other);
  }
  return [...found].slice(1);
}

/**
 * @template T, K
 * @param {Iterable<T>} values
 * @param {(value: T) => K} keyOf
 */
function groupBy(values, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

const registry = new Registry(JSON.parse(document.getElementById("data")?.textContent ?? ""));
