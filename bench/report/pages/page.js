// Sort a table by the column whose heading is clicked. Empty cells stay last either way.
"use strict";
const words = new Intl.Collator("en", { numeric: true });
const value = text => Number(text.replace(/\(\d+\)/, "")); // without the error in brackets

function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const order = heading.classList.contains("number") ? (a, b) => value(a) - value(b) : words.compare;
  const rows = Array.from(table.tBodies[0].rows,
    row => ({ row, key: row.cells[heading.cellIndex].textContent }));
  rows.sort((a, b) => (a.key && b.key ? sign * order(a.key, b.key) : !a.key - !b.key));
  const body = document.createElement("tbody");
  for (const { row } of rows) body.append(row);
  table.tBodies[0].replaceWith(body);
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

for (const heading of document.querySelectorAll("th")) {
  heading.tabIndex = 0;
  heading.addEventListener("click", () => sortBy(heading));
  heading.addEventListener("keydown", event => event.key === "Enter" && sortBy(heading));
  if (heading.classList.contains("number"))
    for (const row of heading.closest("table").tBodies[0].rows)
      row.cells[heading.cellIndex].className = "number";
}
