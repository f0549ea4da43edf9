"use strict";

const POLL_MS = 250;
const PATIENCE_MS = 4000;
const SIGNALS = {
  emotion: "Emotion",
  eyes_closed: "Eyes closed",
  valence: "Valence",
  arousal: "Arousal",
  eda_us: "EDA, µS",
  eda_arousal: "EDA arousal",
  perclos: "PERCLOS",
  t: "Trip, s",
};
const OPTIONAL_SIGNALS = { heart_rate_bpm: "Heart rate", skin_temperature_c: "Skin, °C" };
// The token rides in the fragment, which no request or log carries.
const token = location.hash.slice(1) || "none";
const byId = (id) => document.getElementById(id);
const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
const isPressed = (button) => button.getAttribute("aria-pressed") === "true";

async function api(path, body) {
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: { "X-Token": token },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function send(path, body, confirmation) {
  try {
    await api(path, body);
    byId("said").textContent = confirmation;
    return true;
  } catch (error) {
    byId("said").textContent = `Not saved: ${error.message}`;
    return false;
  }
}

function showStatus({ record, muted, suggestions }) {
  const alerts = Object.entries(record.reasons).map(
    ([kind, reason]) => `${kind} ${record.alerts[kind]}: ${reason}`,
  );
  const faults = record.faults.length ? [`Fault: ${record.faults.join(", ")}`] : [];
  const news = [...alerts, ...faults].join(". ") || "Watching";
  byId("status").textContent = muted ? `${news} (alerts are only logged)` : news;
  byId("status").className = alerts.length ? "alert" : faults.length ? "" : "well";
  byId("suggestion").textContent = suggestions[record.response] ?? "";
}

function showSignals(record) {
  const shown = (value) => (typeof value === "number" ? value.toFixed(2) : (value ?? "unknown"));
  const known = Object.entries(OPTIONAL_SIGNALS).filter(([field]) => record[field] !== null);
  const cells = [...Object.entries(SIGNALS), ...known].flatMap(([field, name]) => [
    element("dt", name),
    element("dd", shown(record[field])),
  ]);
  byId("signals").replaceChildren(...cells);
}

function showChoices({ values, lasting, drivers }) {
  for (const row of document.querySelectorAll("[data-choices]:empty")) {
    for (const value of values[row.dataset.choices]) {
      const button = row.appendChild(element("button", value));
      Object.assign(button.dataset, { kind: row.dataset.choices, value });
    }
  }
  for (const button of document.querySelectorAll("button[data-lasting], [data-lasting] button")) {
    button.setAttribute("aria-pressed", lasting[button.dataset.kind] === button.dataset.value);
  }
  if (byId("drivers").children.length !== drivers.length) {
    byId("drivers").replaceChildren(...drivers.map((name) => element("option", name)));
  }
}

async function showPicture() {
  const picture = byId("picture");
  const response = isPressed(byId("camera")) && (await api("picture").catch(() => null));
  picture.hidden = !response;
  if (!response) return;
  const previous = picture.src;
  picture.src = URL.createObjectURL(await response.blob());
  URL.revokeObjectURL(previous);
}

async function poll() {
  try {
    const state = await (await api("state")).json();
    byId("current-driver").textContent = state.driver ?? "unassigned";
    byId("calibration").value = state.calibration;
    byId("prompt").textContent = state.prompt;
    showChoices(state);
    if (state.record) {
      showStatus(state);
      showSignals(state.record);
    }
    await showPicture();
  } catch (error) {
    byId("status").textContent = `No connection to the monitor: ${error.message}`;
    byId("status").className = "";
    byId("suggestion").textContent = "";
    byId("signals").replaceChildren();
  }
  setTimeout(poll, POLL_MS);
}

document.addEventListener("click", ({ target }) => {
  const { kind, value } = target.dataset;
  if (!kind) return;
  const ending = isPressed(target);
  const name = `${kind.replace("_", " ")} ${value}`;
  send("label", { kind, value: ending ? null : value }, `${ending ? "Ended" : "Labelled"} ${name}`);
});

byId("camera").onclick = ({ target }) => target.setAttribute("aria-pressed", !isPressed(target));

byId("driver-form").onsubmit = (event) => {
  event.preventDefault();
  send("driver", { driver: byId("driver").value.trim() || null }, "Starting a new trip");
};

byId("note-form").onsubmit = async (event) => {
  event.preventDefault();
  if (await send("label", { kind: "note", value: byId("note").value }, "Noted")) event.target.reset();
};

poll();
