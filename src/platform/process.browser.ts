// See process.ts.

export const warn = (message: string): void => console.warn(`NumenWarning: ${message}`);
