// Pans and zooms a diagram. It opens on its subject, at a size at which its smallest text can be read.
// The frame scrolls as any element does, so one finger and the arrow keys need no code.
(() => {
  const LEGIBLE = 12; // Pixels of font size.
  const LARGEST = 3;
  const STEP = 1.3;
  const MARGIN = 20;
  const SLIP = 4; // A click may move this far, and still be a click.
  let chosen = null; // The scale and the place outlast a change of time, or of the files.
  let place = null;

  function operate(diagram) {
    const canvas = diagram.querySelector(".canvas");
    const svg = canvas.querySelector("svg");
    const { width, height } = svg.viewBox.baseVal;
    const sizes = [...svg.querySelectorAll("text[font-size]")].map((text) => Number(text.getAttribute("font-size")));
    const legible = LEGIBLE / Math.min(LEGIBLE, ...sizes);
    let scale = 1;

    const tallest = () => parseFloat(getComputedStyle(canvas).maxHeight) - 2;
    const fitting = () => Math.min(canvas.offsetWidth / (width + 4), tallest() / height, legible);

    function resize(wanted) {
      scale = Math.min(Math.max(wanted, fitting()), LARGEST);
      Object.assign(svg.style, { width: `${width * scale}px`, height: `${height * scale}px` });
    }

    // The point under (x, y) stays there.
    function zoom(wanted, x, y) {
      const frame = canvas.getBoundingClientRect();
      const before = svg.getBoundingClientRect();
      x ??= frame.left + frame.width / 2;
      y ??= frame.top + frame.height / 2;
      resize(wanted);
      chosen = scale;
      const after = svg.getBoundingClientRect();
      const growth = after.width / before.width;
      canvas.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
    }

    function open(wanted) {
      resize(wanted);
      const frame = canvas.getBoundingClientRect();
      const focus = canvas.querySelector(".focus")?.getBoundingClientRect();
      if (!focus) return canvas.scrollTo(0, 0);
      // A narrow frame would hold the subject alone, so it starts where there is something to read.
      const start = canvas.querySelector(".start")?.getBoundingClientRect() ?? focus;
      const left = frame.width < focus.width * 2.5 ? start.left - 12 : focus.left + (focus.width - frame.width) / 2;
      canvas.scrollBy(left - frame.left, focus.top - frame.top + (focus.height - frame.height) / 2);
    }

    const commands = {
      in: () => zoom(scale * STEP),
      out: () => zoom(scale / STEP),
      fit: () => zoom(0),
      reset() {
        chosen = null;
        open(legible);
      },
    };
    diagram.addEventListener("click", ({ target }) => commands[target.dataset.zoom]?.());
    diagram.addEventListener("keydown", (event) => {
      const command = commands[{ "+": "in", "=": "in", "-": "out", f: "fit", 0: "reset" }[event.key]];
      if (command && !(event.ctrlKey || event.metaKey || event.altKey)) command();
    });

    function wheel(event) {
      if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
      const before = scale;
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      const rate = event.ctrlKey ? 0.01 : 0.002; // A pinch on a trackpad comes as small turns, with Ctrl.
      zoom(scale * Math.min(Math.max(Math.exp(-pixels * rate), 1 / STEP), STEP), event.clientX, event.clientY);
      if (scale !== before || event.ctrlKey) event.preventDefault(); // At the limit, the page scrolls on.
    }
    canvas.addEventListener("wheel", wheel, { passive: false });

    let pinch = null;
    function touch(event) {
      if (event.touches.length !== 2) return void (pinch = null);
      const [a, b] = event.touches;
      const spread = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
      const [x, y] = [(a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2];
      if (pinch) {
        canvas.scrollBy(pinch.x - x, pinch.y - y);
        zoom((scale * spread) / pinch.spread, x, y);
      }
      pinch = { spread, x, y };
      if (event.cancelable) event.preventDefault();
    }
    for (const name of ["touchstart", "touchmove", "touchend", "touchcancel"]) canvas.addEventListener(name, touch, { passive: false });

    let drag = null;
    canvas.addEventListener("dragstart", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => {
      const isOnScrollbar = event.target === canvas;
      drag = event.pointerType === "mouse" && event.button === 0 && !isOnScrollbar ? event : null;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!drag || event.buttons !== 1) return;
      const [across, down] = [drag.clientX - event.clientX, drag.clientY - event.clientY];
      if (!canvas.hasPointerCapture(event.pointerId) && Math.hypot(across, down) < SLIP) return;
      canvas.setPointerCapture(event.pointerId); // The click then goes to the frame, and follows no link.
      canvas.classList.add("is-dragged");
      canvas.scrollBy(across, down);
      drag = event;
    });
    canvas.addEventListener("lostpointercapture", () => canvas.classList.remove("is-dragged"));

    diagram.classList.toggle("is-wide", width * legible > canvas.clientWidth);
    canvas.classList.add("is-movable");
    for (const control of diagram.querySelectorAll("[hidden]")) control.hidden = false;
    open(chosen ?? legible);
    if (place?.width === width && place.height === height) canvas.scrollTo(place.left, place.top);
    canvas.addEventListener("scroll", () => {
      place = { width, height, left: canvas.scrollLeft, top: canvas.scrollTop };
      svg.style.setProperty("--scrolled", `${Math.max(place.left / scale - MARGIN, 0)}px`);
    });
  }

  function save(name) {
    const svg = document.querySelector(".canvas svg").cloneNode(true);
    svg.removeAttribute("style");
    const href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
  }

  const start = () => document.querySelectorAll(".diagram:not(:has(.is-movable))").forEach(operate);
  document.addEventListener("click", ({ target }) => target.matches("[data-save]") && save(target.dataset.save));
  document.addEventListener("renewed", start);
  start();
})();
