import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "**/vendor"] },
  js.configs.recommended,
  {
    // These files are joined into one script, so names cross between them. tsc checks those.
    files: ["crates/methuselah-run/web/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
