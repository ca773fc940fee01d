//! WSDL.

use serde_json::json;

use super::{alone, each, refusal, saved, services, warnings};

fn wsdl(namespace: &str, content: &str) -> String {
    format!(
        r#"<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:xs="http://www.w3.org/2001/XMLSchema"
        xmlns:d="urn:depot" xmlns:p="urn:ports" xmlns:t="urn:types" targetNamespace="{namespace}">{content}</definitions>"#
    )
}

const TYPES: &str = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:t="urn:types" targetNamespace="urn:types">
    <element name="Ship"><complexType><complexContent><extension base="t:Dated"><sequence>
        <element name="crate" type="t:Crate" maxOccurs="unbounded" minOccurs="0"/>
    </sequence></extension></complexContent></complexType></element>
    <complexType name="Dated"><sequence>
        <element name="day" type="date"><annotation><documentation>When it leaves</documentation></annotation></element>
    </sequence></complexType>
    <complexType name="Crate"><sequence><element name="inner" type="t:Crate"/></sequence></complexType>
</schema>"#;

fn depot() -> String {
    let content = r#"<import namespace="urn:ports" location="ports.wsdl"/>
        <binding name="One" type="p:Shipping"/><binding name="Two" type="p:Shipping"/>
        <service name="Depot"><documentation>Ships crates</documentation>
            <port name="a" binding="d:One"><address location="https://depot.example/soap"/></port><port name="b" binding="d:Two"/>
        </service>"#;
    wsdl("urn:depot", content)
}

#[test]
fn files_that_import_each_other_are_read_once() {
    let ports = wsdl(
        "urn:ports",
        r#"<import namespace="urn:depot" location="depot.wsdl"/>
        <types><xs:schema>
            <xs:import namespace="urn:types" schemaLocation="https://depot.example/soap?xsd=1"/>
            <xs:import namespace="urn:lost" schemaLocation="lost.xsd"/>
        </xs:schema></types>
        <message name="In"><part name="parameters" element="t:Ship"/></message>
        <message name="Out"><part name="cost" type="xs:decimal"/></message>
        <portType name="Shipping"><operation name="ship"><input message="p:In"/><output message="p:Out"/></operation></portType>"#,
    );
    let reading = saved(&[("depot.wsdl", &depot()), ("ports.wsdl", &ports), ("saved-1.xsd", TYPES)]);
    let service = &services(&reading)[0];
    assert_eq!(
        [&service["name"], &service["description"], &service["endpoint"]],
        ["Depot", "Ships crates", "https://depot.example/soap"]
    );
    assert_eq!(each(&service["operations"], "name"), json!(["ship"]));
    let inputs = &service["operations"][0]["inputs"];
    assert_eq!(each(inputs, "type"), json!(["array", "date"]));
    assert_eq!(
        inputs[1],
        json!({"name": "day", "description": "When it leaves", "type": "date", "in": "body", "required": true})
    );
    assert_eq!(service["operations"][0]["outputs"], json!([{"name": "cost", "type": "number"}]));
    assert_eq!(reading.parts, ["ports.wsdl", "saved-1.xsd"]);
    let warnings = warnings(&reading);
    assert!(
        warnings.len() == 1 && warnings[0].starts_with("ports.wsdl, line 5: lost.xsd was not read"),
        "{warnings:?}"
    );
}

#[test]
fn an_upload_follows_no_import() {
    assert!(
        warnings(&alone("depot.wsdl", depot()))[0].contains("ports.wsdl was not read: references out of an uploaded")
    );
}

#[test]
fn version_2_is_read_too() {
    let text = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
        <description xmlns="http://www.w3.org/ns/wsdl" xmlns:d="urn:depot" xmlns:t="urn:types" targetNamespace="urn:depot">
        <types>{TYPES}</types>
        <interface name="Shipping"><operation name="ship"><input element="t:Ship"/></operation></interface>
        <service name="Dépôt" interface="d:Shipping"><endpoint name="a" address="https://depot.example/2"/></service></description>"#
    );
    assert!(refusal("a.xml", encoding_rs::WINDOWS_1252.encode(&text).0).ends_with("save the file as UTF-8"));
    let service = &services(&alone("a.xml", text))[0];
    assert_eq!([&service["name"], &service["endpoint"]], ["Dépôt", "https://depot.example/2"]);
    assert_eq!(each(&service["operations"][0]["inputs"], "name"), json!(["crate", "day"]));
}
