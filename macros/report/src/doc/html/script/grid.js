// A grid whose headings stay in view as it scrolls, for the matrix and for pipelines.
//
// It has every heading at once, and fills in the cells gradually. Each row is laid out alone, and
// a grid that is too large for a browser is shown a page at a time.

const GRID_PAGE = { rows: 250, columns: 250 };
const CELLS_AT_ONCE = 2000;

/**
 * @template Row, Column
 * @typedef {object} Grid
 * @property {string} kind The class of the element.
 * @property {string} label What it shows, for a screen reader.
 * @property {{rows: string, columns: string}} nouns
 * @property {Row[]} rows
 * @property {Column[]} columns
 * @property {(row: Row) => Child | Child[]} rowHeading
 * @property {(column: Column) => Child} columnHeading
 * @property {(row: Row, columns: Column[]) => HTMLElement[]} cells
 * @property {(row: Row, column: Column) => string} describe What a cell means, in a sentence.
 */

/**
 * @template Row, Column
 * @param {Grid<Row, Column>} grid
 */
function drawGrid(grid) {
  const box = el("div", {
    class: `grid ${grid.kind}`,
    tabindex: 0,
    role: "region",
    "aria-label": grid.label,
  });
  const firsts = { rows: 0, columns: 0 };
  const drawPage = () => {
    const rows = grid.rows.slice(firsts.rows, firsts.rows + GRID_PAGE.rows);
    const columns = grid.columns.slice(firsts.columns, firsts.columns + GRID_PAGE.columns);
    box.replaceChildren(gridTable(grid, rows, columns));
  };
  const pagers = /** @type {const} */ (["rows", "columns"]).map((side) =>
    pager(grid.nouns[side], grid[side].length, GRID_PAGE[side], (first) => {
      firsts[side] = first;
      cancelTasks();
      drawPage();
    }),
  );
  drawPage();
  return [pagers.some(Boolean) && el("div", { class: "controls" }, pagers), box];
}

/**
 * @param {string} noun
 * @param {number} count
 * @param {number} size
 * @param {(first: number) => void} turnTo
 */
function pager(noun, count, size, turnTo) {
  if (count <= size) return false;
  const select = el("select");
  for (let first = 0; first < count; first += size) {
    select.add(new Option(`${first + 1} to ${Math.min(first + size, count)} of ${count}`));
  }
  select.addEventListener("change", () => turnTo(select.selectedIndex * size));
  return el("label", {}, noun, select);
}

/**
 * @template Row, Column
 * @param {Grid<Row, Column>} grid
 * @param {Row[]} rows
 * @param {Column[]} columns
 */
function gridTable(grid, rows, columns) {
  const headings = columns.map((column) => el("th", { scope: "col" }, grid.columnHeading(column)));
  const lines = rows.map((row) => el("tr", {}, el("th", { scope: "row" }, grid.rowHeading(row))));
  const corner = el("th", { scope: "col" }, grid.nouns.rows);
  const element = el(
    "table",
    { role: "table" },
    el("thead", {}, el("tr", {}, corner, headings)),
    el("tbody", {}, lines),
  );

  const rowsAtOnce = Math.ceil(CELLS_AT_ONCE / (columns.length + 1));
  const fillFrom = (/** @type {number} */ first) => {
    const end = Math.min(first + rowsAtOnce, rows.length);
    for (let at = first; at < end; at++) lines[at].append(...grid.cells(rows[at], columns));
    if (end < rows.length) later(() => fillFrom(end));
  };
  fillFrom(0);

  element.addEventListener("mouseover", ({ target: cell }) => {
    element.querySelector("thead .pointed")?.classList.remove("pointed");
    if (!(cell instanceof HTMLTableCellElement) || cell.tagName !== "TD") return;
    const row = /** @type {HTMLTableRowElement} */ (cell.parentElement).sectionRowIndex;
    cell.title = grid.describe(rows[row], columns[cell.cellIndex - 1]);
    headings[cell.cellIndex - 1].classList.add("pointed");
  });
  return element;
}
