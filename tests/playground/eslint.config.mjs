// For the page's source and its tests. Paths are from the repository's root, where tests/playground/run starts ESLint.
import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
    js.configs.recommended,
    {
        files: ["examples/**/*.js"],
        languageOptions: { sourceType: "commonjs", globals: { console: "readonly", process: "readonly" } },
    },
    ...typescript.configs.strictTypeChecked.map((config) => ({ ...config, files: ["**/*.ts"] })),
    {
        files: ["**/*.ts"],
        languageOptions: { parserOptions: { projectService: true } },
        rules: {
            eqeqeq: "error",
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
                    property,
                    message: "Text from a link must never become markup.",
                })),
            ],
            "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
            "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
        },
    },
];
