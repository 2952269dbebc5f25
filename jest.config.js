export default {
  roots: ["<rootDir>/test"],
  setupFilesAfterEnv: ["<rootDir>/test/harness/jest-setup.js"],
  testMatch: ["**/*.test.js"],
  testTimeout: 300_000,
  transform: {},
};
