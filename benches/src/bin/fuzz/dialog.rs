//! Chat messages, and the catalog text that topics are mined from.

use signpost_catalog::{Catalog, Service};
use signpost_dialog::{Message, Screen};
use signpost_ontology::{Ontology, mine};

use crate::Target;

pub const TARGETS: &[Target] = &[
    Target {
        name: "chat-message",
        seeds: &[b"no, cheaper", b"I'll take the 2nd one, please", b"yes but not a hostel", b"please thank you"],
        run: |bytes| {
            Message::read(&String::from_utf8_lossy(bytes), Screen { labels: &["Hostels"], names: &["Inn Finder"] });
        },
    },
    Target {
        name: "topic-miner",
        seeds: &[b"Travel > B&Bs / Inns|e-mail|YouTube getFlights|Book a budget hotel. See www.inn.example\n|||A budget hotel"],
        run: |bytes| {
            let text = String::from_utf8_lossy(bytes);
            Ontology::new(mine(&Catalog::of(text.lines().enumerate().map(service))));
        },
    },
];

fn service((number, line): (usize, &str)) -> Service {
    let mut fields = line.splitn(4, '|').map(str::to_owned);
    let [category, tag, name, description] = std::array::from_fn(|_| fields.next().unwrap_or_default());
    Service {
        id: number.to_string(),
        name,
        description,
        categories: vec![category],
        tags: vec![tag],
        ..Service::default()
    }
}
