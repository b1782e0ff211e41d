// Builds the README's example, and the golden trees with --jobs, in Pyodide, which has no processes.
//
//     npm install --prefix DIR pyodide && pip install --target DIR/site .
//     node tools/check_pyodide.mjs DIR
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const folder = resolve(process.argv[2]);
const example = fileURLToPath(new URL("../testdata/example", import.meta.url));
const { loadPyodide } = createRequire(resolve(folder, "package.json"))("pyodide");

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/packages", resolve(folder, "site"));
pyodide.mountNodeFS("/example", example);
pyodide.mountNodeFS("/golden", resolve(example, "../golden"));
const output = pyodide.runPython(`
import sys
sys.dont_write_bytecode = True
sys.path.append("/packages")
import pykustomize
from pykustomize import cli
from pykustomize.kustomize.batch import workers

# There are no processes here, so --jobs must do without, however much work there is.
workers._SECONDS_TO_MEASURE = workers._SECONDS_THAT_PAY_FOR_PROCESSES = -1
assert cli.run(["build", "-rq", "--jobs=2", "--enable-helm", "-o", "/tmp/out", "/golden"]) == 0
pykustomize.build("/example/overlay", enable_helm=True).to_yaml()
`);
if (output !== readFileSync(resolve(example, "expected.yaml"), "utf8")) {
  throw new Error(`the example gives other output:\n${output}`);
}
console.log(`the example builds in Pyodide ${pyodide.version}`);
