//! One job of a Rust peer, by the method of compare/measure.mjs, which describes the job and its result.

use serde::Deserialize;
use serde_json::{Value, json};
use std::fs::{File, create_dir_all, read_to_string};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Instant;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
/// An id, and its text if that is stored.
pub type Hit = (u64, Option<String>);
pub const PAGE_SIZE: usize = 10;

#[derive(Deserialize)]
pub struct Document {
    pub id: u64,
    pub text: String,
}

#[derive(Deserialize)]
pub struct Settings {
    pub variant: String,
    pub language: String,
    pub store: bool,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Match {
    Any,
    All,
    Phrase,
    Fuzzy,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pass {
    r#match: Match,
    queries: Vec<String>,
    warm_up: Vec<String>,
    most_ms: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Job {
    corpus: Option<PathBuf>,
    folder: PathBuf,
    settings: Settings,
    warm_up_documents: usize,
    warm_up_ms: f64,
    passes: Vec<Pass>,
}

pub trait Peer: Sized {
    fn build(documents: &[Document], folder: &Path, settings: &Settings) -> Result<()>;
    fn open(folder: &Path, settings: &Settings) -> Result<Self>;
    fn search(&mut self, query: &str, matching: Match) -> Result<Vec<Hit>>;
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

fn memory_bytes(name: &str) -> Result<u64> {
    let status = read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix(name)).ok_or("no memory figure")?;
    Ok(line.trim_end_matches("kB").trim().parse::<u64>()? * 1024)
}

fn measure_indexing<P: Peer>(job: &Job, corpus: &Path) -> Result<Value> {
    let mut documents = Vec::new();
    for line in BufReader::new(File::open(corpus)?).lines() {
        documents.push(serde_json::from_str::<Document>(&line?)?);
    }
    let build_in = |name: &str, items: &[Document]| {
        create_dir_all(job.folder.join(name))?;
        P::build(items, &job.folder.join(name), &job.settings)
    };
    build_in("warm", &documents[..job.warm_up_documents.min(documents.len())])?;
    let memory_before = memory_bytes("VmRSS:")?;
    let start = Instant::now();
    build_in("real", &documents)?;
    let seconds = start.elapsed().as_secs_f64();
    Ok(json!({ "seconds": seconds, "memoryBytes": memory_bytes("VmHWM:")?.saturating_sub(memory_before) }))
}

fn ask(peer: &mut impl Peer, queries: &[String], matching: Match, most_ms: f64) -> Result<(Vec<f64>, Vec<Vec<Hit>>)> {
    let (mut times, mut hits) = (Vec::new(), Vec::new());
    let begun = Instant::now();
    for query in queries.iter().take_while(|_| milliseconds_since(begun) < most_ms) {
        let start = Instant::now();
        hits.push(peer.search(query, matching)?);
        times.push(milliseconds_since(start));
    }
    Ok((times, hits))
}

fn measure_pass<P: Peer>(job: &Job, pass: &Pass) -> Result<Value> {
    if !pass.warm_up.is_empty() {
        ask(&mut P::open(&job.folder.join("warm"), &job.settings)?, &pass.warm_up, pass.r#match, job.warm_up_ms)?;
    }
    let start = Instant::now();
    let mut peer = P::open(&job.folder.join("real"), &job.settings)?;
    let open_ms = milliseconds_since(start);
    let (times, hits) = ask(&mut peer, &pass.queries, pass.r#match, pass.most_ms)?;
    let (repeated, _) = ask(&mut peer, &pass.queries, pass.r#match, job.warm_up_ms)?;
    Ok(json!({ "openMs": open_ms, "times": times, "hits": hits, "repeated": repeated }))
}

/// Reads a job from standard input, and prints its result as the last line.
pub fn run<P: Peer>() -> Result<()> {
    let job: Job = serde_json::from_reader(std::io::stdin().lock())?;
    let indexing = job.corpus.as_ref().map(|corpus| measure_indexing::<P>(&job, corpus)).transpose()?;
    let passes = job.passes.iter().map(|pass| measure_pass::<P>(&job, pass)).collect::<Result<Vec<_>>>()?;
    println!("{}", json!({ "indexing": indexing, "passes": passes }));
    Ok(())
}
