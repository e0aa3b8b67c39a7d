import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/", "**/.venv/", "**/venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["cli/page/**"], languageOptions: { globals: globals.browser } },
  // Tests run in Node.js, and send functions to the page.
  {
    files: ["cli/tests/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
