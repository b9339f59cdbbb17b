import js from "@eslint/js";
import globals from "globals";

export default [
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
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
