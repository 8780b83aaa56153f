// Unpacks the values of targets, which `catalog/sources.rs` wrote as changes to save space.

/**
 * The value of an attribute that is no set.
 * @param {Item} attribute
 * @param {Item} [target]
 * @returns {{value: Term, source: Source}}
 */
function valueOn(attribute, target) {
  const runs = attribute.runs ?? [];
  let [low, high] = [0, runs.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (runs[middle][0] <= (target?.place ?? 0)) low = middle;
    else high = middle;
  }
  return { value: runs[low][1], source: runs[low][2] };
}

/** The members that one attribute has on one target, and what gave it each. */
class MemberSet {
  static ABSENT = -1;
  static DEFAULT = -2;

  /**
   * @param {Item[]} all The members of the group. Their positions follow each other.
   * @param {Int32Array} [sources] For each of those, a position or one of the two constants.
   */
  constructor(all, sources) {
    this.all = all;
    this.first = all[0]?.position ?? 0;
    this.sources = sources ?? new Int32Array(all.length).fill(MemberSet.ABSENT);
  }

  /** @param {Position} member */
  has(member) {
    return this.sources[member - this.first] !== MemberSet.ABSENT;
  }

  members() {
    return this.all.filter((member) => this.has(member.position));
  }

  /**
   * @param {Item} member
   * @returns {Source}
   */
  sourceOf(member) {
    const source = this.sources[member.position - this.first];
    return source === MemberSet.DEFAULT ? "default" : source;
  }

  /** @param {Omit<SetEdit, "attribute">} edit */
  edited({ replaces, removes, adds, source }) {
    const set = new MemberSet(this.all, replaces ? undefined : this.sources.slice());
    for (const pending = [...removes]; pending.length > 0;) {
      const member = /** @type {Position} */ (pending.pop());
      if (!set.has(member)) continue;
      set.sources[member - set.first] = MemberSet.ABSENT;
      pending.push(...registry.arrowsTo[member]);
    }
    for (const pending = [...adds]; pending.length > 0;) {
      const member = /** @type {Position} */ (pending.pop());
      if (set.has(member)) continue;
      set.sources[member - set.first] = source;
      pending.push(...(registry.items[member].arrows ?? []));
    }
    return set;
  }
}

/** @type {Map<Item, Map<Item | undefined, MemberSet>>} By attribute, and then by target. */
const unpackedSets = new Map();

/**
 * The value of an attribute that is a set.
 * @param {Item} attribute
 * @param {Item} [target]
 */
function setOn(attribute, target) {
  let known = unpackedSets.get(attribute);
  if (!known) {
    const empty = new MemberSet(registry.members(registry.named(attribute, "type")[0]));
    const adds = attribute.starts ?? [];
    const start = empty.edited({ replaces: true, removes: [], adds, source: MemberSet.DEFAULT });
    unpackedSets.set(attribute, (known = new Map([[undefined, start]])));
  }
  const line = [];
  for (; target && !known.has(target); target = registry.named(target, "inherits")[0]) {
    line.push(target);
  }
  let set = /** @type {MemberSet} */ (known.get(target));
  for (const descendant of line.reverse()) {
    for (const edit of descendant.edits ?? []) {
      if (edit.attribute === attribute.position) set = set.edited(edit);
    }
    known.set(descendant, set);
  }
  return set;
}

/**
 * The value of any attribute but a column.
 * @param {Item} attribute
 * @param {Item} [target]
 * @returns {Term}
 */
function termOn(attribute, target) {
  if (!attribute.starts) return valueOn(attribute, target).value;
  const members = setOn(attribute, target).members();
  return { set: members.map((member) => member.position) };
}

/**
 * @param {unknown} one
 * @param {unknown} other
 */
function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}
