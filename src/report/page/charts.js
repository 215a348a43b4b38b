// Charts, drawn by Chart.js. All those over time share one window, which a drag narrows.

const canDraw = typeof Chart !== "undefined";
const palette = ["#2b7bba", "#e0712f", "#2f9e6e", "#c4508f", "#8468c9", "#c9a11a", "#2ba8b8", "#8c6148", "#d1443e", "#7b8794"];
const styleOf = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

let timeWindow = {};
const allCharts = () => (canDraw ? Object.values(Chart.instances) : []);

/** Charts are made once their place is in the page, since they take their size from it. */
function plot(label, configuration, kind = "div.plot") {
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", label);
  queueMicrotask(() => {
    for (const chart of allCharts()) if (!chart.canvas.isConnected) chart.destroy();
    if (canDraw && canvas.isConnected) new Chart(canvas, configuration);
  });
  return element(kind, canvas);
}

function tickLabel(value, _, ticks) {
  const step = ticks.length > 1 ? Math.abs(ticks[1].value - ticks[0].value) : 0;
  if (Math.abs(value) < 1e-6 * step) return "0";
  const digits = step > 0 ? Math.ceil(Math.log10(Math.abs(value) / step)) + 2 : 3;
  return number(value, Math.min(Math.max(digits, 2), 10));
}

function valueAxis(type = "linear") {
  const isDecade = (value) => Math.abs(Math.log10(value) - Math.round(Math.log10(value))) < 1e-9;
  const keepDecades = (axis) => {
    const decades = axis.ticks.filter((tick) => isDecade(tick.value));
    if (decades.length > 1) axis.ticks = decades;
  };
  return {
    type,
    grid: { drawBorder: false, tickLength: 0 },
    ticks: { maxTicksLimit: 7, padding: 6, callback: type === "linear" ? tickLabel : (value) => number(value) },
    afterBuildTicks: type === "linear" ? undefined : keepDecades,
  };
}

function bottomAxis(text, more = {}) {
  const ticks = { maxTicksLimit: 7, maxRotation: 0, includeBounds: false, callback: tickLabel };
  return { type: "linear", title: { display: true, text, padding: 0 }, grid: { drawOnChartArea: false }, ticks, ...more };
}

/** A dashed level with a label, such as the tolerance. */
function markPlugin({ label, value }) {
  const afterDatasetsDraw = ({ ctx, chartArea, scales }) => {
    const y = scales.y.getPixelForValue(value);
    if (!(y >= chartArea.top - 1 && y <= chartArea.bottom)) return;
    ctx.save();
    ctx.strokeStyle = ctx.fillStyle = styleOf("--faint");
    ctx.setLineDash([5, 4]);
    ctx.stroke(new Path2D(`M${chartArea.left} ${y}H${chartArea.right}`));
    ctx.textAlign = "right";
    ctx.fillText(label, chartArea.right - 2, y - 5);
    ctx.restore();
  };
  return { id: "mark", afterDatasetsDraw };
}

/** `lines` are {label, colour, points}. A logarithmic scale leaves gaps where there is a zero. */
function timePlot(label, lines, { scale = "linear", mark, hasLegend }) {
  const drawn = (y) => (scale === "linear" || y > 0 ? y : NaN);
  const datasets = lines.map(({ label, colour, points }) => ({
    label,
    data: points.t.map((x, i) => ({ x, y: drawn(points.y[i]) })),
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: points.t.length > 400 ? 1.2 : 1.7,
    pointRadius: points.t.length === 1 ? 3 : 0,
  }));
  const hasMark = mark?.value > 0;
  const y = { ...valueAxis(scale), ...(hasMark && scale !== "linear" && { suggestedMax: 2 * mark.value }) };
  const tooltip = {
    title: ([item]) => `t = ${number(item.parsed.x, 6)} s`,
    label: (item) => ` ${item.dataset.label}: ${number(item.parsed.y, 5)}`,
  };
  const options = {
    parsing: false,
    isOverTime: true,
    layout: { padding: { top: hasLegend ? 0 : 12 } },
    interaction: { mode: lines.length > 10 ? "nearest" : "eachAtTime", intersect: false },
    scales: { x: bottomAxis("t, s", { bounds: "data", suggestedMin: 0, ...timeWindow }), y },
    plugins: { legend: { display: hasLegend }, tooltip: { callbacks: tooltip } },
  };
  const place = plot(label, { type: "line", data: { datasets }, options, plugins: hasMark ? [markPlugin(mark)] : [] });
  letDragZoom(place);
  return place;
}

function showTimes(times) {
  timeWindow = times;
  for (const chart of allCharts().filter((each) => each.config.options.isOverTime)) {
    Object.assign(chart.options.scales.x, { min: times.min, max: times.max });
    chart.update();
  }
}

function letDragZoom(place) {
  const canvas = place.firstChild;
  canvas.ondblclick = () => showTimes({});
  canvas.onpointerdown = (down) => {
    if (down.button !== 0 || down.pointerType === "touch") return;
    const brush = place.appendChild(element("div.brush"));
    const ends = (event) => [down.offsetX, event.offsetX].sort((a, b) => a - b);
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (event) => {
      const [left, right] = ends(event);
      Object.assign(brush.style, { left: `${left}px`, width: `${right - left}px` });
    };
    canvas.onpointerup = (event) => {
      brush.remove();
      canvas.onpointermove = canvas.onpointerup = null;
      const [left, right] = ends(event);
      const { x } = Chart.getChart(canvas).scales;
      const [min, max] = [Math.max(x.getValueForPixel(left), x.min), Math.min(x.getValueForPixel(right), x.max)];
      if (right - left > 6 && min < max) showTimes({ min, max });
    };
  };
}

/** Thinned curves keep different rows, so each gives its own nearest. */
function eachAtTime(chart, event) {
  return chart.getSortedVisibleDatasetMetas().flatMap(({ data, index: datasetIndex }) => {
    const distance = (point) => Math.abs(point.x - event.x);
    const index = data.reduce((best, point, i) => (distance(point) < distance(data[best]) ? i : best), 0);
    return data.length === 0 || data[index].skip ? [] : [{ element: data[index], datasetIndex, index }];
  });
}

if (canDraw) {
  Chart.Interaction.modes.eachAtTime = eachAtTime;
  Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false });
  Object.assign(Chart.defaults, { color: styleOf("--faint"), borderColor: styleOf("--rule") });
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.elements.line.borderJoinStyle = "round";
  Chart.defaults.plugins.legend.align = "end";
  Object.assign(Chart.defaults.plugins.legend.labels, { boxWidth: 10, boxHeight: 10, padding: 8 });
}
