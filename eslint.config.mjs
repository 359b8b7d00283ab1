import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "**/vendor"] },
  js.configs.recommended,
  { files: ["crates/methuselah-run/web/*.js"], languageOptions: { globals: { ...globals.browser, uPlot: "readonly" } } },
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
