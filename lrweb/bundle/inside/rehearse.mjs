// Usage: node rehearse.mjs JOB, where JOB is JSON. See rehearse.py.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

// Left to itself, Node would print the line that threw: all of Pyodide.
process.on("uncaughtException", (error) => process.exit((console.error(error), 1)));

const job = JSON.parse(process.argv[2]);
const write = (name, content) => writeFileSync(`${job.folder}/${name}`, content);
const { loadPyodide } = await import(pathToFileURL(`${job.pyodide}/pyodide.mjs`));
const { default: createModule } = await import(pathToFileURL(`${job.pyodide}/pyodide.asm.mjs`));
// Node takes a .js file for CommonJS, but the text of one for a module.
const { startPython } = await import(
  `data:text/javascript,${encodeURIComponent(readFileSync(job.starter, "utf8"))}`
);

const { python, layout } = await startPython({
  loadPyodide,
  createModule,
  packs: job.packs.map((path) => new Uint8Array(readFileSync(path))),
  plan: job.plan,
  options: { _makeSnapshot: true, indexURL: job.pyodide, stdLibURL: job.emptyZip },
});
python.runPython(readFileSync(new URL("rehearse.py", import.meta.url), "utf8"));

const loaded = JSON.parse(python.runPython(`warm_up(${job.withApp ? "True" : "False"})`));
// Pyodide lists the packages that it found, but saves no snapshot while the list holds any.
for (const name in python.loadedPackages) delete python.loadedPackages[name];
write("snapshot", python.makeMemorySnapshot());
let [later, previewed] = [[], []];
if (job.withApp) {
  const pictures = JSON.parse(python.runPython("previews()"));
  previewed = JSON.parse(python.runPython("previewed_links()"));
  later = JSON.parse(python.runPython("look_around()"));
  for (const [name, content] of Object.entries(pictures)) write(name, content);
}
write("generated", python.FS.readFile(python.runPython("save_generated()")));
write("findings.json", JSON.stringify({ layout, ...loaded, later, previewed }));
