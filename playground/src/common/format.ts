// Numbers as the page shows them.

export function whole(number: number): string {
  return Math.round(number).toLocaleString("en");
}

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Narrow enough for a table's column on a phone. JSON has null for what is not finite. */
export function short(number: number | null): string {
  if (number === null) return "not finite";
  const size = Math.abs(number);
  if (size >= 1e7 || (size > 0 && size < 1e-3)) return number.toExponential(3).replace("e+", "e");
  if (size >= 1000) return whole(number);
  return String(Number(number.toPrecision(4)));
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
