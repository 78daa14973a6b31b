// Not .js with "type": "module" in package.json, which would also apply to JupyterLab's scripts in .venv.
import js from "@eslint/js";
import globals from "globals";

export default [js.configs.recommended, { languageOptions: { globals: globals.browser } }];
