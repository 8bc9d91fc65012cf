const significantDigits = (literal: string): string =>
  literal
    .replace(/e.*|\D/gi, '')
    .replace(/^0+/, '')
    .replace(/(?<!0)0+$/, '');

/**
 * Whether a JavaScript number holds all that a decimal literal says. Programs print one number with few digits or with
 * many, as 0.1 or 0.10000000000000001, and either is that number.
 */
export function fitsNumber(literal: string): boolean {
  const number = Number(literal);
  if (!Number.isFinite(number)) return false;
  if (literal.length < 16 && Math.abs(number) > 1e-300) return true;
  const digits = significantDigits(literal);
  if (digits === significantDigits(String(number))) return true;
  // From here on, whole numbers have gaps, and one that is stored comes back with other digits.
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER && !/e/i.test(literal)) return false;
  if (digits.length >= 100) return false;
  const printed = (length: number): string => significantDigits(number.toPrecision(length));
  // At a tie, C rounds to even and toPrecision rounds up.
  return printed(digits.length) === digits || printed(digits.length + 1) === `${digits}5`;
}
