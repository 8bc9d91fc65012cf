import os

import bm25s
import Stemmer


class Index:
    """Stems, stop words and the numba backend."""

    def __init__(self, documents, folder, language):
        self.folder = folder
        self.analysis = {"stopwords": language, "stemmer": Stemmer.Stemmer(language), "show_progress": False}
        self.model = bm25s.BM25(backend="numba")
        self.model.index(bm25s.tokenize([item["text"] for item in documents], **self.analysis), show_progress=False)
        self.model.save(folder)

    def reopen(self):
        self.model = bm25s.BM25.load(self.folder, mmap=True)

    def search_many(self, queries):
        tokens = bm25s.tokenize(queries, **self.analysis)
        return self.model.retrieve(tokens, k=10, show_progress=False, n_threads=len(os.sched_getaffinity(0)))[0]

    def search(self, query):
        try:
            return self.search_many([query])[0].tolist()
        except (IndexError, ValueError):
            # It has no answer for a query of stop words alone.
            return []
