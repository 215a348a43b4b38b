// The page of a sweep, with the curves of its cases laid over each other.

const shownRuns = () => runs.filter((run) => run.isShown);
const caseLabel = (each) => [swatch(each), `${each.number}: ${settingsOf(each)}`];

/** `find` gives a run's series. A vector first shows the component that ranges widest. */
function overlaidCharts(quantities, find) {
  const key = shownRuns().length <= 12 && element("div.key", shownRuns().map((run) => element("span", caseLabel(run))));
  const grid = chartGrid(quantities, (quantity) => {
    const { columns } = quantity;
    const curves = columns.map((column) => shownRuns().flatMap((run) => find(run)?.curves[column] ?? []));
    if (curves.some((ofColumn) => ofColumn.length === 0)) return false;
    const ranges = curves.map((all) => Math.max(...all.map((curve) => curve.high)) - Math.min(...all.map((curve) => curve.low)));
    const linesOf = (index) =>
      shownRuns()
        .map((run) => ({ label: settingsOf(run), colour: run.colour, points: pointsOf(quantity, find(run), columns[index], run) }))
        .filter((line) => line.points);
    const widest = Math.max(...ranges);
    if (widest === 0) return !quantity.isDerived && levelInWords(quantity, columns.map((_, i) => linesOf(i)[0].points.y[0]));
    return quantityCard(quantity, linesOf, { columns, first: ranges.indexOf(widest) });
  });
  return [canDraw && key, grid];
}

function sweepFamilySection(family) {
  const names = namesIn(family);
  const leftOut = runs.reduce((most, run) => Math.max(most, run.families[family.folder].left_out), 0);
  return familySection(family, names, leftOut, (i) => {
    const find = (run) => seriesOf(run, family, names[i]);
    return overlaidCharts(family.quantities(runs.map(find).find(Boolean)), find);
  });
}

function sweepStepsSection() {
  if (!runs.some((run) => run.steps.rows > 0)) return false;
  const place = element("div");
  const redraw = () => fill(place, [overlaidCharts(stepQuantities(runs), (run) => run.steps)]);
  redraw();
  return Object.assign(section("Energy and convergence", canDraw && zoomHint(runs.map((run) => run.steps)), place), { redraw });
}

/** Cases with a finding of one title share a card, which quotes the first few. */
function sharedFindings() {
  const weights = ["error", "warning", "note"];
  const alike = new Map();
  for (const each of cases) {
    for (const finding of each.findings) {
      if (!alike.has(finding.title)) alike.set(finding.title, []);
      alike.get(finding.title).push({ ...finding, number: each.number });
    }
  }
  const cards = [...alike.values()].map((all) => {
    const quoted = all.filter((finding) => finding.text).slice(0, 3);
    const rest = [...new Set(all.filter((finding) => !quoted.includes(finding)).map((finding) => finding.number))];
    const listed = rest.slice(0, 30).join(", ") + (rest.length > 30 ? ` and ${whole(rest.length - 30)} more` : "");
    const text = quoted.map((finding) => `Case ${finding.number}: ${finding.text}`);
    if (rest.length > 0) text.push(`${quoted.length > 0 ? "Also case" : "Case"}${rest.length > 1 ? "s" : ""} ${listed}.`);
    return { ...all[0], weight: weights.find((weight) => all.some((finding) => finding.weight === weight)), text };
  });
  return cards.sort((a, b) => weights.indexOf(a.weight) - weights.indexOf(b.weight));
}

function bestTrialSection() {
  const best = cases[calibration?.best - 1];
  if (!best) return false;
  const tiles = [
    ...keys.map(({ key }, i) => tile(shortKey(key), best.values[i], "fitted")),
    ...report.measures.map((label, i) => tile(label, number(best.measured[i], 5), `for a target of ${number(calibration.targets[i], 5)}`)),
  ];
  return section("Best trial", remark(`Case ${best.number} misses by ${percent(best.miss)}.`), element("div.tiles", tiles));
}

function showSweep() {
  const countOf = (status) => cases.filter((each) => each.status === status).length;
  const statuses = ["done", "failed", "stopped", "running", "waiting"].filter(countOf);
  const unfinished = cases.length - countOf("done") - countOf("failed");
  const rankSeconds = runs.reduce((sum, { summary }) => sum + summary.ranks * summary.seconds.total, 0);
  const sizes = keys.length > 1 ? keys.map(({ values }) => values.length).join(" × ") : "of one key";
  const tiles = [
    tile("Cases", whole(cases.length), calibration ? `in ${counted(cases.length / calibration.round_size, "round")}` : sizes),
    tile("Done", whole(countOf("done")), "ran to their end"),
    tile("Failed", whole(countOf("failed")), countOf("failed") > 0 && "see the findings", countOf("failed") > 0 && "error"),
    tile("Unfinished", whole(unfinished), unfinished > 0 && "--resume goes on", unfinished > 0 && "warning"),
    tile("Time of all ranks", duration(rankSeconds), "since each case last began"),
  ];
  const curves = [sweepStepsSection(), ...families.map(sweepFamilySection)].filter(Boolean);
  const table = casesSection(() => curves.forEach((each) => each.redraw()));
  const pictures = runs.flatMap((run) => run.pictures.map(({ jpeg, time }) => ({ jpeg, caption: [caseLabel(run), element("span.faint", ` at ${number(time, 6)} s`)] })));
  showPage(
    calibration ? "calibration" : "sweep",
    statuses.map((status) => [statusBadge(status, `${whole(countOf(status))} ${status}`), " "]),
    [element("code", report.scene_file), report.settings.length > 0 && [" with ", element("code", report.settings.join(", "))]],
    tiles,
    [bestTrialSection(), findingsSection(sharedFindings()), table, responseSection(table.redraw), picturesSection(pictures), ...curves],
  );
}

showSweep();
