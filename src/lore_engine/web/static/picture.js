// A picture that is larger than its frame opens on its subject, and can be shrunk to fit.
(() => {
  let fitted = null;

  function arrange() {
    const canvas = document.querySelector(".canvas");
    if (!canvas) return;
    const width = canvas.querySelector("svg").width.baseVal.value;
    if (width > canvas.clientWidth * 1.1) canvas.classList.add("is-wide");
    const overflow = width / canvas.clientWidth;
    // Much smaller, and it could not be read; but on a phone, fingers can zoom.
    const isFitted = fitted ?? overflow < (innerWidth < 600 ? 3.2 : 1.4);
    canvas.classList.toggle("is-fitted", isFitted && overflow > 1);
    const button = document.querySelector("[data-fit]");
    button.hidden = overflow <= 1;
    button.textContent = isFitted ? "Full size" : "Fit to the page";

    const focus = canvas.querySelector(".focus")?.getBoundingClientRect();
    const frame = canvas.getBoundingClientRect();
    if (!focus) return;
    canvas.scrollLeft += focus.left + Math.min(focus.width, frame.width) / 2 - frame.left - frame.width / 2;
    canvas.scrollTop += focus.top + focus.height / 2 - frame.top - frame.height / 2;
  }

  function save(name) {
    const text = new XMLSerializer().serializeToString(document.querySelector(".canvas svg"));
    const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
  }

  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-save]")) save(target.dataset.save);
    if (target.matches("[data-fit]")) {
      fitted = !document.querySelector(".is-fitted");
      arrange();
    }
  });
  document.addEventListener("renewed", arrange);
  matchMedia("(orientation: portrait)").addEventListener("change", arrange);
  arrange();
})();
