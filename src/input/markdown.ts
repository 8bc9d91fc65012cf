import { isDraft } from './drafts.js';
import type { Row } from './json.js';
import { readPageFields } from './page-fields.js';

/** The title is that of the front matter, or else the first main heading outside code, or else `name`. */
export function readMarkdown(file: string, path: string, name: string): { row: Row; isDraft: boolean } {
  const front = readPageFields(file, path);
  const text = file.slice(front.length).trim();
  const heading = /^# +(.+)|^(.+)\n=+ *$/m.exec(text.replace(/^```.*?^```/gms, ''));
  const title = front.title || (heading?.[1] ?? heading?.[2] ?? name);
  return { row: { title: title.trim(), text }, isDraft: isDraft(front.fields) };
}
