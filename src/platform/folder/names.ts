/** The files that a manifest names: segments, word lists, a log and a model. */
export const DATA_NAME = /^[0-9a-f]{16}\.(?:segment|words|log|model)$/;
