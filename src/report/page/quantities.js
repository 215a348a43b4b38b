// What the columns of the series mean. A quantity is one chart; `values` derives what is drawn.

const axes = (prefix) => ["x", "y", "z"].map((axis) => prefix + axis);

/** The share of the smallest radius, or else metres. */
function overlapQuantity(hasRadius) {
  const quantity = { title: "Largest overlap", unit: "m", columns: ["max_overlap"] };
  if (!hasRadius) return quantity;
  const values = (curve, run) => ({ t: curve.t, y: curve.y.map((y) => (100 * y) / run.min_radius) });
  return { ...quantity, unit: "% of the smallest radius", values };
}

function stepQuantities(runs) {
  const common = (key) => (runs.every((run) => run[key] === runs[0][key]) ? runs[0][key] : null);
  return [
    { title: "Kinetic energy", unit: "J", columns: ["kinetic_energy"], scale: "linear" },
    overlapQuantity(runs.every((run) => isKnown(run.min_radius))),
    {
      title: "Residual", unit: "m/s", columns: ["residual"], scale: "logarithmic",
      mark: { label: "tolerance", value: common("tolerance") },
    },
    { title: "Sweeps a step", columns: ["iterations"], mark: { label: "limit", value: common("iterations") } },
    { title: "Contacts", columns: ["contacts"] },
    { title: "Bodies", columns: ["bodies"] },
  ];
}

/** The slope of a sum over time. Grains leave one by one, so it is a mean over windows. */
function rateOf({ t, y }) {
  const windows = Math.min(40, t.length - 1);
  if (windows < 1) return { t: [], y: [] };
  const span = (t.at(-1) - t[0]) / windows;
  let row = 1;
  const sums = Array.from({ length: windows + 1 }, (_, i) => {
    const time = t[0] + i * span;
    while (row < t.length - 1 && t[row] < time) row += 1;
    return y[row - 1] + ((y[row] - y[row - 1]) * (time - t[row - 1])) / (t[row] - t[row - 1]);
  });
  return {
    t: sums.slice(1).map((_, i) => t[0] + (i + 0.5) * span),
    y: sums.slice(1).map((sum, i) => (sum - sums[i]) / span),
  };
}

function jointQuantities({ turns }) {
  const unit = (ofTurn, ofSlide) => (turns === undefined ? `${ofTurn} or ${ofSlide}` : turns ? ofTurn : ofSlide);
  return [
    { title: "Position", unit: unit("rad", "m"), columns: ["position"] },
    { title: "Speed", unit: unit("rad/s", "m/s"), columns: ["speed"] },
    { title: "Effort of motor and spring", unit: unit("N m", "N"), columns: ["effort"] },
    { title: "Reaction force", unit: "N", columns: axes("f") },
    { title: "Reaction torque", unit: "N m", columns: axes("t") },
    { title: "Error", unit: "m", columns: ["error"], scale: "linear" },
  ];
}

/** A quantity of the columns that only some series have; none if this one has no such. */
function ifThere({ curves }, prefix, quantity) {
  const columns = Object.keys(curves).filter((column) => column.startsWith(prefix));
  return columns.length > 0 ? [{ ...quantity, columns }] : [];
}

const packing = [
  { title: "Solid fraction", columns: ["solid_fraction"] },
  { title: "Coordination number", columns: ["coordination_number"] },
];
const normalStresses = ["stress_xx", "stress_yy", "stress_zz"];
const shearStress = { title: "Shear stress", unit: "Pa", columns: ["stress_xy", "stress_xz", "stress_yz"] };

const families = [
  {
    folder: "cell",
    title: "Periodic cell",
    isLone: true,
    quantities: () => [
      { title: "Normal stress", unit: "Pa", columns: normalStresses },
      shearStress,
      ...packing,
      { title: "Lengths", unit: "m", columns: axes("l") },
    ],
  },
  {
    folder: "bond",
    title: "Bonds",
    quantities: () => [{ title: "Bonds broken", columns: ["broken"] }, { title: "Bonds intact", columns: ["intact"] }],
  },
  {
    folder: "body",
    title: "Bodies",
    quantities: (series) => [
      { title: "Position", unit: "m", columns: axes("") },
      { title: "Velocity", unit: "m/s", columns: axes("v") },
      { title: "Contact force", unit: "N", columns: axes("f") },
      { title: "Orientation", unit: "quaternion", columns: ["qw", ...axes("q")] },
      { title: "Angular velocity", unit: "rad/s", columns: axes("w") },
      { title: "Contact torque", unit: "N m", columns: axes("t") },
      ...ifThere(series, "wear_volume", { title: "Volume worn away", unit: "m³" }),
    ],
  },
  { folder: "joint", title: "Joints", quantities: jointQuantities },
  {
    folder: "sink",
    title: "Discharge",
    quantities: (series) => [
      { title: "Mass taken", unit: "kg", columns: ["mass"] },
      { title: "Rate of discharge", unit: "kg/s", columns: ["mass"], values: rateOf, isDerived: true },
      { title: "Grains taken", columns: ["count"] },
      ...ifThere(series, "mass_", { title: "Mass taken of each table", unit: "kg" }),
    ],
  },
  {
    folder: "meter",
    title: "Meters",
    quantities: () => [
      { title: "Mass passed", unit: "kg", columns: ["mass"] },
      { title: "Mass flow", unit: "kg/s", columns: ["mass"], values: rateOf, isDerived: true },
      { title: "Grains passed", columns: ["count"] },
    ],
  },
  {
    folder: "probe",
    title: "Probes",
    quantities: (series) => [
      ...packing,
      { title: "Velocity", unit: "m/s", columns: axes("v") },
      { title: "Normal stress", unit: "Pa", columns: ["pressure", ...normalStresses] },
      shearStress,
      { title: "Grains", columns: ["grains"] },
      ...ifThere(series, "mass_", { title: "Mass of each table", unit: "kg" }),
    ],
  },
  { folder: "field", title: "Mixing", quantities: () => [{ title: "Lacey's mixing index", columns: ["mixing_index"] }] },
];

/** Of a column, as the quantity draws it. Null if the series has no points for it. */
function pointsOf(quantity, series, column, run) {
  const curve = series?.curves[column];
  if (!curve?.t) return null;
  return quantity.values ? quantity.values(curve, run) : curve;
}
