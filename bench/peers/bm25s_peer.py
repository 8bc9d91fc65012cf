"""Stems, stop words and the numba backend. The documents are saved with the index, and mapped when it is opened."""

import bm25s
import Stemmer


def analysis_for(settings):
    language = settings["language"]
    return {"stopwords": language, "stemmer": Stemmer.Stemmer(language), "show_progress": False}


def build(documents, folder, settings):
    model = bm25s.BM25(backend="numba")
    model.index(bm25s.tokenize([item["text"] for item in documents], **analysis_for(settings)), show_progress=False)
    model.save(folder, corpus=documents, show_progress=False)


def open_index(folder, settings):
    model = bm25s.BM25.load(folder, mmap=True, load_corpus=True, show_progress=False)
    analysis = analysis_for(settings)

    def search(query):
        tokens = bm25s.tokenize([query], return_ids=False, **analysis)
        # It has no answer for a query with no known word, and fills a short page with documents that score 0.
        if not any(token in model.vocab_dict for token in tokens[0]):
            return []
        documents, scores = model.retrieve(tokens, k=10, show_progress=False, n_threads=1)
        return [document for document, score in zip(documents[0], scores[0]) if score > 0]

    return search
