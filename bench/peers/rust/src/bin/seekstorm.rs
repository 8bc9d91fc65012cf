//! SeekStorm with stems, English stop words, BM25F and LZ4, mapped from its files. It has a shard for each core.

use rust_peers::{Document, Hit, Match, PAGE_SIZE, Peer, Result, Settings};
use seekstorm::index::{Close, IndexArc, IndexDocuments, create_index, open_index};
use seekstorm::search::{QueryRewriting, QueryType, ResultType, Search, SearchMode};
use serde_json::{from_value, json};
use std::collections::HashSet;
use std::path::Path;
use tokio::runtime::{Builder, Runtime};

struct SeekStorm {
    index: IndexArc,
    /// With one thread, so that a search is not handed to another and back.
    runtime: Runtime,
}

impl Peer for SeekStorm {
    fn build(documents: &[Document], folder: &Path, settings: &Settings) -> Result<()> {
        let is_english = settings.language == "english";
        let meta = from_value(json!({
            "id": 0,
            "name": "texts",
            "lexical_similarity": "Bm25f",
            "tokenizer": "UnicodeAlphanumeric",
            "stemmer": if is_english { "English" } else { "Russian" },
            "stop_words": if is_english { "English" } else { "None" },
            // Its pairs of frequent words would be pairs of stop words.
            "frequent_words": "None",
            "ngram_indexing": 0,
            "document_compression": "Lz4",
            "access_type": "Mmap",
        }))?;
        let schema = from_value(json!([
            { "field": "id", "field_type": "U64", "store": true, "index_lexical": false },
            { "field": "text", "field_type": "Text", "store": true, "index_lexical": true, "longest": true },
        ]))?;
        let as_fields = |item: &Document| [("id".into(), json!(item.id)), ("text".into(), json!(item.text))].into();
        let shards = std::thread::available_parallelism()?.get();
        Runtime::new()?.block_on(async {
            let index = create_index(folder, meta, &schema, &Vec::new(), true, Some(shards)).await?;
            index.index_documents(documents.iter().map(as_fields).collect()).await;
            index.close().await;
            Ok(())
        })
    }

    fn open(folder: &Path, _: &Settings) -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        Ok(Self { index: runtime.block_on(open_index(folder))?, runtime })
    }

    fn search(&mut self, query: &str, matching: Match) -> Result<Vec<Hit>> {
        let query_type = match matching {
            Match::All => QueryType::Intersection,
            Match::Phrase => QueryType::Phrase,
            _ => QueryType::Union,
        };
        // Quotes, `+` and `-` would be read as operators.
        let words = query.replace(|letter: char| !letter.is_alphanumeric(), " ");
        self.runtime.block_on(async {
            let found = self.index.search(
                words,
                None,
                query_type,
                SearchMode::Lexical,
                false,
                0,
                PAGE_SIZE,
                ResultType::Topk,
                false,
                Vec::new(),
                Vec::new(),
                Vec::new(),
                Vec::new(),
                QueryRewriting::SearchOnly,
            );
            let results = found.await.results;
            let index = self.index.read().await;
            let mut hits = Vec::new();
            for result in results {
                let document = index.get_document(result.doc_id, false, &None, &HashSet::new(), &[]).await?;
                hits.push((document["id"].as_u64().ok_or("no id")?, document["text"].as_str().map(str::to_owned)));
            }
            Ok(hits)
        })
    }
}

fn main() -> Result<()> {
    rust_peers::run::<SeekStorm>()
}
