// Appended to a report page by test_awkward_names.sh. Uses the page, and leaves what it saw in the DOM.
addEventListener("load", () => {
  const clickOn = (table, column) => {
    table.tHead.rows[0].cells[column].click();
    return Array.from(table.tBodies[0].rows, row => row.cells[column].textContent);
  };
  const tables = document.querySelectorAll("table");
  const candidates = tables[tables.length - 2];
  const seen = {
    first: document.querySelector("h2").textContent,
    images: document.images.length,
    broken: Array.from(document.images).filter(image => !image.naturalWidth).length,
    outside: Array.from(document.querySelectorAll("[src], [href]"))
      .filter(node => !/^(data:|#)/.test(node.getAttribute("src") ?? node.getAttribute("href")))
      .length + performance.getEntriesByType("resource").length,
    scripts: document.scripts.length,
    up: clickOn(tables[0], 1).join(" "),
    down: clickOn(tables[0], 1).join(" "),
    emptyLast: [clickOn(candidates, 4), clickOn(candidates, 4)].every(cells => !cells.at(-1)),
    device: tables[0].tBodies[0].rows[0].cells[0].textContent,
  };
  const bytes = new TextEncoder().encode(JSON.stringify(seen));
  document.body.dataset.seen = btoa(String.fromCharCode(...bytes));
});
