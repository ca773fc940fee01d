//! The site miner and the editable ontology format.

use signpost_ontology::formats::{OntologyFormat, read_text};
use signpost_ontology::sites::{Page, Site, merge};

use crate::Target;

const PAGE: &str = "<title>Shop</title><header><nav class=main-nav><ul><li><button aria-controls=p>Men</button><li>\
    <a href=/w>Women</a><ul><li><h3>Shoes & Boots</h3><a href=/b><img alt=Boots></a></ul><li><a href=/k>Kids</a></ul></nav>\
    <div id=p><a href=/c>Men's Coats</a></div></header><h1>Find</h1><form><label for=a>Size:</label><select id=a>\
    <option value=''>Pick<option>Small</select><table><td>From<td><input type=radio name=r> One<input type=radio name=r></table>";
const ONTOLOGY: &str = "goal: buy tea\nalso: a; b\nTea | also: Brew\\; x | field: Size = S; M | ask: Tea?\n  Green | sites: a\nPots\n\tGreen";

pub const TARGETS: &[Target] = &[
    Target { name: "site-page", seeds: &[PAGE.as_bytes()], run: mine },
    Target { name: "ontology-text", seeds: &[ONTOLOGY.as_bytes()], run: read_and_write },
];

fn mine(bytes: &[u8]) {
    if let Ok(page) = Page::mine(&String::from_utf8_lossy(bytes)) {
        let mut site = Site::new("fuzzed");
        site.add(page, None);
        merge(&[site]);
    }
}

fn read_and_write(bytes: &[u8]) {
    if let Ok(ontology) = read_text(&String::from_utf8_lossy(bytes)) {
        let written = OntologyFormat::Text.write(&ontology);
        assert!(read_text(&written).is_ok(), "an export cannot be imported: {written}");
    }
}
