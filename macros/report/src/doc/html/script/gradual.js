// Drawing a long view a little at a time, so that its first screen appears at once.

const ROWS_AT_ONCE = 40;
/** A page that is much longer scrolls badly, so a button asks for the rest. */
const ROWS_UNASKED = 1200;

/** @type {(() => void)[]} */
let laterTasks = [];
let isWorking = false;

/**
 * Runs a task once the browser has drawn what came before. `main` is busy until none is left.
 * @param {() => void} task
 */
function later(task) {
  laterTasks.push(task);
  part("main").ariaBusy = "true";
  if (!isWorking) scheduleTask();
}

function scheduleTask() {
  isWorking = laterTasks.length > 0;
  part("main").ariaBusy = String(isWorking);
  if (!isWorking) return;
  requestAnimationFrame(() =>
    setTimeout(() => {
      laterTasks.shift()?.();
      scheduleTask();
    }),
  );
}

/** Forgets the work of a view that is gone. */
function cancelTasks() {
  laterTasks = [];
}

/**
 * Runs a task after all others, and after those that they add.
 * @param {() => void} task
 */
function whenDrawn(task) {
  later(() => (laterTasks.length > 0 ? whenDrawn(task) : task()));
}

/**
 * Fills `parent` with what `draw` makes of each row, and returns the button that shows more.
 * @template T
 * @param {Element} parent
 * @param {T[]} rows
 * @param {(row: T) => Child | Child[]} draw
 */
function gradually(parent, rows, draw, atOnce = ROWS_AT_ONCE) {
  const more = el("button", { type: "button", class: "more", hidden: "" });
  let [drawn, wanted] = [0, ROWS_UNASKED];
  const drawSome = (/** @type {number} */ count) => {
    const some = rows.slice(drawn, Math.min(drawn + count, wanted));
    fill(parent, {}, some.map(draw));
    drawn += some.length;
    if (drawn < Math.min(wanted, rows.length)) later(() => drawSome(3 * atOnce));
    if (drawn === rows.length) more.remove();
    if (drawn === wanted) {
      more.hidden = false;
      more.textContent = `Show more of the other ${(rows.length - drawn).toLocaleString("en")}`;
    }
  };
  more.addEventListener("click", () => {
    wanted = drawn + ROWS_UNASKED;
    drawSome(atOnce);
  });
  drawSome(atOnce);
  return drawn < rows.length && more;
}
