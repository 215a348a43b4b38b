// Elements and numbers. All text enters the page as text nodes, so none is ever read as markup.

const report = JSON.parse(document.getElementById("data").textContent);

/** `kind` is "tag.class.class". A child is a node, a text, a list of them, or false or null. */
function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  fill(made, children);
  return made;
}

function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child !== false && child !== null && child !== undefined) parent.append(child);
  }
}

/** A row of buttons of which one is pressed, or a menu if there are many. */
function choice(labels, first, choose, mostButtons = 12) {
  if (labels.length > mostButtons) {
    const menu = element("select", labels.map((label) => element("option", label)));
    menu.selectedIndex = first;
    menu.onchange = () => choose(menu.selectedIndex);
    return menu;
  }
  const buttons = labels.map((label) => element("button", label));
  const press = (index) => buttons.forEach((each, i) => each.setAttribute("aria-pressed", i === index));
  buttons.forEach((button, index) => {
    button.onclick = () => {
      press(index);
      choose(index);
    };
  });
  press(first);
  return element("div.choice", buttons);
}

const isKnown = (value) => Number.isFinite(value);

function number(value, digits = 3) {
  if (!isKnown(value)) return "–";
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size >= 1e-3 && size < 1e7) {
    const rounding = size >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits };
    return value.toLocaleString("en-US", rounding).replace("-", "−");
  }
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e").map(Number);
  const raised = [...String(exponent)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻").join("");
  return `${mantissa === 1 ? "" : `${mantissa}×`}10${raised}`.replace("-", "−");
}

const whole = (value) => (isKnown(value) ? value.toLocaleString("en-US") : "–");
const counted = (count, one, many = `${one}s`) => `${whole(count)} ${count === 1 ? one : many}`;
const percent = (share) => (isKnown(share) ? `${number(100 * share, share < 0.1 ? 2 : 3)}%` : "–");

function duration(seconds) {
  if (!isKnown(seconds)) return "–";
  if (seconds < 100) return `${number(seconds)} s`;
  return seconds < 6000 ? `${number(seconds / 60)} min` : `${number(seconds / 3600)} h`;
}

function bytes(count) {
  const power = Math.min(4, Math.max(0, Math.floor(Math.log10(count) / 3)));
  return `${number(count / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}
