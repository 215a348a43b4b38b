// The cases of a sweep: their table, and a measure of each against a varied key.

const { cases, keys, calibration } = report;

/** A few cases get colours of their own; many get a scale, in their order. */
for (const [i, each] of cases.entries()) {
  const along = i / Math.max(1, cases.length - 1);
  each.colour = cases.length <= palette.length ? palette[i] : `hsl(${Math.round(265 - 245 * along)}, 62%, 48%)`;
  each.isShown = each.has_points;
}
const runs = cases.filter((each) => each.summary);
const shortKey = (key) => key.replace(/^parameters\./, "");
const settingsOf = (each, skipped = -1) => keys.flatMap(({ key }, i) => (i === skipped ? [] : `${shortKey(key)} = ${each.values[i]}`)).join(", ");
const swatch = ({ colour }) => Object.assign(element("span.swatch"), { style: `background: ${colour}` });

const namesIn = (family) => [...new Set(runs.flatMap((run) => run.families[family.folder].series.map((series) => series.name)))];
const seriesOf = (run, family, name) => run.families?.[family.folder].series.find((series) => series.name === name);

/** Those that the user has asked for have one value for each case, and so no statistics. */
function ownMeasures() {
  const own = report.measures.map((label, i) => ({ label, target: calibration?.targets[i], ofCase: (each) => each.measured[i] }));
  return calibration ? [...own, { label: "miss", ofCase: (each) => each.miss }] : own;
}

/** Every column of every series, as {label, unit, curveOf}. */
function allMeasures() {
  const of = (quantities, prefix, find) =>
    quantities.filter((quantity) => !quantity.isDerived).flatMap(({ columns, unit }) =>
      columns.map((column) => ({ label: prefix + column, unit, curveOf: (run) => find(run)?.curves[column] })));
  const ofFamily = (family) =>
    namesIn(family).flatMap((name) => {
      const find = (run) => seriesOf(run, family, name);
      return of(family.quantities(runs.map(find).find(Boolean)), family.isLone ? `${name}.` : `${family.folder}.${name}.`, find);
    });
  // With no radius, overlaps are in metres, as in the files.
  return [...of(stepQuantities([{}]), "", (run) => run.steps), ...families.flatMap(ofFamily)];
}

const statistics = [["last", "last"], ["mean", "mean"], ["low", "lowest"], ["high", "highest"]];
const own = ownMeasures();
const measures = [...own, ...allMeasures()];
const response = { measure: own.length > 0 ? 0 : firstMeasure(), statistic: 0, key: 0 };
const isOwnResponse = () => response.measure < own.length;
const responseOf = (each) =>
  isOwnResponse() ? own[response.measure].ofCase(each) : measures[response.measure].curveOf(each)?.[statistics[response.statistic][0]];
const responseTitle = () => measures[response.measure].label + (isOwnResponse() ? "" : `, ${statistics[response.statistic][1]}`);

/** What a study is most often after, if it differs between the cases. */
function firstMeasure() {
  const differs = (measure) => new Set(runs.map((run) => measure.curveOf(run)?.last).filter(isKnown)).size > 1;
  const found = [/^sink\..*\.mass$/, /^body\..*\.z$/, /^probe\..*\.solid_fraction$/]
    .map((pattern) => measures.findIndex((measure) => pattern.test(measure.label) && differs(measure)));
  return found.find((index) => index >= 0) ?? 0;
}

/** One line for each combination of the other keys, or points for each round of trials. Values that are not all numbers are spaced evenly. */
function responsePlot() {
  const { key, values } = keys[response.key];
  const isNumeric = values.every((value) => isKnown(Number(value)));
  const lines = new Map();
  for (const each of cases.filter((one) => one.status === "done" && isKnown(responseOf(one)))) {
    const label = calibration ? `round ${Math.ceil(each.number / calibration.round_size)}` : settingsOf(each, response.key);
    const value = each.values[response.key];
    if (!lines.has(label)) lines.set(label, []);
    lines.get(label).push({ x: isNumeric ? Number(value) : values.indexOf(value), y: responseOf(each), each });
  }
  const datasets = [...lines].map(([label, data], i) => {
    const colour = palette[i % palette.length];
    return { label, data: data.sort((a, b) => a.x - b.x), borderColor: colour, backgroundColor: colour, borderWidth: 1.7, pointRadius: 4, showLine: !calibration, clip: false };
  });
  const labels = values.map((value) => (value.length > 28 ? `…${value.slice(-27)}` : value));
  const x = bottomAxis(key, isNumeric ? { grace: "3%" } : { type: "category", offset: true, ticks: {} });
  const tooltip = {
    title: ([{ raw }]) => `Case ${raw.each.number}: ${settingsOf(raw.each)}`,
    label: ({ raw }) => ` ${number(raw.y, 6)}`,
  };
  const { target } = measures[response.measure];
  const options = {
    parsing: false,
    interaction: { mode: "nearest", intersect: false },
    scales: { x, y: { ...valueAxis(), grace: "3%", suggestedMin: target, suggestedMax: target } },
    plugins: { legend: { display: (keys.length > 1 || Boolean(calibration)) && lines.size <= palette.length }, tooltip: { callbacks: tooltip } },
  };
  const plugins = isKnown(target) ? [markPlugin({ label: "target", value: target })] : [];
  return plot(responseTitle(), { type: "line", data: { labels: isNumeric ? [] : labels, datasets }, options, plugins }, "div.plot.tall");
}

function responseSection(onChange) {
  if (!canDraw || !cases.some((each) => each.status === "done")) return false;
  const place = element("div");
  const draw = () => {
    statistic.style.display = isOwnResponse() ? "none" : "";
    fill(place, [chartCard({ title: responseTitle(), unit: measures[response.measure].unit }, false, responsePlot())]);
  };
  const chooser = (part, labels, mostButtons) =>
    choice(labels, response[part], (index) => {
      response[part] = index;
      draw();
      onChange();
    }, mostButtons);
  const statistic = chooser("statistic", statistics.map(([, label]) => label));
  draw();
  const controls = [
    chooser("measure", measures.map((measure) => measure.label), 0),
    statistic,
    keys.length > 1 && [element("span.faint", "against"), chooser("key", keys.map(({ key }) => shortKey(key)))],
  ];
  return section("Response", element("div.controls", controls), place, remark(cases.some((each) => each.status !== "done") && "Only cases that are done have a point."));
}

/** Each has a title, what it is sorted by, and what it shows of that. */
function tableColumns(onToggle) {
  const caseCell = (_, each) => {
    const box = Object.assign(element("input"), { type: "checkbox", checked: each.isShown, disabled: !each.has_points });
    box.onchange = () => {
      each.isShown = box.checked;
      onToggle();
    };
    return element("label", box, swatch(each), String(each.number));
  };
  const figure = (title, value, show) => ({ title, value, show, isNumber: true });
  return [
    { title: "Case", value: (each) => each.number, show: caseCell },
    ...keys.map(({ key, values }, i) => ({ title: key, value: (each) => (calibration ? Number(each.values[i]) : values.indexOf(each.values[i])), show: (_, each) => each.values[i] })),
    { title: "Status", value: (each) => each.status, show: (status) => statusBadge(status) },
    ...own.map(({ label, ofCase }) => figure(label, ofCase, (value) => number(value, 5))),
    ...(isOwnResponse() ? [] : [figure(responseTitle(), responseOf, (value) => number(value, 5))]),
    figure("Simulated, s", (each) => each.summary?.time, (time) => number(time, 6)),
    figure("Largest overlap", (each) => each.steps?.curves.max_overlap?.high / each.min_radius, percent),
    figure("Unconverged steps", (each) => each.summary?.unconverged_steps, whole),
    figure("Wall-clock time", (each) => each.summary?.seconds.total, duration),
  ];
}

/** `section.redraw()` shows the response that is now chosen. */
function casesSection(onToggle) {
  const order = { column: 0, sign: 1 };
  const table = element("table.cases");
  const redraw = () => {
    const columns = tableColumns(onToggle);
    const cell = (tag, column, content) => element(column.isNumber ? `${tag}.number` : tag, content);
    const heads = columns.map((column, i) => {
      const onclick = () => {
        Object.assign(order, { column: i, sign: order.column === i ? -order.sign : 1 });
        redraw();
      };
      return Object.assign(cell("th", column, column.title), { onclick });
    });
    heads[order.column].setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    const rank = (each) => {
      const value = columns[order.column].value(each);
      return typeof value === "string" || isKnown(value) ? value : order.sign * Infinity;
    };
    const sorted = [...cases].sort((a, b) => order.sign * ((rank(a) > rank(b)) - (rank(a) < rank(b))));
    const rows = sorted.map((each) => element("tr", columns.map((column) => cell("td", column, column.show(column.value(each), each)))));
    fill(table, [element("thead", element("tr", heads)), element("tbody", rows)]);
  };
  redraw();
  const isThinned = runs.some((run) => !run.has_points);
  const hint = remark(
    "A heading sorts the table, and a box shows or hides the case's curves. sweep.csv has more figures.",
    isThinned && ` Only ${runs.filter((run) => run.has_points).length} cases, evenly spread, have curves here.`,
  );
  return Object.assign(section("Cases", hint, element("div.card.scroll", table)), { redraw });
}
