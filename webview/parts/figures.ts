export const UNKNOWN = '—';

export function count(value: number): string {
  const [size, unit] =
    value >= 999_500 ? [value / 1e6, 'M'] : value >= 1000 ? [value / 1000, 'k'] : [value, ''];
  return `${size < 10 ? Number(size.toFixed(1)) : Math.round(size)}${unit}`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(milliseconds, 0) / 1000;
  if (seconds < 0.05) return '<0.1s';
  if (seconds < 10) return `${Number(seconds.toFixed(1))}s`;
  return seconds < 60
    ? `${Math.floor(seconds)}s`
    : `${Math.floor(seconds / 60)}m ${Math.floor(seconds % 60)}s`;
}

/** A cost that is not zero never rounds to zero. */
export function dollars(value: number): string {
  if (value > 0 && value < 0.0001) return '<$0.0001';
  return `$${value.toFixed(value === 0 || value >= 1 ? 2 : value >= 0.01 ? 3 : 4)}`;
}

export const percent = (share: number): string =>
  share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`;
