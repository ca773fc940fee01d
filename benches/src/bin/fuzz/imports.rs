//! The catalog readers. Each target goes through format recognition, as an upload does.

use std::sync::Arc;

use signpost_catalog::Catalog;
use signpost_catalog::formats::{self, Input, Naming, SavedSet, Sibling};

use crate::Target;

const MAX_BYTES: u64 = 4 << 20;

pub const TARGETS: &[Target] = &[
    Target {
        name: "import-json",
        seeds: &[RECORDS, OPENAPI, POSTMAN, MCP, MANIFEST, HSDS],
        run: |bytes| read("a", bytes),
    },
    Target { name: "import-yaml", seeds: &[SWAGGER, BACKSTAGE], run: |bytes| read("a.yaml", bytes) },
    Target { name: "import-wsdl", seeds: &[WSDL], run: |bytes| read("a.wsdl", bytes) },
    Target { name: "import-table", seeds: &[SHEET, LOG, HSDS_TABLE, MARKDOWN], run: |bytes| read("services", bytes) },
];

const RECORDS: &[u8] = br#"{"id":"a","name":"Till v1.2","url":"https://u:p@a.example/?key=1","attributes":{"price":1},"operations":[{"name":"pay","inputs":[{"name":"x","schema":{"enum":[1]}}]}]}
{"id":"b","name":"Till (test)","version":"2","operations":[{"name":"pay"}]}
{"user":"u","service":"a","time":"2024-03-05T08:30:00-05:00","context":{"city":"Leeds","latitude":1}}"#;
const OPENAPI: &[u8] = br##"{"openapi":"3.1.0","info":{"title":"T","description":"# A\n<p>*b* [c](d)</p>"},"servers":[{"url":"//{h}","variables":{"h":{"default":"a"}}}],
"paths":{"/a":{"post":{"parameters":[{"name":"q","in":"query","schema":{"type":["string","null"],"enum":["a"]}}],"requestBody":{"content":{"application/json":{"schema":{"$ref":"#/A"}}}},"responses":{"200":{"schema":{"$ref":"b.json#/A"}}}}}},
"A":{"allOf":[{"$ref":"#/A"}],"oneOf":[{"items":{"$ref":"#/A"}}],"required":["a"],"properties":{"a":{"$ref":"#/A"}}}}"##;
const POSTMAN: &[u8] = br#"{"info":{"name":"P"},"variable":[{"key":"b","value":"http://a"}],"item":[{"name":"F","item":[{"name":"R","request":{"url":{"raw":"{{b}}/:c?d=1"},"body":{"raw":"{\"a\":{{b}}}"}},"response":[{"body":"[{\"a\":1}]"}]}]}]}"#;
const MCP: &[u8] = br#"{"result":{"tools":[{"name":"t","inputSchema":{"properties":{"a":{"type":"string"}}},"arguments":[{"name":"b"}]}]}}
{"servers":[{"server":{"name":"a/b","version":"1","remotes":[{"url":"https://a"}],"packages":[{"identifier":"c"}]}}]}"#;
const MANIFEST: &[u8] = br#"{"specVersion":"1","entries":[{"identifier":"urn:air:a:b","displayName":"A","type":"a2a","metadata":{"a":1},"data":{"tools":[{"name":"t"}]}}]}"#;
const HSDS: &[u8] = br#"{"id":"s","name":"S","status":"active","organization":{"name":"O"},"schedules":[{"byday":"MO","opens_at":"9:00","closes_at":"17:00"}],"service_at_locations":[{"location":{"latitude":1,"longitude":2}}]}"#;
const SWAGGER: &[u8] = b"swagger: '2.0'\ninfo: {title: T, version: 2.10}\nx: &x {in: body, schema: {$ref: '#/x/schema'}}\npaths:\n  /a:\n    get:\n      parameters: [{<<: *x, name: a}]\n      responses: {204: {}}\n";
const BACKSTAGE: &[u8] = b"apiVersion: backstage.io/v1\nkind: API\nmetadata: {name: a}\nspec:\n  type: graphql\n  definition: 'type Query { a(b: C): D }'\n---\napiVersion: backstage.io/v1\nkind: Location\nspec: {targets: [b.yaml], type: openapi, definition: {$text: c}}\n";
const WSDL: &[u8] = br#"<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:x="http://www.w3.org/2001/XMLSchema" targetNamespace="a"><import namespace="a" location="http://a/b"/>
<types><x:schema><x:include schemaLocation="b.xsd"/><x:element name="E"><x:complexType><x:sequence><x:element ref="E" maxOccurs="2"/><x:element name="d" type="x:date"/></x:sequence></x:complexType></x:element></x:schema></types>
<message name="M"><part name="p" element="E"/></message><portType name="P"><operation name="o"><input message="M"/></operation></portType><binding name="B" type="P"/><service name="S"><port binding="B"/></service></definitions>"#;
const SHEET: &[u8] = b"Title\nname;category;price;opened;open\nA;\"B > C\";1.250,5 EUR;25/03/2020;yes\nA;D;(3);Mar 1, 2021;no\nTotal;;4\n";
const LOG: &[u8] = b"user,service,date,time,latitude\nu,a,25.03.2024,8:30 PM +01:00,1\nu,a,,1711398600,2\n";
const HSDS_TABLE: &[u8] =
    b"id,organization_id,service_id,location_id,parent_id,name,status,taxonomy_ids\n1,1,1,1,1,A,active,1\n";
const MARKDOWN: &[u8] =
    b"### A\nAPI | Description | Auth | HTTPS\n|--|--|\n| [B](https://b) | c \\| d | `apiKey` | Yes |\n";

/// A saved set in which every file holds the input, so that every reference is cyclic.
struct Mirror<'a>(&'a [u8]);

impl SavedSet for Mirror<'_> {
    fn beside(&self, _: &str) -> Arc<[Sibling]> {
        let names =
            ["b.xsd", "b.wsdl", "organizations.csv", "locations.csv", "service_at_location.csv", "taxonomy.csv"];
        names.map(|name| Sibling::new(name.to_owned(), self.0)).into()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if path.contains('/') { Err("there is no such file".to_owned()) } else { Ok(self.0.to_vec()) }
    }
}

fn read(path: &str, bytes: &[u8]) {
    let zone = jiff::tz::TimeZone::UTC;
    let input = Input { saved_set: Some(&Mirror(bytes)), time_zone: Some(&zone), ..Input::new(path, bytes, MAX_BYTES) };
    let Ok(mut reading) = formats::read(&input) else { return };
    Naming::new("source", []).name(path, &[], &mut reading);
    let catalog = Catalog::of(reading.found.into_iter().map(|found| found.service));
    catalog.entries().flat_map(|entry| &entry.service.operations).for_each(|operation| drop(operation.input_schema()));
}
