import js from "@eslint/js";
import accessibility from "eslint-plugin-jsx-a11y";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

const checkedJavaScript = ["clients/rules/src/**/*.js", "packaging/npm/*.js", "tests/release/interfaces/*.js"];

export default defineConfig(
  globalIgnores([
    "target",
    "**/dist",
    "**/generated",
    "clients/web/assets",
    "tests/browser/playwright-report",
    "tests/released",
  ]),
  {
    files: ["**/*.{ts,tsx}", ...checkedJavaScript],
    extends: [js.configs.recommended, typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  // The type checker knows the globals.
  { files: checkedJavaScript, rules: { "no-undef": "off" } },
  {
    files: ["clients/web/src/**/*.{ts,tsx}"],
    extends: [hooks.configs.flat.recommended, accessibility.flatConfigs.recommended],
  },
);
