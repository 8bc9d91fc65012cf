// Moves an index to the newest layout in place, by splitting each document's stored text anew.
import { NEWEST_ANALYSER } from '../../analysis/analyser.js';
import type { FeedOptions } from '../../indexing/document-feed.js';
import { DocumentReader } from '../../indexing/document-reader.js';
import { requireStoredPaths, TextNotStored } from '../../indexing/rewrite/stored-text.js';
import type { UpgradeResult } from '../../indexing/rewrite/upgrade.js';
import { utf8Length } from '../../platform/bytes.js';
import { mustPause, pause, runPaced } from '../../scheduling/pacing.js';
import { withId } from '../../schema/partial-documents.js';
import { describe } from '../../schema/values.js';
import { PendingDocuments } from '../../storage/pending-documents.js';
import { sendBulk, type Version } from './bulk.js';
import { type Description, describeAgain } from './catalogue.js';
import type { Cluster } from './cluster.js';
import { noneOf } from './filter-query.js';
import {
  documentsMapping,
  FIELD_LIMIT,
  filterField,
  NEWEST_LAYOUT,
  nameOf,
  readSource,
  type Source,
} from './layout.js';
import { scrollPages } from './scroll.js';
import { sourcesOf } from './sources.js';
import type { WordList } from './word-list.js';

interface OldDocument extends Version {
  _source: Source;
  sort: [written: number];
  fields?: Record<string, unknown[]>;
  /** The numbers of the fields in which it has text. */
  matched_queries?: string[];
}

/** Filterable values need not be stored, so they are read from the index. `docvalue_fields` takes only 100 fields. */
const VALUES_SCRIPT = `
Map values = new HashMap();
for (String field : params.fields) values[field.substring('filter.'.length())] = new ArrayList(doc[field]);
return values;`;

export class ClusterUpgrade {
  private readonly progress = { documents: 0, bytes: 0 };

  constructor(
    private readonly cluster: Cluster,
    private readonly wordList: WordList,
    private readonly request: FeedOptions,
  ) {}

  /** Call after a refresh. On the newest layout, it rewrites what an earlier call, or a load that overlapped one, left behind. */
  async run(index: Description): Promise<UpgradeResult> {
    if (index.layout < NEWEST_LAYOUT) {
      try {
        await this.requireStoredText(index);
      } catch (error) {
        if (!(error instanceof TextNotStored)) throw error;
        const reason = `The words stay at analyser ${index.layout}, since searched text is not stored: ${error.message}. For analyser ${NEWEST_ANALYSER}, add the original documents to a new index`;
        return { analyser: index.layout, reason };
      }
      await this.changeLayout(index);
    }
    const upgraded = await describeAgain(this.cluster, index);
    for await (const page of this.oldDocuments(upgraded)) await this.rewrite(upgraded, page);
    return { analyser: NEWEST_ANALYSER };
  }

  private async requireStoredText(index: Description): Promise<void> {
    const { settings, fields } = index;
    for await (const page of this.oldDocuments(index)) {
      requireStoredPaths(settings, fields);
      for (const document of page) {
        const { batch } = textOf(index, document);
        const lost = document.matched_queries?.map(Number).find((field) => !batch.fields.includes(field));
        if (lost !== undefined)
          throw new TextNotStored(
            `${describe(fields[lost])} of the document ${describe(readSource(document._source).id)}`,
          );
        if (mustPause()) await pause();
      }
    }
  }

  /** From here on, each write that begins uses the new layout, or is refused by a release that does not know it. */
  private async changeLayout({ name: index, settings: old, words }: Description): Promise<void> {
    const settings = { ...old, profile: { ...old.profile, analyser: NEWEST_ANALYSER } };
    const body = documentsMapping({ layout: NEWEST_LAYOUT, settings, words });
    const action = `upgrade ${index}`;
    await this.cluster.request(action, (client) =>
      client.indices.putSettings({ index, body: FIELD_LIMIT as never, preserve_existing: true }),
    );
    await this.cluster.request(action, (client) => client.indices.putMapping({ index, body }));
    await this.cluster.request(action, (client) => client.indices.refresh({ index }));
  }

  private oldDocuments({ name, settings, fields }: Description): AsyncGenerator<OldDocument[]> {
    const filterable = settings.filterable.map((_, field) => filterField(settings, field));
    const filled = fields.map((path, field) => ({ exists: { field: `order.${nameOf(path)}`, _name: String(field) } }));
    return scrollPages(this.cluster, name, {
      query: { bool: { filter: noneOf([{ term: { layout: NEWEST_LAYOUT } }]), should: filled } },
      _source: true,
      seq_no_primary_term: true,
      script_fields: { filter: { script: { source: VALUES_SCRIPT, params: { fields: filterable } } } },
    });
  }

  /** A document that was replaced or removed since it was read is left alone, so no write is lost. */
  private async rewrite(index: Description, page: readonly OldDocument[]): Promise<void> {
    const { signal, onProgress } = this.request;
    const pending = new PendingDocuments([]);
    for (const document of page) {
      const { batch, records } = textOf(index, document);
      for (const [at, text] of batch.texts.entries()) {
        // A value such as a URL object became a string only when it was stored, and its field was never searched.
        if (batch.fields[at] >= index.fields.length) continue;
        pending.batch.texts.push(text);
        pending.batch.fields.push(batch.fields[at]);
        this.progress.bytes += utf8Length(text);
      }
      pending.batch.ends.push(pending.batch.texts.length);
      pending.records.ids.push(records.id(0));
      if (mustPause()) await pause();
    }
    const kept = page.map(({ _source, sort, fields }) => ({ ..._source, written: sort[0], filter: fields?.filter[0] }));
    const { documents, words } = await runPaced(sourcesOf(pending, index, index.fields, kept));
    await this.wordList.file(this.cluster, words, signal);

    const sources = new Map(page.map(({ _id }, at) => [_id, documents[at]]));
    const { failure } = await sendBulk(this.cluster.client, index.name, 'index', sources, signal, page);
    if (failure) throw failure;
    this.progress.documents += page.length;
    onProgress?.({ ...this.progress });
  }
}

/** The searched text of one stored document. */
function textOf({ settings, fields }: Description, { _source }: OldDocument): PendingDocuments {
  const { id, document = {} } = readSource(_source);
  const read = new PendingDocuments([]);
  const reader = new DocumentReader({ ...settings, filterable: [], store: false }, [...fields]);
  reader.read(withId(document, settings.idField, id), 0, read);
  return read;
}
