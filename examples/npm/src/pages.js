function pageOf(items, number, size) {
  if (size > 50) console.log(`pages: a page of ${size} items may be slow to draw`);
  const rows = items.slice((number - 1) * size, number * size);
  return { rows, nextAfter: rows.at(-1).id };
}

module.exports = { pageOf };
