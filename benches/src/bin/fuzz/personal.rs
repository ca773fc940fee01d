//! Operators' preference definitions, with their formulas, applied to a small catalog.

use signpost_catalog::{Attribute, Catalog, Filter, Groups, Service};
use signpost_learning::preferences::{Definitions, Table};

pub const TARGETS: &[crate::Target] = &[crate::Target {
    name: "preference-definitions",
    seeds: &[
        br#"{"computed": {"cost": "(price * rate - 1) / 2 ^ -price", "rate": {"from": "currency", "values": {"EUR": 1.1}}}}"#,
        br#"{"preferences": {"cheap": {"attribute": "price", "best": "lower", "limit": 100, "synonyms": ["low cost"]}}}"#,
        br#"{"classes": {"currency": ["USD", "EUR"]}, "preferences": {"mid": {"attribute": "currency", "best": "middle"}}}"#,
    ],
    run: definitions,
}];

fn definitions(bytes: &[u8]) {
    let Some(definitions) = serde_json::from_slice::<Definitions>(bytes).ok().filter(|read| read.check().is_ok())
    else {
        return;
    };
    let service = |(price, currency): (f64, &str)| {
        let values = [("price", Attribute::Number(price)), ("currency", Attribute::Text(currency.to_owned()))];
        Service {
            id: currency.to_owned(),
            attributes: values.map(|(name, value)| (name.to_owned(), value)).into(),
            ..Service::default()
        }
    };
    let catalog = Catalog::of([(0.0, "USD"), (101.0, "EUR")].map(service));
    let table = Table::build(&catalog, &catalog.scope(&Groups::All, &Filter::default()), &definitions);
    for (_, named) in definitions.asked_in("not too cheap, mid and low cost") {
        let local =
            table.0.get(&named.attribute).and_then(|column| named.wish(1.0).on(&named.attribute, &column.scale));
        assert!(local.is_none_or(|local| local.utility(None).is_finite() && !local.describe().is_empty()));
    }
}
