// node in_pyodide.mjs SITE PROGRAM: runs the program in the site's Python, and prints its value.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [site, program] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${site}/static/pyodide/pyodide.mjs`));
const python = await loadPyodide({ stdout() {} });
const library = `${site}/static/wordgrid-1-py3-none-any.whl`;
await python.loadPackage([...Object.keys(python.lockfile.packages), library]);
console.log(python.runPython(readFileSync(program, "utf8")));
