const AXIS_STEP = 15000; // tokens, in three round parts
const form = document.getElementById("what-if-form");
const fixed = Object.fromEntries(Object.entries(form.dataset).map(([name, text]) => [name, Number(text)]));
const byId = (name) => document.getElementById(`what-if-${name}`);
const whole = (number) => Math.round(number).toLocaleString("en-US");

// What a policy puts into the context: each piece's tokens, and the call that it enters at.
function pieces(policy, { size, entry, again }) {
  const tokens = Math.min(size, { raw: size, tail: fixed.tail, boundrun: fixed.budget }[policy]);
  const first = { tokens, entry };
  return again && tokens < size ? [first, { tokens: size, entry: entry + 1 }] : [first];
}

function rent(policy, state) {
  const sum = { tokens: 0, raw: 0, weighted: 0, terms: [] };
  const all = pieces(policy, state);
  const calls = state.calls + all.length - 1; // fetching the output again takes a call
  for (const { tokens, entry } of all) {
    const later = calls - entry;
    sum.tokens += tokens;
    sum.raw += tokens * later;
    sum.weighted += later ? tokens * (fixed.write + fixed.read * (later - 1)) : 0;
    sum.terms.push(`${whole(tokens)} tokens × ${later} later call${later === 1 ? "" : "s"}`);
  }
  return sum;
}

function bars(all, calls, top) {
  let path = "";
  for (let call = 1; call <= calls; call++) {
    const tokens = all.reduce((sum, piece) => sum + (call > piece.entry ? piece.tokens : 0), 0);
    if (tokens) path += `M${call - 0.9} 100v${-Math.max((100 * tokens) / top, 0.7)}h.8V100z`;
  }
  return path;
}

function update() {
  const { size, entry, calls, again, policy } = form.elements;
  entry.max = calls.value;
  const state = { size: +size.value, entry: +entry.value, calls: +calls.value, again: again.checked };
  for (const name of ["size", "entry", "calls"]) byId(`${name}-value`).textContent = whole(state[name]);
  for (const name of ["raw", "tail", "boundrun"]) {
    const { tokens, raw, weighted } = rent(name, state);
    const row = byId(`row-${name}`);
    [tokens, raw, weighted].forEach((number, index) => (row.cells[index + 1].textContent = whole(number)));
    row.classList.toggle("chosen", name === policy.value);
  }
  const chosen = rent(policy.value, state);
  byId("sent").textContent = whole(chosen.raw);
  byId("sum").textContent = chosen.terms.join(" + ");

  const all = pieces(policy.value, state);
  const slots = state.calls + all.length - 1;
  // The scale is that of the largest size, so that a change of size shows in the bars.
  const top = Math.ceil(Math.max(+size.max, chosen.tokens) / AXIS_STEP) * AXIS_STEP;
  byId("scale").querySelectorAll("text").forEach((text, index, all) => {
    text.textContent = whole((top * index) / (all.length - 1));
  });
  byId("calls").querySelectorAll("text").forEach((text, index, all) => {
    const call = (at) => Math.max(1, Math.round((slots * at) / (all.length - 1)));
    text.textContent = index && call(index) === call(index - 1) ? "" : call(index);
    text.setAttribute("x", `${(100 * (call(index) - 0.5)) / slots}%`);
  });
  byId("plot").setAttribute("viewBox", `0 0 ${slots} 100`);
  byId("ghost").setAttribute("d", bars(pieces("raw", state), state.calls, top));
  byId("bars").setAttribute("d", bars(all, slots, top));
}

form.addEventListener("input", update);
window.addEventListener("pageshow", update); // a browser may have restored the controls
update();
