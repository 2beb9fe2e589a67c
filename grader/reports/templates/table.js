// Sorts, filters and searches the table of students. Without it, the table is still whole.
(() => {
  const table = document.getElementById("roll");
  if (!table) return;
  const rows = [...table.tBodies[0].rows];
  const search = document.getElementById("search");
  const filter = document.getElementById("filter");
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const texts = new Map(rows.map((row) => [row, plain(row.textContent)]));

  function isChosen(row) {
    const [tag, column] = filter.value.split(" ");
    if (!tag) return true;
    const kinds = column ? row.cells[column].className : row.dataset.tags;
    return kinds.split(" ").includes(tag);
  }

  function show() {
    const words = plain(search.value).split(/\s+/);
    for (const row of rows) {
      row.hidden = !(isChosen(row) && words.every((word) => texts.get(row).includes(word)));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    document.getElementById("shown").textContent = `${shown} of ${rows.length}`;
  }

  function sortBy(heading) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const number = (row) => (isNaN(parseFloat(text(row))) ? -1 : parseFloat(text(row)));
    const compare = heading.classList.contains("number")
      ? (a, b) => number(a) - number(b)
      : (a, b) => collator.compare(text(a), text(b));
    rows.sort((a, b) => sign * compare(a, b));
    table.tBodies[0].append(...rows);
  }

  function step(by) {
    const links = rows.filter((row) => !row.hidden).map((row) => row.querySelector("a"));
    const shown = links.filter(Boolean);
    shown[Math.max(shown.indexOf(document.activeElement) + by, 0)]?.focus();
  }

  for (const heading of table.tHead.rows[0].cells) {
    heading.addEventListener("click", () => sortBy(heading));
  }
  search.addEventListener("input", show);
  filter.addEventListener("change", show);
  addEventListener("pageshow", show); // the Back button refills the controls
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const typing = event.target.matches("input, select, textarea");
    if (event.target === search && event.key === "Enter") step(1);
    else if (!typing && event.key === "/") search.focus();
    else if (!typing && event.key === "j") step(1);
    else if (!typing && event.key === "k") step(-1);
    else return;
    event.preventDefault();
  });
  search.parentNode.hidden = false;
})();
