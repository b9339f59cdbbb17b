// Lint rules for the viewer, the editor and their tests.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["public/*.bundle.js"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  {
    files: ["editor/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        { property: "toSpliced", message: "Use `inserted` or `rearranged`, which keep comments with their entries." },
      ],
    },
  },
  { files: ["scripts/**", "tests/**"], languageOptions: { globals: globals.node } },
];
