// Writes an amount. It is formatted from its text, so that no digit is lost to a float.

export function formatAmount(amount, currency = "unknown") {
  const digits = amount.split(".")[1]?.length ?? 0;
  const figure = formatFor(digits).format(amount);
  return currency === "unknown" ? figure : `${figure} ${currency}`;
}

const formats = [];
const formatFor = (digits) =>
  (formats[digits] ??= new Intl.NumberFormat(undefined, { minimumFractionDigits: digits }));
