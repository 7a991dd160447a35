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
  if (size >= 1e6 || (size > 0 && size < 1e-3)) {
    return number.toExponential(2).replace(/\.?0*e\+?/, "e");
  }
  if (size >= 1000) return whole(number);
  return String(Number(number.toPrecision(size < 0.1 ? 3 : 4)));
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** One of the library's messages, as a sentence. A file's name at its start stays as it is. */
export function sentence(message: string): string {
  const text = /^[a-z]+ /.test(message) ? capitalised(message) : message;
  return text === "" || /[.?…]$/.test(text) ? text : `${text}.`;
}
