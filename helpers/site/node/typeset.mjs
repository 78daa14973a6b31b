// Turn a list of [TeX, whether it is displayed] into a list of HTML.
import { readFileSync, writeFileSync } from "node:fs";
import katex from "./katex.mjs";

const formulas = JSON.parse(readFileSync("formulas.json", "utf8"));
const html = formulas.map(([tex, displayMode]) => katex.renderToString(tex, { displayMode, strict: false }));
writeFileSync("result", JSON.stringify(html));
