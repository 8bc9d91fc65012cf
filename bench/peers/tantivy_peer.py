import os
import re

import tantivy


class Index:
    """Stems and stop words, frequencies with no positions, and nothing stored. The id is a fast field."""

    def __init__(self, documents, folder, language):
        builder = tantivy.SchemaBuilder()
        builder.add_unsigned_field("id", fast=True)
        builder.add_text_field("text", tokenizer_name="stems", index_option="freq")
        self.schema, self.folder = builder.build(), folder
        analyzer = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple()).filter(tantivy.Filter.lowercase())
        self.analyzer = analyzer.filter(tantivy.Filter.stopword(language)).filter(tantivy.Filter.stemmer(language)).build()
        self.reopen()
        threads = len(os.sched_getaffinity(0))
        writer = self.index.writer(heap_size=threads * 500_000_000, num_threads=threads)
        for item in documents:
            document = tantivy.Document()
            document.add_unsigned("id", item["id"])
            document.add_text("text", item["text"])
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        self.index.reload()
        self.searcher = self.index.searcher()

    def reopen(self):
        self.index = tantivy.Index(self.schema, path=self.folder)
        self.index.register_tokenizer("stems", self.analyzer)
        self.searcher = self.index.searcher()

    def search_fuzzily(self, query):
        return self.search(query, {"text": (False, 1, True)})

    def search(self, query, fuzzy={}):
        parsed, _ = self.index.parse_query_lenient(re.sub(r"\W+", " ", query.lower()), ["text"], fuzzy_fields=fuzzy)
        hits = self.searcher.search(parsed, 10, count=False).hits
        return self.searcher.fast_field_values("id", [address for _, address in hits])
