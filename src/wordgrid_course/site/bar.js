// The bar above JupyterLite. A student's work is only in their browser, and this looks after it.

const BAR = `
<button id="wg-download" disabled>Download my notebook</button>
<p role="status"></p>
<details><summary>Where is my work?</summary><div>
  <p><b>It is saved in this browser, on this computer,</b> every few seconds. It is not sent to
  your instructor, and another computer or browser will not have it.</p>
  <p><b>You lose it</b> if you clear the browser's data, close a private window, or use a computer
  that resets. <span id="wg-kept"></span></p>
  <p><b>Download it</b> each time you stop, and hand in the newest download. To go on from a
  download, drag it into the list of files on the left.</p>
  <p><b>Stuck at [*]?</b> A cell that runs too long stops by itself. If one does not, choose
  Kernel ▸ Restart Kernel. Your work stays.</p>
  <p><b>Spoilt a cell,</b> or has your instructor changed the notebook? A fresh copy opens beside
  yours, which stays as it is.</p>
  <button id="wg-fresh" disabled>Open a fresh copy</button>
</div></details>`;
const WHERE = "Your work is saved only in this browser. Download it as a backup, and to hand it in.";

// Read now, for JupyterLite takes it out of the address once it has started.
const namesAFile = new URLSearchParams(location.search).has("path");
while (!window.jupyterapp) await new Promise((wake) => setTimeout(wake, 50));
const app = window.jupyterapp;
const { contents } = app.serviceManager;
const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);
// A browser may otherwise go on for days with what it kept of an older site.
for (const file of config.rebuiltFiles) fetch(config.baseUrl + file, { cache: "no-cache" }).then((got) => got.blob());
await app.restored;

const bar = Object.assign(document.createElement("header"), { id: "wg-bar", innerHTML: BAR });
const part = (selector) => bar.querySelector(selector);
const say = (text) => { part("[role=status]").textContent = text; };
const open = (path) => app.commands.execute("docmanager:open", { path });
const documents = () => [...app.shell.widgets("main")].filter((widget) => widget.context);
const exists = (path) => contents.get(path, { content: false }).then(() => true, () => false);

function current() {
  const widget = app.shell.currentWidget;
  return (widget?.context ? widget : documents().find((each) => each.isVisible))?.context;
}

function showCurrent() {
  part("#wg-download").disabled = part("#wg-fresh").disabled = !current();
  say(current() ? WHERE : "Double-click a notebook in the list on the left to open it.");
}

// From the page and not from storage, so that it works even when saving does not.
async function download() {
  const context = current();
  await context.ready;
  const name = context.path.split("/").pop();
  const file = new Blob([context.model.toString()], { type: "application/octet-stream" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
  say(`Look for ${name} among your downloads. That does not hand it in: upload it where your instructor asked.`);
  askToKeep();
}

async function openFreshCopy() {
  const path = current().path.replace(/ \(fresh \d+\)/, "");
  const address = `${config.baseUrl}files/${path.split("/").map(encodeURIComponent).join("/")}`;
  const response = await fetch(address, { cache: "no-cache" }).catch(() => null);
  const content = response?.ok && (await response.json().catch(() => null));
  part("details").open = false;
  if (!content?.cells) return say(`The site gave no notebook called ${path}. Open one of the assignment's notebooks first.`);
  let number = 1, copy;
  while (await exists((copy = path.replace(/(\.ipynb)?$/, ` (fresh ${number++}).ipynb`))));
  await contents.save(copy, { type: "notebook", format: "json", content });
  await open(copy);
}

async function askToKeep() {
  const isKept = await navigator.storage?.persist?.();
  part("#wg-kept").textContent = isKept
    ? "Otherwise, this browser has agreed to keep it."
    : "This browser may also delete it when the disk is full, or, in Safari, after a week away.";
}

// A folder that only the site knows would vanish with the work in it, if a new site lacked it.
const keptFolders = new Set([""]);
function keepFolders(path) {
  const folder = path.split("/").slice(0, -1).join("/");
  if (keptFolders.has(folder)) return;
  keptFolders.add(folder);
  contents.save(folder, { type: "directory", format: "json" });
}

function saveAll() {
  for (const { context } of documents()) if (context.model.dirty) context.save();
}

document.body.prepend(bar);
document.body.classList.add("wg-has-bar");
app.shell.fit();
part("#wg-download").onclick = download;
part("#wg-fresh").onclick = openFreshCopy;
document.addEventListener("click", (event) => { if (!bar.contains(event.target)) part("details").open = false; });
document.addEventListener("visibilitychange", saveAll);
contents.fileChanged.connect((_, { newValue }) => keepFolders(newValue?.path ?? ""));
app.shell.currentChanged.connect(showCurrent);
showCurrent();
askToKeep();
if (!documents().length && !namesAFile) await open(config.firstNotebook);
