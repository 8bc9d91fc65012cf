/** The values of the option `engine`. */
export const ENGINE_CHOICES = ['auto', 'native', 'fallback'] as const;
/** Which engine to use. `'auto'` is the native one where it loads. */
export type EngineChoice = (typeof ENGINE_CHOICES)[number];

export interface EngineOptions {
  readonly choice: EngineChoice;
  readonly threads: number;
}
