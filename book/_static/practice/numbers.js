// Read a number as people type it, and judge it by the digits that they gave.

const HOW = "Work it out to a number, such as 0.25, 1/4, 25% or inf.";
const DECIMAL = /^([-+]?)(\d*)\.?(\d*)(?:e([-+]?\d+))?$/;

function withPoint(text) {
  if (!/^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text)) return text.replace(",", ".");
  if (/\.|,.*,/.test(text)) return text.replaceAll(",", "");
  const [small, large] = [".", ""].map((mark) => text.replace(",", mark));
  throw new Error(`“${text}” could mean ${small} or ${large}. Type the one that you mean.`);
}

function decimal(typed) {
  const text = withPoint(typed);
  const [, , whole, part, power = 0] = text.match(DECIMAL) ?? [];
  if (!whole && !part) throw new Error(HOW);
  const digits = (whole + part).replace(/^0+/, "").length;
  return { value: Number(text), unit: 10 ** (power - part.length), digits };
}

// Its value, the size of its last digit, and how many digits count. An error says what to type.
export function readNumber(typed) {
  const bare = typed.normalize("NFKC").toLowerCase().replace(/[−–]/g, "-").replace("⁄", "/");
  // A space may part thousands, but "1 1/2" is not 11/2.
  const joined = bare.trim().replace(/(?<=\d) (?=\d{3}\b(?!\/))/g, "");
  if (/\d\s+\d/.test(joined)) throw new Error(HOW);
  const text = joined.replace(/\s/g, "").replace(/[x×*]10(?:\^|\*\*|(?=-))/, "e");
  const exact = (value) => ({ value, unit: 0, digits: Infinity });
  if (/^[-+]?(inf(inity|inite)?|∞)$/.test(text))
    return exact(text[0] === "-" ? -Infinity : Infinity);
  const parts = text.replace(/%$/, "/100").split("/").map(decimal);
  const [top, bottom = { value: 1 }] = parts;
  if (parts.length > 2 || !bottom.value) throw new Error(HOW);
  if (/^[-+]?\d+\/\d+$/.test(text)) return exact(top.value / bottom.value);
  return { ...top, value: top.value / bottom.value, unit: top.unit / Math.abs(bottom.value) };
}

const equals = (value, target) => value === target || Math.abs(value / target - 1) < 1e-9;

// Whether the target, rounded, gives these digits. From three on, the last may be cut off.
export function fits({ value, unit, digits }, target) {
  return equals(value, target) || Math.abs(value - target) < unit * (digits < 3 ? 0.500001 : 0.999);
}

// The values are the right answer and then the slips. This gives the place among them of the
// one that was meant, or else some words.
export function judge(number, values) {
  const { value, digits } = number;
  const [right] = values;
  const exact = values.findIndex(
    (target) => equals(value, target) || Math.abs(value - target) < 1e-14,
  );
  if (exact >= 0) return exact;
  const near = [...values.keys()].filter((k) => fits(number, values[k]));
  if (near.includes(0))
    return digits < 2 || near.length > 1 ? "That is too rough to judge. Give more digits." : 0;
  if (near.length === 1 && digits >= 2) return near[0];
  if (digits >= 2 && fits({ ...number, value: value / 100, unit: number.unit / 100 }, right)) {
    return "If that is a percentage, put % after it.";
  }
  const isClose = !Number.isInteger(right) && Math.abs(value / right - 1) < 0.02;
  return isClose ? "That is close. Keep more digits while you work, and round at the end." : "";
}
