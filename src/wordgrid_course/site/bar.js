// The bar above JupyterLite. A student's work is only in their browser, and this looks after it.

const BAR = `
<button id="wg-download" disabled>Download my notebook</button>
<p role="status"></p>
<details><summary>Where is my work?</summary><div>
  <p><b>It is saved in this browser, on this computer,</b> as you type. It is not sent to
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
const STARTING = "Python is starting, which can take half a minute. Your work is saved only in this browser.";

const documents = () => [...(window.jupyterapp?.shell.widgets("main") ?? [])].filter((each) => each.context);
const saveAll = () => Promise.all(documents().map(({ context }) => context.model.dirty && context.save()));

// Two tabs would save over each other, so the older one gives way.
const tabs = new BroadcastChannel("wordgrid");
tabs.onmessage = () => saveAll().then(() => location.replace("elsewhere.html"));
tabs.postMessage("opened");

// Read now, for JupyterLite takes it out of the address once it has started.
const namesAFile = new URLSearchParams(location.search).has("path");
while (!window.jupyterapp) await new Promise((wake) => setTimeout(wake, 50));
const app = window.jupyterapp;
const { contents } = app.serviceManager;
const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);
const LAST_SAVED = `wordgrid: last saved at ${config.baseUrl}`;
// A browser may otherwise go on for days with what it kept of an older site.
for (const file of config.rebuiltFiles) fetch(config.baseUrl + file, { cache: "no-cache" }).then((got) => got.blob());
await app.restored;

const bar = Object.assign(document.createElement("header"), { id: "wg-bar", innerHTML: BAR });
const part = (selector) => bar.querySelector(selector);
const say = (text) => { part("[role=status]").textContent = text; };
const open = (path) => app.commands.execute("docmanager:open", { path });
const exists = (path) => contents.get(path, { content: false }).then(() => true, () => false);
const folderOf = (path) => path.split("/").slice(0, -1).join("/");

// The notebook in front, or else the one that was there last.
let notebook = null;
function showCurrent() {
  const notebooks = documents().filter((each) => each.sessionContext && each.context.path.endsWith(".ipynb"));
  notebook = [app.shell.currentWidget, notebook, notebooks[0]].find((each) => notebooks.includes(each));
  part("#wg-download").disabled = part("#wg-fresh").disabled = !notebook;
  if (!notebook) return say("Double-click a notebook in the list on the left to open it.");
  const session = notebook.sessionContext;
  session.statusChanged.connect(showCurrent);
  const isStarting = ["initializing", "connecting", "starting", "unknown"].includes(session.kernelDisplayStatus);
  say(isStarting ? STARTING : WHERE);
}

function downloadFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  return name;
}

async function download() {
  const { context } = notebook;
  await context.ready;
  // From the page and not from storage, so that it works even when saving does not.
  const names = [downloadFile(context.path.split("/").pop(), context.model.toString())];
  await saveAll();
  for (const { name, path } of (await contents.get(folderOf(context.path), { content: true })).content) {
    const module = name.endsWith(".py") && (await contents.get(path, { content: true, format: "text" }));
    if (module?.content) names.push(downloadFile(name, module.content));
  }
  say(`Look for ${names.join(" and ")} among your downloads. To hand in, upload where your instructor asked.`);
  askToKeep();
}

async function openFreshCopy() {
  const path = notebook.context.path.replace(/ \((fresh )?\d+\)/, "");
  const address = `${config.baseUrl}files/${path.split("/").map(encodeURIComponent).join("/")}`;
  const content = await fetch(address, { cache: "no-cache" }).then((got) => got.json()).catch(() => null);
  part("details").open = false;
  if (!content?.cells) return say(`The site has no ${path}. Open the notebook with its original name from the list on the left.`);
  let number = 1, copy;
  while (await exists((copy = path.replace(/\.ipynb$/, ` (fresh ${number++}).ipynb`))));
  await contents.save(copy, { type: "notebook", format: "json", content });
  await open(copy);
}

async function askToKeep() {
  const isKept = await navigator.storage?.persist?.();
  part("#wg-kept").textContent = isKept
    ? "Otherwise, this browser has agreed to keep it."
    : "This browser may also delete it when the disk is full, or, in Safari, after a week away.";
}

const keptFolders = new Set([""]);
function afterSaving(_, { newValue }) {
  const path = newValue?.path ?? "", folder = folderOf(path);
  if (path.endsWith(".ipynb")) localStorage.setItem(LAST_SAVED, path);
  // A folder that only the site knows would vanish with the work in it, if a new site lacked it.
  if (keptFolders.has(folder)) return;
  keptFolders.add(folder);
  contents.save(folder, { type: "directory", format: "json" });
}

// An upload, which comes as base64, over a file that is open: the page would save its own text back.
const save = contents.save.bind(contents);
contents.save = async (path, file) => {
  const saved = await save(path, file);
  const isUploaded = file?.format === "base64" && (file.chunk ?? -1) === -1;
  for (const { context } of documents()) if (isUploaded && context.path === saved.path) await context.revert();
  return saved;
};

document.body.prepend(bar);
document.body.classList.add("wg-has-bar");
if (innerWidth < 800) app.shell.collapseLeft();
app.shell.fit();
part("#wg-download").onclick = download;
part("#wg-fresh").onclick = openFreshCopy;
document.addEventListener("click", (event) => { if (!bar.contains(event.target)) part("details").open = false; });
document.addEventListener("visibilitychange", saveAll);
contents.fileChanged.connect(afterSaving);
app.shell.currentChanged.connect(showCurrent);
showCurrent();
askToKeep();
const last = localStorage.getItem(LAST_SAVED);
if (!namesAFile) await open(last && (await exists(last)) ? last : config.firstNotebook);
