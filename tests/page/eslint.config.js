import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      curly: ["error", "multi-line"],
      eqeqeq: "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  {
    files: ["macros/report/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      // The files share one scope. TypeScript sees them together, and finds an unknown name.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      // Users' text must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  {
    // A test hands some of its functions to the browser.
    files: ["tests/page/**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
