// Reads a PDF as a section for each page, through the optional package unpdf.
import type { Section } from '../documents/blocks.js';
import { messageOf, NumenError } from '../errors.js';
import { fileOf, paragraphsOf, type SectionedFile } from './sections.js';
import { badInput } from './text.js';

type PdfReader = typeof import('unpdf');

async function readerFor(path: string): Promise<PdfReader> {
  try {
    const reader: PdfReader = await import('unpdf');
    await reader.getResolvedPDFJS();
    return reader;
  } catch (cause) {
    const cure = 'Run: npm install unpdf, or on Node 20, npm install unpdf@1.7';
    throw new NumenError('DEPENDENCY_MISSING', `${path} is a PDF, which needs unpdf. ${cure}`, { cause });
  }
}

/** A section's anchor is `page=N`, by which a browser opens that page. */
export async function readPdf(bytes: Uint8Array, path: string): Promise<SectionedFile> {
  const { getDocumentProxy, extractText, getMeta } = await readerFor(path);
  try {
    // Its warnings would go to stdout.
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    const [{ text: pages }, { info }] = await Promise.all([extractText(pdf), getMeta(pdf)]).finally(() =>
      pdf.loadingTask.destroy(),
    );
    const sections = pages.map(
      (text, at): Section => ({
        headings: [],
        anchor: `page=${at + 1}`,
        blocks: paragraphsOf(text.replaceAll('\0', '')),
        isDefinition: false,
        isResumed: false,
      }),
    );
    const title = typeof info?.Title === 'string' ? info.Title.trim() : undefined;
    return { ...fileOf([], title, path), sections: sections.filter(({ blocks }) => blocks.length > 0) };
  } catch (error) {
    throw badInput(path, undefined, `this PDF cannot be read: ${messageOf(error)}`);
  }
}
