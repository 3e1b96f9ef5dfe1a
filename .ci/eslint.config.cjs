const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  { ignores: ['**/node_modules/', '**/testdata/*/**', '!**/testdata/order/**'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { 'no-unused-vars': ['error', { argsIgnorePattern: '^_', caughtErrors: 'none' }], eqeqeq: ['error', 'smart'] },
  },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  {
    // Embedded scripts are function bodies: see jsbind.Script.
    files: ['internal/**/*.js'],
    ignores: ['**/testdata/**'],
    languageOptions: { globals: { errors: 'readonly', native: 'readonly' } },
    rules: { 'no-redeclare': ['error', { builtinGlobals: false }] },
  },
  {
    files: ['internal/tools/trace/page/*.js'],
    languageOptions: { sourceType: 'module', globals: globals.browser },
  },
  // These send functions to a browser.
  { files: ['internal/tools/trace/browsertest/*.cjs'], languageOptions: { globals: globals.browser } },
  {
    // Tests shadow globals with imports, and do odd things on purpose.
    files: ['**/testdata/**'],
    rules: {
      'no-redeclare': ['error', { builtinGlobals: false }],
      'no-sparse-arrays': 'off',
      'no-control-regex': 'off',
      'require-yield': 'off',
      'no-invalid-regexp': 'off',
      'no-useless-assignment': 'off',
    },
  },
  // In a test of the language, a binding may be the subject.
  { files: ['internal/js/*/testdata/**'], rules: { 'no-unused-vars': 'off' } },
];
