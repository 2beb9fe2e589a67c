// Keys, and care for what is not saved yet. Every form also works without this script.
(() => {
  const form = document.getElementById("marks");
  const isUnsaved = () => form?.hasAttribute("data-unsaved");
  const isTyping = (element) => element.matches("textarea, select, input:not([type=checkbox])");

  // The token is in a cookie by now, and should not show on a shared screen.
  if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", "/");
  if (location.hash === "#students") document.getElementById("search")?.focus();

  // Leaving a page saves it first. After a refusal it does not: that takes a deliberate Save.
  function go(address) {
    if (!isUnsaved() || document.getElementById("problem")) return location.assign(address);
    const then = Object.assign(document.createElement("input"), { type: "hidden", name: "then" });
    then.value = address;
    form.append(then);
    form.requestSubmit();
  }

  function showMarkOfItems() {
    const score = form.elements.score;
    if (!("maximum" in score.dataset)) return;
    const ticked = [...form.querySelectorAll("[name=items]:checked")];
    const start = ticked.length ? score.dataset.base : score.dataset.automatic;
    const sum = ticked.reduce((total, box) => total + Number(box.dataset.points), Number(start));
    const mark = Math.min(Math.max(sum, 0), score.dataset.maximum);
    score.placeholder = start === "" ? "–" : Math.round(100 * mark) / 100;
  }

  function scrollToTheDefinition() {
    const pane = document.querySelector(".source#work");
    const block = pane?.querySelector("[data-anchor]");
    const line = block?.querySelector(`[data-line="${block.dataset.anchor}"]`);
    if (line) pane.scrollTop = line.offsetTop - 40;
  }

  if (form) {
    form.addEventListener("input", (event) => {
      form.setAttribute("data-unsaved", "");
      // A number would overrule the item that was just chosen.
      if (["items", "new_points"].includes(event.target.name)) form.elements.score.value = "";
      showMarkOfItems();
    });
    for (const button of form.querySelectorAll("[data-mark]")) {
      button.addEventListener("click", () => {
        form.elements.score.value = button.dataset.mark;
        form.setAttribute("data-unsaved", "");
      });
    }
    form.addEventListener("submit", () => form.removeAttribute("data-unsaved"));
    addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
    addEventListener("click", (event) => {
      const link = event.target.closest("a[href^='/']:not([target])");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(link.getAttribute("href"));
    });
    showMarkOfItems();
  }

  addEventListener("keydown", (event) => {
    if (event.defaultPrevented) return;
    const withControl = (event.ctrlKey || event.metaKey) && !event.altKey;
    let target;
    if (event.key === "Enter" && withControl) target = form?.querySelector(".primary");
    else if (event.key === "Escape") event.target.blur?.();
    else if (!withControl && !isTyping(event.target)) {
      target = [...document.querySelectorAll("[data-key]")].find((e) => e.dataset.key === event.key);
    }
    if (!target) return;
    event.preventDefault();
    if (!isTyping(target)) return target.click();
    target.focus();
    if (target.name === "score") target.select();
  });

  // Each row of a rubric is saved alone, which would drop what was typed in another.
  const rubricRows = document.querySelectorAll(".rubric-item");
  for (const row of rubricRows) {
    row.addEventListener("input", () => {
      const isEdited = [...row.querySelectorAll("input")].some((e) => e.value !== e.defaultValue);
      for (const other of rubricRows) other.inert = isEdited && other !== row;
    });
  }

  const marker = document.getElementById("marker");
  marker.addEventListener("change", () => marker.requestSubmit());
  document.getElementById("queue")?.addEventListener("change", (event) => go(event.target.value));
  document.getElementById("help-button").onclick = () => document.getElementById("help").showModal();
  scrollToTheDefinition();
})();
