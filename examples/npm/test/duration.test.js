const { parseDuration, SECONDS } = require("../src/duration");

describe("parseDuration", () => {
  for (const [unit, seconds] of Object.entries(SECONDS)) {
    test.each([0, 1, 2, 5, 10, 15, 24, 30, 45, 59, 60, 90, 100, 365, 1000])(`reads %i${unit} as seconds`, (amount) => {
      expect(parseDuration(`${amount}${unit}`)).toBe(amount * seconds);
    });
  }

  test("reads a fraction", () => {
    expect(parseDuration("1.5h")).toBe(5400);
  });

  test.each([1, 5, 10, 15, 20, 30, 40, 45, 50, 59])("adds %i minutes to an hour", (minutes) => {
    expect(parseDuration(`1h${minutes}m`)).toBe(3600 + minutes * 60);
  });
});
