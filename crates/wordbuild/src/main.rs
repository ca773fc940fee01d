//! Compiles the word data from its unpacked sources. `data/words/rebuild.sh` fetches them and runs this.

mod conceptnet;
mod countability;
mod geonames;
mod lexicon;
mod wordnet;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

/// Compiles one source into the tables that the language crate embeds.
#[derive(Parser)]
struct Arguments {
    source: Source,
    /// The folder that holds the source's files.
    from: PathBuf,
    /// The folder to write to.
    to: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Source {
    Wordnet,
    /// Filtered with the lexicon that this program was compiled with, so it comes after WordNet.
    Conceptnet,
    Geonames,
}

fn main() -> Result<()> {
    let Arguments { source, from, to } = Arguments::parse();
    let files = match source {
        Source::Wordnet => {
            let (words, senses) = lexicon::compile(&wordnet::read(&from)?)?;
            vec![("lexicon.bin", words), ("senses.bin", senses)]
        }
        Source::Conceptnet => vec![("conceptnet.bin", conceptnet::compile(&from)?)],
        Source::Geonames => vec![("places.bin", geonames::compile(&from)?)],
    };
    for (name, bytes) in files {
        std::fs::write(to.join(name), &bytes).with_context(|| format!("cannot write {name} in {}", to.display()))?;
        println!("{name}: {} bytes", bytes.len());
    }
    Ok(())
}

fn read_text(folder: &Path, name: &str) -> Result<String> {
    std::fs::read_to_string(folder.join(name)).with_context(|| format!("cannot read {name} in {}", folder.display()))
}
