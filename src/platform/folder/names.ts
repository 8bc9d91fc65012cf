/** The files that a manifest names: segments and word lists. */
export const DATA_NAME = /^[0-9a-f]{16}\.(?:segment|words)$/;
