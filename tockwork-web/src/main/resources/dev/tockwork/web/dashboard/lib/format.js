// Numbers, times and JSON as text.

const UNITS = [['d', 86_400], ['h', 3_600], ['m', 60], ['s', 1]];
const whole = new Intl.NumberFormat('en');
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

let skew = 0;

/** Keeps "5s ago" right on a computer whose clock is off. The header is only good to a second or two. */
export function setServerTime(millis) {
  if (millis) skew = Math.abs(millis - Date.now()) > 3_000 ? millis - Date.now() : 0;
}

export const now = () => Date.now() + skew;

export const count = (value, capped) => whole.format(value) + (capped ? '+' : '');

export const compact = (value) => short.format(value < 1 ? value.toFixed(2) : value);

export const plural = (value, noun, capped) => `${count(value, capped)} ${noun}${value === 1 && !capped ? '' : 's'}`;

export const words = (constant) => constant[0].toUpperCase() + constant.slice(1).replaceAll('-', ' ');

export function duration(seconds) {
  if (seconds === 0) return '0';
  if (seconds < 0.9995) return `${seconds < 0.01 ? +(seconds * 1000).toFixed(1) : Math.round(seconds * 1000)}ms`;
  if (seconds < 10) return `${+seconds.toFixed(1)}s`;
  const first = UNITS.findIndex(([, size]) => seconds >= size);
  const [[unit, size], [smaller, step] = []] = UNITS.slice(first);
  const rest = step && Math.floor((seconds % size) / step);
  return `${Math.floor(seconds / size)}${unit}${rest ? ` ${rest}${smaller}` : ''}`;
}

export const between = (from, to) => Math.max(0, (Date.parse(to) - Date.parse(from)) / 1000);

export function relative(time) {
  const seconds = Math.round((Date.parse(time) - now()) / 1000);
  if (seconds === 0) return 'now';
  return seconds > 0 ? `in ${duration(seconds)}` : `${duration(-seconds)} ago`;
}

/** In the given zone, or in the browser's if there is none or the browser does not know it. */
export function absolute(time, timeZone) {
  const style = { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric', timeZoneName: 'short' };
  try {
    return new Date(time).toLocaleString('en-GB', { ...style, hour: '2-digit', minute: '2-digit', second: '2-digit', timeZone });
  } catch {
    return timeZone ? absolute(time) : time;
  }
}

export const clock = (time, timeStyle = 'medium') => new Date(time).toLocaleTimeString('en-GB', { timeStyle });

export const firstLine = (text) => text?.split('\n', 1)[0];

/** Indents JSON token by token, which leaves its numbers as they are. Anything else is returned as it is. */
export function indent(json) {
  try {
    JSON.parse(json);
  } catch {
    return json;
  }
  let depth = 0;
  const line = () => `\n${'  '.repeat(Math.min(depth, 40))}`;
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*}|\[\s*]|[{}[\],:]|\s+/g, (token) => {
    if (token === '{' || token === '[') return depth++, token + line();
    if (token === '}' || token === ']') return depth--, line() + token;
    return { ',': `,${line()}`, ':': ': ' }[token] ?? token.trim();
  });
}
