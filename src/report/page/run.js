// The page of one run.

const { summary } = report;

function seriesCharts(quantities, series) {
  return chartGrid(quantities, (quantity) => {
    const columns = quantity.columns.filter((column) => series.curves[column]);
    if (columns.length === 0) return false;
    const curves = columns.map((column) => series.curves[column]);
    if (curves.every((curve) => curve.low === curve.high)) {
      return !quantity.isDerived && levelInWords(quantity, columns.map((column) => pointsOf(quantity, series, column, report).y[0]));
    }
    // The three axes keep their colours when a fourth line comes before them.
    const colourOf = (i) => palette[columns.length === 4 ? (i + 3) % 4 : i];
    const lines = columns.map((column, i) => ({
      label: columns.length > 1 ? column : quantity.title,
      colour: colourOf(i),
      points: pointsOf(quantity, series, column, report),
    }));
    return quantityCard(quantity, () => lines, { hasLegend: lines.length > 1 });
  });
}

function runFamilySection(family) {
  const { series, left_out } = report.families[family.folder];
  const chartsOf = (i) => seriesCharts(family.quantities(series[i]), series[i]);
  return familySection(family, series.map((each) => each.name), left_out, chartsOf);
}

function stepsSection() {
  if (report.steps.rows === 0) return false;
  const all = [report.steps, ...Object.values(report.families).flatMap((family) => family.series)];
  return section("Energy and convergence", canDraw && zoomHint(all), seriesCharts(stepQuantities([report]), report.steps));
}

const phases = [
  ["solve", "solving"], ["detect", "finding contacts"], ["exchange", "exchange and waiting"],
  ["output", "output"], ["setup", "set-up"],
];

function phaseChart() {
  const ranks = summary.rank_seconds.length > 0 ? summary.rank_seconds : [summary.seconds];
  const isFew = ranks.length <= 12;
  const datasets = phases.map(([phase, label], i) => ({
    label,
    data: ranks.map((seconds) => seconds[phase]),
    backgroundColor: palette[[0, 2, 1, 4, 9][i]],
    maxBarThickness: 56,
    ...(ranks.length > 64 && { barPercentage: 1, categoryPercentage: 1 }),
  }));
  const ofRanks = { stacked: true, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 12 } };
  const label = ({ dataset, raw, dataIndex }) => ` ${dataset.label}: ${duration(raw)}, ${percent(raw / ranks[dataIndex].total)}`;
  const options = {
    indexAxis: isFew ? "y" : "x",
    interaction: { mode: "index", axis: isFew ? "y" : "x", intersect: false },
    scales: { [isFew ? "y" : "x"]: ofRanks, [isFew ? "x" : "y"]: { ...valueAxis(), stacked: true } },
    plugins: { tooltip: { callbacks: { label } } },
  };
  const labels = ranks.map((_, rank) => (summary.rank_seconds.length > 0 ? `rank ${rank}` : "slowest"));
  const title = "Time of each rank, by phase";
  return chartCard({ title, unit: "s" }, false, plot(title, { type: "bar", data: { labels, datasets }, options }, "div.plot.tall"));
}

function costSection() {
  const { seconds, first_step = 0 } = summary;
  const share = (phase) => `${duration(seconds[phase])} (${percent(seconds[phase] / seconds.total)})`;
  const steps = summary.steps - first_step;
  const rows = [
    ...phases.map(([phase, label]) => [label[0].toUpperCase() + label.slice(1), share(phase)]),
    steps > 0 && ["A step", `${number((1000 * (seconds.total - seconds.setup)) / steps)} ms`],
    first_step === 0 && summary.contact_iterations > 0 &&
      ["Contact sweeps a second", number(summary.contact_iterations / seconds.solve)],
    ["Peak memory", bytes(summary.peak_bytes) + (summary.peak_gpu_bytes > 0 ? `, and ${bytes(summary.peak_gpu_bytes)} on GPUs` : "")],
    summary.ranks > 1 && ["Busiest rank's work ÷ the mean", `${number(summary.imbalance)}, after ${counted(summary.rebalances, "new cut")}`],
    ["State hash", element("code", summary.state_hash)],
  ].filter(Boolean);
  const table = element("table", element("tbody", rows.map(([name, value]) => element("tr", element("th", name), element("td.number", value)))));
  return section(
    "Time",
    remark(
      first_step > 0 && `The run was resumed at step ${whole(first_step)}, and its times count from there. `,
      summary.ranks > 1 && "The table gives each phase of the rank that took longest over it.",
    ),
    element("div.pair", canDraw && phaseChart(), element("div.card", table)),
  );
}

function runTiles() {
  const { steps, unconverged_steps } = summary;
  const overlap = Math.max(summary.max_overlap, report.steps.curves.max_overlap?.high ?? 0);
  const inMetres = `${number(overlap, 2)} m`;
  const flow = summary.inserted + summary.removed > 0 && `${whole(summary.inserted)} poured, ${whole(summary.removed)} taken`;
  return [
    tile("Simulated", `${number(summary.time, 6)} s`, counted(steps, "step") + (isKnown(report.step) ? ` of ${number(1000 * report.step)} ms` : "")),
    tile("Bodies", whole(summary.bodies), flow || (summary.joints > 0 && counted(summary.joints, "joint")) || "grains and named bodies"),
    tile("Contacts", whole(summary.contacts), "in the last step"),
    isKnown(report.min_radius)
      ? tile("Largest overlap", percent(overlap / report.min_radius), "of the smallest radius")
      : tile("Largest overlap", inMetres, "on record"),
    report.tolerance === 0
      ? tile("Sweeps a step", whole(report.iterations), "with no tolerance")
      : tile("Converged", percent(Math.floor(1000 * (1 - unconverged_steps / steps)) / 1000), `${counted(unconverged_steps, "step")} did not`),
    tile("Wall-clock time", duration(summary.seconds.total), summary.first_step > 0 ? "since it was resumed" : "with set-up and output"),
  ];
}

showPage(
  "run",
  statusBadge(summary.status),
  `${counted(summary.ranks, "rank")} of ${counted(summary.threads, "thread")}, on the ${summary.device === "gpu" ? "GPU" : "CPU"}`,
  runTiles(),
  [
    findingsSection(report.findings),
    picturesSection(report.pictures.map(({ jpeg, time }) => ({ jpeg, caption: `t = ${number(time, 6)} s` }))),
    stepsSection(),
    ...families.map(runFamilySection),
    costSection(),
    report.scene && section("Scene", element("details.card", element("summary", "scene.toml, with every default filled in"), element("pre", report.scene))),
  ],
);
