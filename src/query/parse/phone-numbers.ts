// A phone number is written with its country's code, or with the trunk prefix that is dialled within the country.

/** The codes of one digit and of two, from ITU-T E.164. All others have three. */
const COUNTRY_CODE = /^(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})/;
const DATE = /^\d\d[-./]\d\d?[-./]\d{4}/;
const [LEAST_DIGITS, MOST_DIGITS] = [8, 15];

/** The digits that a document may have for a number that was typed with a plus or a leading zero. */
export function nationalForms(typed: string): string[] {
  const digits = typed.replace(/(?<=\d ?)\(0\)|\D/g, '');
  const isInternational = typed.startsWith('+') || digits.startsWith('00');
  const whole = digits.replace(/^00/, '');
  const number = isInternational ? whole.replace(COUNTRY_CODE, '') : whole.slice(1);
  if (number.length < LEAST_DIGITS || whole.length > MOST_DIGITS || DATE.test(typed)) return [];
  return [...new Set([whole, number, number.startsWith('0') ? number : `0${number}`])];
}
