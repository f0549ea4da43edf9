"use strict";

const ROWS = [
  { title: "Eyes", range: [0, 1.05], series: { eyes_closed: "eyes closed", perclos: "PERCLOS" } },
  { title: "Face", range: [-1, 1], series: { anger: "anger", valence: "valence", arousal: "arousal" } },
  { title: "EDA, µS", series: { eda_us: "EDA" } },
  { title: "EDA arousal", range: [0, 1], series: { eda_arousal: "EDA arousal" } },
  { title: "Beats/min", optional: true, series: { heart_rate_bpm: "heart rate" } },
  { title: "Skin, °C", optional: true, series: { skin_temperature_c: "skin temperature" } },
];
const COLOURS = { anger: "#e08a00", drowsiness: "#c62828" };
// The default buttons include one that uploads the chart.
const OPTIONS = { displaylogo: false, responsive: true, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d", "toImage"]] };
// Plotly reads tags in hover text, and a note is only text.
const asText = (text) => Object.assign(document.createElement("p"), { textContent: text }).innerHTML;

function spanTraces(spans, colourOf) {
  return [...new Set(spans.map((span) => span[2]))].map((kind) => {
    const own = spans.filter((span) => span[2] === kind);
    return {
      x: own.flatMap(([start, end]) => [start, end, null]),
      y: own.flatMap(() => [kind, kind, null]),
      text: own.flatMap((span) => Array(3).fill(asText(span[3]))),
      mode: "lines+markers",
      line: { width: 9, color: colourOf(kind) },
      marker: { size: 9, symbol: "square" },
      hoverinfo: "x+text",
      showlegend: false,
    };
  });
}

function drawTimeline(element, trip) {
  const traces = [
    ...spanTraces(trip.alerts, (kind) => COLOURS[kind]),
    ...spanTraces(trip.moments, () => "#6a1b9a"),
    ...spanTraces(trip.labels, () => "#78909c"),
  ];
  const rows = ROWS.filter(({ optional, series }) => !optional || trip[Object.keys(series)[0]].length);
  const share = 1 / (rows.length + 1);
  const layout = {
    height: 112 / share,
    margin: { t: 30, r: 10, b: 40 },
    legend: { orientation: "h", y: 1.08 },
    xaxis: { title: { text: "Seconds from the start" }, anchor: `y${rows.length + 1}`, range: [0, trip.t.at(-1)] },
    yaxis: { domain: [1 - 0.9 * share, 1], type: "category", fixedrange: true, automargin: true },
  };
  rows.forEach(({ title, range, series }, row) => {
    const top = 1 - (row + 1.05) * share;
    layout[`yaxis${row + 2}`] = { title: { text: title }, domain: [top - 0.85 * share, top], range, fixedrange: true };
    for (const [field, name] of Object.entries(series)) {
      const line = { width: 1.3, color: COLOURS[field] };
      traces.push({ x: trip.t, y: trip[field], name, mode: "lines", line, yaxis: `y${row + 2}` });
    }
  });
  Plotly.newPlot(element, traces, layout, OPTIONS);
}

function drawPlane(element, { plane }) {
  const step = 2 / plane.length;
  const cells = { x0: step / 2 - 1, y0: step / 2 - 1, dx: step, dy: step, z: plane, zmin: 0, zmax: 1 };
  const colorscale = [[0, "#f6f8fa"], [1, "#0d47a1"]];
  const layout = {
    width: 300,
    height: 290,
    margin: { t: 20, r: 10, b: 40, l: 55 },
    xaxis: { title: { text: "Valence" } },
    yaxis: { title: { text: "Arousal" } },
  };
  Plotly.newPlot(element, [{ type: "heatmap", ...cells, colorscale, showscale: false }], layout, { staticPlot: true });
}

function drawOnce(section) {
  const data = section.querySelector("script");
  if (!section.open || !data) return;
  const trip = JSON.parse(data.textContent);
  data.remove();
  drawTimeline(section.querySelector(".timeline"), trip);
  drawPlane(section.querySelector(".plane"), trip);
}

for (const section of document.querySelectorAll("details")) {
  section.addEventListener("toggle", () => drawOnce(section));
  drawOnce(section);
}
