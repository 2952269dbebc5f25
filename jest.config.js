export default {
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.js"],
  testTimeout: 300_000,
  transform: {},
};
