import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["_build/", ".venv/", "build/"] },
  js.configs.recommended,
  {
    files: ["book/_static/**/*.{js,mjs}"],
    languageOptions: {
      globals: { ...globals.browser, d3: "readonly", SvmPanel: "readonly", SvmScene: "readonly" },
    },
  },
  {
    files: ["book/_static/playground/*.js"],
    languageOptions: { globals: { SvmPlayground: "readonly" } },
  },
];
