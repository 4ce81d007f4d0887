// All that comes from the scene is set as textContent, so that it stays text.

const [title, progress, state, pass, exposure, stops, picture, messages, pick] =
  ["title", "progress", "state", "pass", "exposure", "stops", "picture", "messages", "pick"]
    .map((id) => document.getElementById(id));

let status = {};
let shown = "";
let wake = () => {};

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text; // Or a selection would be lost.
}

function showStatus() {
  document.title = `${status.title} - glimt`;
  setText(title, status.title);
  const samples = `${status.samples} samples a pixel in ${status.seconds.toFixed(1)} s`;
  setText(state, {
    loading: "Loading",
    rendering: `Rendering: ${samples}`,
    done: `Done: ${samples}`,
    failed: "Failed. Save the scene to try again.",
  }[status.state] ?? "");
  progress.value = status.done;
  setText(messages, status.messages.join("\n\n"));
  const listed = [...pass.options].map(({ value }) => value);
  pass.append(...status.passes.filter(({ name }) => !listed.includes(name)).map(({ name }) => new Option(name)));
}

async function showPicture() {
  const query = new URLSearchParams(pass.value ? { pass: pass.value } : { exposure: exposure.value });
  const converges = status.passes.find(({ name }) => name === pass.value)?.converges ?? true;
  const wanted = `${query} ${converges ? status.version : status.load}`;
  if (status.version === 0 || wanted === shown) return;
  const response = await fetch(`image.png?${query}`);
  if (!response.ok) return;
  const previous = picture.src;
  picture.src = URL.createObjectURL(await response.blob());
  await picture.decode();
  URL.revokeObjectURL(previous);
  picture.hidden = false;
  shown = wanted;
}

function showPick(entries) {
  const inWords = (value) => (typeof value === "number" && !Number.isInteger(value) ? +value.toPrecision(6) : value);
  pick.replaceChildren(...Object.entries(entries).flatMap(([name, value]) => [
    Object.assign(document.createElement("dt"), { textContent: name }),
    Object.assign(document.createElement("dd"), { textContent: [value].flat().map(inWords).join(", ") }),
  ]));
}

picture.addEventListener("click", async (event) => {
  if (!status.origin) return;
  const scale = picture.naturalWidth / picture.clientWidth;
  const [x, y] = [event.offsetX, event.offsetY].map((offset, i) => status.origin[i] + Math.floor(offset * scale) + 0.5);
  const response = await fetch(`pick?${new URLSearchParams({ x, y })}`);
  if (!response.ok) return;
  const { hit, object, t, ...rest } = await response.json();
  showPick(hit ? { object, pixel: [x, y], distance: t, ...rest } : { object: "nothing", pixel: [x, y] });
});

for (const control of [pass, exposure]) {
  control.addEventListener("input", () => {
    stops.value = exposure.value;
    exposure.disabled = pass.value !== "";
    wake();
  });
}

for (;;) {
  const start = performance.now();
  const woken = new Promise((resolve) => (wake = resolve));
  try {
    status = await (await fetch("status")).json();
    showStatus();
    await showPicture();
  } catch {
    setText(state, "glimt has stopped.");
    shown = "";
  }
  // Making a picture takes time from the render, so rest several times as long as it took.
  const rest = Math.min(Math.max(200, 4 * (performance.now() - start)), 3000);
  await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, rest))]);
}
