import type { FileList } from '../input/file-list.js';
import { endingOf } from '../input/file-names.js';
import { formatCount, printable } from './output.js';

const [ENDINGS_SHOWN, PROBLEMS_SHOWN] = [5, 20];

const REASONS = {
  otherTypes: 'of other types',
  hidden: 'hidden, or node_modules',
  linkedFolders: 'that link to a folder',
  excluded: 'by --include or --exclude',
  unreadable: 'that could not be read',
  rootless: 'that lack the --root-selector',
  unlisted: 'that are noindex, redirects or 404 pages',
  empty: 'with no text',
};

type Reason = keyof typeof REASONS;

/** What a run passed over, and why. */
export class SkippedFiles {
  private readonly paths: Partial<Record<Reason, string[]>>;

  constructor({ otherTypes, hidden, linkedFolders, excluded, unreadable }: FileList) {
    this.paths = { otherTypes, hidden, linkedFolders, excluded, unreadable: unreadable.map(({ message }) => message) };
  }

  add(reason: Reason, path: string): void {
    this.paths[reason] = this.paths[reason] ?? [];
    this.paths[reason].push(path);
  }

  addUnreadable({ message }: Error): void {
    this.add('unreadable', message);
  }

  get problems(): string[] {
    return (this.paths.unreadable ?? []).slice(0, PROBLEMS_SHOWN);
  }

  /** Undefined if there are none, but for the reasons that go without saying. */
  counts(obvious: readonly Reason[] = []): Partial<Record<Reason, number>> | undefined {
    const counts = Object.entries(this.paths).flatMap(([reason, { length }]) =>
      length > 0 && !obvious.includes(reason as Reason) ? [[reason, length]] : [],
    );
    return counts.length > 0 ? Object.fromEntries(counts) : undefined;
  }

  summary(obvious: readonly Reason[] = []): string | undefined {
    const parts = Object.entries(this.counts(obvious) ?? {}).map(
      ([reason, count]) =>
        `${formatCount(count)} ${REASONS[reason as Reason]}${reason === 'otherTypes' ? ` (${this.commonestEndings()})` : ''}`,
    );
    return parts.length > 0 ? printable(`Skipped ${parts.join('; ')}.`) : undefined;
  }

  private commonestEndings(): string {
    const counts = new Map<string, number>();
    for (const ending of (this.paths.otherTypes ?? []).map(endingOf)) counts.set(ending, (counts.get(ending) ?? 0) + 1);
    const shown = [...counts].sort((a, b) => b[1] - a[1]).slice(0, ENDINGS_SHOWN);
    return shown.map(([ending, count]) => `${formatCount(count)} ${ending || 'with no ending'}`).join(', ');
  }
}
