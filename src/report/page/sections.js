// The parts that the page of a run and that of a sweep share.

function section(title, ...children) {
  const made = element("section", element("h2", title), children);
  made.id = title.toLowerCase().replaceAll(" ", "-");
  return made;
}

const remark = (...words) => element("p.remark", words);
const statusBadge = (status, text = status) => element(`span.status.${status}`, text);

function tile(label, figure, detail, tone) {
  return element(tone ? `div.tile.${tone}` : "div.tile", label, element("b", figure), detail);
}

function findingCard({ weight, title, text, advice }) {
  const heading = element("h3", element("span", weight), title);
  return element(`div.finding.${weight}`, heading, [text].flat().map((line) => line && element("p", line)), element("p.faint", advice));
}

function findingsSection(findings) {
  const all = [...findings];
  if (all.length === 0) {
    const advice = "Checked: status, convergence, overlap, joint errors, fallen bodies, blocked inlets and the ranks' balance.";
    all.push({ weight: "good", title: "Nothing to warn of", advice });
  }
  if (!canDraw) all.push({ weight: "note", title: "There are no charts", advice: report.why_no_charts });
  return section("Findings", all.map(findingCard));
}

/** `pictures` are {jpeg, caption}. A click shows one large. */
function picturesSection(pictures) {
  const figures = pictures.map(({ jpeg, caption }) => {
    const image = Object.assign(element("img"), { src: `data:image/jpeg;base64,${jpeg}` });
    const figure = element("figure.card", image, element("figcaption", caption));
    image.alt = figure.textContent;
    image.onclick = () => {
      const dialog = document.body.appendChild(element("dialog", image.cloneNode()));
      dialog.onclick = dialog.onclose = () => dialog.remove();
      dialog.showModal();
    };
    return figure;
  });
  return figures.length > 0 && section("Pictures", element("div.grid.pictures", figures));
}

function chartCard({ title, unit }, controls, ...body) {
  const heading = element("h3", title, unit && element("span.faint", `, ${unit}`));
  return element("figure.card.chart", element("figcaption", heading, controls), body);
}

/** `linesOf` gives the lines of the column at an index of `columns`, among which the reader chooses. */
function quantityCard(quantity, linesOf, { columns = [], first = 0, hasLegend = false }) {
  const shown = { column: first, scale: quantity.scale };
  const place = element("div");
  const draw = (change) => {
    Object.assign(shown, change);
    fill(place, [timePlot(quantity.title, linesOf(shown.column), { ...quantity, ...shown, hasLegend })]);
  };
  draw({});
  const scales = ["linear", "logarithmic"];
  const controls = [
    columns.length > 1 && choice(columns.map((name) => name.replace("stress_", "")), first, (column) => draw({ column })),
    quantity.scale && choice(["lin", "log"], scales.indexOf(quantity.scale), (i) => draw({ scale: scales[i] })),
  ];
  return chartCard(quantity, controls, place);
}

/** What never changes gets a few words, and no chart. `cardOf` gives a card, or those words. */
function chartGrid(quantities, cardOf) {
  const cards = quantities.map(cardOf).filter(Boolean);
  const levels = cards.filter((card) => typeof card === "string");
  return [
    canDraw && element("div.grid", cards.filter((card) => typeof card !== "string")),
    remark(levels.length > 0 && `Constant: ${levels.join("; ")}.`),
  ];
}

function levelInWords(quantity, values) {
  const figures = values.map((value) => number(value, 6)).join(", ");
  const isMeasure = quantity.unit && quantity.unit !== "quaternion" && values.some((value) => value !== 0);
  return `${quantity.title.toLowerCase()} ${values.length > 1 ? `(${figures})` : figures}${isMeasure ? ` ${quantity.unit}` : ""}`;
}

/** `chartsOf` gives the charts of the name at an index. `section.redraw()` asks for them anew. */
function familySection(family, names, leftOut, chartsOf) {
  if (names.length === 0) return false;
  const place = element("div");
  let shown = 0;
  const draw = (index) => fill(place, [chartsOf((shown = index))]);
  draw(0);
  const rest = leftOut > 0 && `${whole(leftOut)} more are in ${family.folder}/. To see one, give scree report --show NAME.`;
  const made = section(family.title, !family.isLone && element("div.controls", choice(names, 0, draw)), remark(rest), place);
  return Object.assign(made, { redraw: () => draw(shown) });
}

function zoomHint(allSeries) {
  const thinned = allSeries.some((series) => series.thinned);
  return remark(
    "Drag across a chart to narrow the time of all, and double-click to see the whole again.",
    thinned && " Long series are thinned to the lowest and highest row of each stretch, so no peak is lost.",
  );
}

function showPage(kind, badges, subtitle, tiles, parts) {
  document.title = `${report.title} · Scree`;
  const sections = parts.filter(Boolean);
  const links = sections.map((each) => Object.assign(element("a", each.firstChild.textContent), { href: `#${each.id}` }));
  const written = new Date(1000 * report.written).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
  const licence = element("details", element("summary", "Charts by Chart.js, under the MIT licence"), element("pre", report.licence));
  document.body.append(
    element("header", element("div.kind", `Scree ${kind}`), element("h1", report.title), badges, element("p.faint", subtitle)),
    element("nav", element("div", links)),
    element("main", element("div.tiles", tiles), sections),
    element("footer", `Written by Scree ${report.version} on ${written}.`, canDraw && licence),
  );
}
