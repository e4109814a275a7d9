const { pageOf } = require("../src/pages");

const items = Array.from({ length: 1000 }, (_, index) => ({ id: index + 1 }));

describe("pageOf", () => {
  for (const size of [1, 5, 10, 20, 25, 50, 100]) {
    test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])(`fills page %i with ${size} items`, (number) => {
      const page = pageOf(items, number, size);
      expect(page.rows).toHaveLength(size);
      expect(page.nextAfter).toBe(number * size);
    });
  }

  test("gives an empty page past the end", () => {
    expect(pageOf(items, 101, 10).rows).toEqual([]);
  });
});
