// Usage: node precompile.mjs JOB, where JOB is JSON. See precompile.py.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

// Left to itself, Node would print the line that threw: all of Pyodide.
process.on("uncaughtException", (error) => process.exit((console.error(error), 1)));

const job = JSON.parse(process.argv[2]);
const { loadPyodide } = await import(pathToFileURL(`${job.pyodide}/pyodide.mjs`));
const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
python.FS.writeFile("/tmp/sources.zip", readFileSync(job.sources));
python.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
python.globals.get("precompile")("/tmp/sources.zip", "/tmp/compiled.zip");
writeFileSync(job.compiled, python.FS.readFile("/tmp/compiled.zip"));
