/** The TypeScript engine runs on the calling thread. */
export const usableCores = (): number => 1;
