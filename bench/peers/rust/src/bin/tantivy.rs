//! tantivy with positions. The variant `stems` has stems and stop words, and `words` keeps every word as it is.

use rust_peers::{Document, Hit, Match, PAGE_SIZE, Peer, Result, Settings};
use std::path::Path;
use tantivy::collector::TopDocs;
use tantivy::columnar::Column;
use tantivy::query::{BooleanQuery, FuzzyTermQuery, PhraseQuery, Query, TermQuery};
use tantivy::schema::{FAST, Field, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value};
use tantivy::tokenizer::{Language, LowerCaser, SimpleTokenizer, Stemmer, StopWordFilter, TextAnalyzer};
use tantivy::{DocAddress, Index, IndexWriter, ReloadPolicy, Searcher, TantivyDocument, Term, doc};

const ANALYZER: &str = "peer";
/// Enough for each thread to write one segment, with no merge.
const BYTES_PER_THREAD: usize = 500_000_000;
const SHORTEST_FUZZY_WORD: usize = 5;

struct Tantivy {
    searcher: Searcher,
    analyzer: TextAnalyzer,
    id: Field,
    text: Field,
    /// Each segment's ids, where documents are not stored.
    id_columns: Option<Vec<Column<u64>>>,
}

fn analyzer_for(settings: &Settings) -> TextAnalyzer {
    let words = TextAnalyzer::builder(SimpleTokenizer::default()).filter(LowerCaser);
    if settings.variant == "words" {
        return words.build();
    }
    let language = if settings.language == "russian" { Language::Russian } else { Language::English };
    let stop_words = StopWordFilter::new(language).expect("both languages have stop words");
    words.filter(stop_words).filter(Stemmer::new(language)).build()
}

fn exact(term: Term) -> Box<dyn Query> {
    Box::new(TermQuery::new(term, IndexRecordOption::WithFreqs))
}

impl Tantivy {
    fn query_for(&mut self, query: &str, matching: Match) -> Box<dyn Query> {
        let mut words = Vec::new();
        self.analyzer.token_stream(query).process(&mut |token| words.push((token.position, token.text.clone())));
        let term = |word: &str| Term::from_field_text(self.text, word);
        if matching == Match::Phrase && words.len() > 1 {
            return Box::new(PhraseQuery::new_with_offset(words.iter().map(|(at, word)| (*at, term(word))).collect()));
        }
        let mut clauses: Vec<_> = words.iter().map(|(_, word)| exact(term(word))).collect();
        if matching == Match::Fuzzy {
            // A fuzzy clause has a constant score, so the exact ones stay to rank the hits.
            for (_, word) in words.iter().filter(|(_, word)| word.chars().count() >= SHORTEST_FUZZY_WORD) {
                clauses.push(Box::new(FuzzyTermQuery::new(term(word), 1, true)));
            }
        }
        Box::new(if matching == Match::All {
            BooleanQuery::intersection(clauses)
        } else {
            BooleanQuery::union(clauses)
        })
    }

    fn hit_at(&self, address: DocAddress) -> Result<Hit> {
        if let Some(columns) = &self.id_columns {
            return Ok((columns[address.segment_ord as usize].first(address.doc_id).ok_or("no id")?, None));
        }
        let document: TantivyDocument = self.searcher.doc(address)?;
        let id = document.get_first(self.id).and_then(|value| value.as_u64()).ok_or("no id")?;
        Ok((id, document.get_first(self.text).and_then(|value| value.as_str()).map(str::to_owned)))
    }
}

impl Peer for Tantivy {
    fn build(documents: &[Document], folder: &Path, settings: &Settings) -> Result<()> {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer(ANALYZER)
            .set_index_option(IndexRecordOption::WithFreqsAndPositions);
        let options = TextOptions::default().set_indexing_options(indexing);
        let mut schema = Schema::builder();
        let (id, text) = if settings.store {
            (schema.add_u64_field("id", STORED), schema.add_text_field("text", options.set_stored()))
        } else {
            (schema.add_u64_field("id", FAST), schema.add_text_field("text", options))
        };
        let index = Index::create_in_dir(folder, schema.build())?;
        index.tokenizers().register(ANALYZER, analyzer_for(settings));
        let threads = std::thread::available_parallelism()?.get();
        let mut writer: IndexWriter = index.writer_with_num_threads(threads, threads * BYTES_PER_THREAD)?;
        // One at a time, the documents of a single core would each wake the indexing thread.
        for batch in documents.chunks(1000) {
            let additions = batch.iter().map(|item| doc!(id => item.id, text => item.text.as_str()));
            writer.run(additions.map(tantivy::indexer::UserOperation::Add))?;
        }
        writer.commit()?;
        Ok(writer.wait_merging_threads()?)
    }

    fn open(folder: &Path, settings: &Settings) -> Result<Self> {
        let index = Index::open_in_dir(folder)?;
        let searcher = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher();
        let columns = searcher.segment_readers().iter().map(|segment| segment.fast_fields().u64("id"));
        Ok(Self {
            id_columns: if settings.store { None } else { Some(columns.collect::<tantivy::Result<_>>()?) },
            id: index.schema().get_field("id")?,
            text: index.schema().get_field("text")?,
            analyzer: analyzer_for(settings),
            searcher,
        })
    }

    fn search(&mut self, query: &str, matching: Match) -> Result<Vec<Hit>> {
        let query = self.query_for(query, matching);
        let best = self.searcher.search(&query, &TopDocs::with_limit(PAGE_SIZE).order_by_score())?;
        best.into_iter().map(|(_, address)| self.hit_at(address)).collect()
    }
}

fn main() -> Result<()> {
    rust_peers::run::<Tantivy>()
}
