const SECONDS = { s: 1, m: 60, h: 3600, d: 86400 };

function parseDuration(text) {
  let total = 0;
  for (const [, amount, unit] of text.matchAll(/([\d.]+)([smhd])/g)) {
    total += parseInt(amount, 10) * SECONDS[unit];
  }
  return total;
}

module.exports = { parseDuration, SECONDS };
