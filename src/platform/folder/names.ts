export const SEGMENT_NAME = /^[0-9a-f]{16}\.segment$/;
