// Numbers, as the page writes them.

/** @param {number | null} value */
export function formatted(value) {
  if (value === null) return "–";
  if (value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15)) return value.toExponential(3);
  return value.toLocaleString("en", Math.abs(value) < 10000 ? { maximumSignificantDigits: 5 } : { maximumFractionDigits: 0 });
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${formatted(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** As the terminal has it. @param {number} seconds */
export function duration(seconds) {
  const whole = (/** @type {number} */ unit) => Math.floor(seconds / unit);
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  if (seconds < 3600) return `${whole(60)} min ${whole(1) % 60} s`;
  return seconds < 86400 ? `${whole(3600)} h ${whole(60) % 60} min` : `${whole(86400)} d ${whole(3600) % 24} h`;
}
