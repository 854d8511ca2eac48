// Reads the files of a site that is saved by chapter, and puts its texts together from the pieces that
// export/site/pieces.py made. Each file is a script, since a page on a disk may not fetch.
window.loreSite = (() => {
  const receivers = new Map();
  const files = new Map();
  const pieces = new Map();
  let isShown = false;

  // Until there is a page, the parser waits for each script. So the browser takes the page for an ordinary one:
  // it draws nothing early, runs the page's own scripts, and scrolls to an anchor or to where the visitor was.
  function request(src) {
    if (!isShown) return document.write(`<script src=${JSON.stringify(src)}></script>`);
    document.head.append(Object.assign(document.createElement("script"), { src }));
  }

  function load(src) {
    if (!files.has(src)) {
      files.set(src, new Promise((resolve, reject) => receivers.set(src, { resolve, reject })));
      request(src);
    }
    return files.get(src);
  }

  function receive(value) {
    receivers.get(document.currentScript.getAttribute("src")).resolve(value);
  }

  function fail({ target }) {
    const src = target.getAttribute?.("src");
    files.delete(src);
    receivers.get(src)?.reject(new Error(`${src} could not be loaded`));
  }

  async function loadBundle([first, name]) {
    (await load(`pieces/${name}.js`)).forEach((piece, offset) => pieces.set(first + offset, piece));
  }

  // The text of a piece. It loads only the bundles that hold its parts.
  async function text(root, bundles) {
    for (let wanted = [root]; wanted.length; ) {
      const absent = wanted.filter((number) => !pieces.has(number));
      const holders = new Set(absent.map((number) => bundles.findLast(([first]) => first <= number)));
      await Promise.all([...holders].map(loadBundle));
      wanted = [...new Set(wanted.map((number) => pieces.get(number)).filter(Array.isArray).flat())];
    }
    const joined = (piece) => (Array.isArray(piece) ? piece.map((part) => joined(pieces.get(part))).join("") : piece);
    return joined(pieces.get(root));
  }

  function show(html) {
    isShown = true;
    document.write(html);
  }

  addEventListener("error", fail, true);
  return { load, receive, text, show };
})();
