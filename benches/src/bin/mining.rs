//! Times mining and merging one page as it grows. Time is linear in size if each shape's last column stays level.

use std::time::{Duration, Instant};

use signpost_ontology::sites::{Page, Site, merge};

const SIZES: [usize; 3] = [50_000, 500_000, 5_000_000];
const RUNS: usize = 3;
const MENU: &str = "<nav><a href=/t>Trains</a><a href=/b>Buses</a><a href=/f>Ferries</a></nav>";

/// A way for a page to be large: its opening, and the piece that repeats with a new name each time.
struct Shape {
    name: &'static str,
    opening: &'static str,
    piece: &'static str,
}

const SHAPES: [Shape; 4] = [
    Shape {
        name: "mega menu",
        opening: "<nav class=main-nav><ul><li><a href=/a>Garden</a><li><a href=/b>Kitchen</a><li><a href=/c>Toys</a><li><a href=/d>Tools</a><div>",
        piece: "<div class=column><h3>Group NAME</h3><ul><li><a href=/NAME/1>Small NAME</a><li><a href=/NAME/2>Large NAME</a></ul></div>",
    },
    Shape {
        name: "product list",
        opening: MENU,
        piece: "<article class=product-card><a href=/NAME><img src=/NAME.jpg><h2>Item NAME</h2></a><p>A few words on it.</p><button>Add</button></article>",
    },
    Shape {
        name: "loose fields",
        opening: MENU,
        piece: "<div class=row><label for=NAME>Field NAME</label><input id=NAME name=NAME></div>",
    },
    Shape {
        name: "many menus",
        opening: MENU,
        piece: "<nav><a href=/1>One NAME</a><a href=/2>Two NAME</a><a href=/3>Three NAME</a></nav>",
    },
];

fn main() -> anyhow::Result<()> {
    println!("| Page | Size | Topics | Time | ms per MB |\n|---|---|---|---|---|");
    for shape in SHAPES {
        for size in SIZES {
            let html = shape.page(size);
            let runs = (0..RUNS).map(|_| time(&html)).collect::<anyhow::Result<Vec<_>>>()?;
            let (took, topics) = runs.into_iter().min().unwrap_or_default();
            let (megabytes, milliseconds) = (html.len() as f64 / 1e6, took.as_secs_f64() * 1e3);
            println!(
                "| {} | {megabytes:.2} MB | {topics} | {milliseconds:.1} ms | {:.0} |",
                shape.name,
                milliseconds / megabytes
            );
        }
    }
    Ok(())
}

impl Shape {
    fn page(&self, size: usize) -> String {
        let mut html = self.opening.to_owned();
        while html.len() < size {
            let name: String = html.len().to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect();
            html.push_str(&self.piece.replace("NAME", &name));
        }
        html
    }
}

fn time(html: &str) -> anyhow::Result<(Duration, usize)> {
    let (started, mut site) = (Instant::now(), Site::new("generated"));
    site.add(Page::mine(html)?, None);
    let topics = merge(&[site]).topics.len();
    Ok((started.elapsed(), topics))
}
