//! OpenAPI, Postman and MCP.

use serde_json::{Value, json};

use super::{alone, each, saved, services, warnings};

fn with_body(schema: Value, schemas: Value) -> String {
    let post = json!({"operationId": "save", "requestBody": {"content": {"application/json": {"schema": schema}}}});
    json!({
        "openapi": "3.1.0", "info": {"title": "T"}, "paths": {"/a": {"post": post}}, "components": {"schemas": schemas},
    })
    .to_string()
}

#[test]
fn openapi_2_and_3_give_the_same_service() {
    let two = "
swagger: '2.0'
info: {title: Ferries, version: '1', description: 'Book a **ferry**.<br>Any [port](https://x.example).'}
host: ferry.example
basePath: /v1
securityDefinitions: {key: {type: apiKey, in: header, name: X-Key}}
paths:
  /trips/{port}:
    parameters: [{name: port, in: path, type: string}]
    post:
      operationId: bookTrip
      summary: Book a trip
      deprecated: true
      parameters: [{name: trip, in: body, schema: {required: [day], properties: {day: {type: string, format: date}}}}]
      responses: {'200': {schema: {type: array, items: {properties: {fare: {type: number}}}}}}";
    let three = "
openapi: 3.0.3
info: {title: Ferries, version: '1', description: 'Book a ferry. Any port.'}
servers: [{url: 'https://{host}/v1/', variables: {host: {default: ferry.example}}}]
components: {securitySchemes: {key: {type: apiKey}}, schemas: {Day: {type: string, format: date}}}
paths:
  /trips/{port}:
    post:
      operationId: bookTrip
      summary: Book a trip
      deprecated: true
      parameters: [{name: port, in: path, schema: {type: string}}]
      requestBody: {content: {application/json: {schema: {allOf: [{required: [day]}, {properties: {day: {$ref: '#/components/schemas/Day'}}}]}}}}
      responses: {'200': {content: {application/json: {schema: {properties: {fare: {type: number}}}}}}}";
    let expected = json!([{
        "id": "Ferries", "name": "Ferries", "description": "Book a ferry. Any port.", "kind": "rest", "version": "1",
        "endpoint": "https://ferry.example/v1", "auth": "api_key", "deprecated": true,
        "operations": [{
            "name": "bookTrip", "description": "Book a trip", "method": "POST", "path": "/trips/{port}",
            "deprecated": true,
            "inputs": [
                {"name": "port", "type": "string", "in": "path", "required": true},
                {"name": "day", "type": "date", "in": "body", "required": true},
            ],
            "outputs": [{"name": "fare", "type": "number"}],
        }],
    }]);
    assert_eq!(services(&alone("two.yaml", two)), expected);
    assert_eq!(services(&alone("three.yaml", three)), expected);
}

#[test]
fn a_body_that_is_not_json_says_so() {
    let (form, multipart) = ("application/x-www-form-urlencoded", "multipart/form-data");
    let spec = |post: Value| json!({"swagger": "2.0", "info": {"title": "T"}, "paths": {"/a": {"post": post}}});
    let field = |kind| json!([{"name": "a", "in": "formData", "type": kind}]);
    for (document, expected) in [
        (spec(json!({"requestBody": {"content": {multipart: {}, "application/json": {}}}})), json!(null)),
        (spec(json!({"requestBody": {"content": {"text/xml": {}, multipart: {}, form: {}}}})), json!("form")),
        (spec(json!({"parameters": field("string")})), json!("form")),
        (spec(json!({"parameters": field("string"), "consumes": [multipart]})), json!("multipart")),
        (spec(json!({"parameters": field("file"), "consumes": [form]})), json!("multipart")),
        (json!({"info": {"name": "P"}, "item": [{"request": {"body": {"mode": "urlencoded"}}}]}), json!("form")),
    ] {
        assert_eq!(
            services(&alone("a.json", document.to_string()))[0]["operations"][0]["body"],
            expected,
            "{document}"
        );
    }
}

#[test]
fn yaml_keeps_what_its_author_wrote() {
    let reading = alone(
        "a.yaml",
        "
openapi: 3.0.0
info:
  title: Nordic
  version: 2.10
x-shared: &shared {in: query, required: true}
paths:
  /a:
    get:
      parameters:
        - {<<: *shared, name: country, schema: {type: string, enum: [NO, SE]}}
        - {name: seed, in: query, schema: {type: integer, maximum: 99999999999999999999}}
      responses:
        204: {description: Nothing}
  /b: {get: {}}",
    );
    let service = &services(&reading)[0];
    assert_eq!(service["version"], "2.10");
    assert_eq!(each(&service["operations"], "name"), json!(["GET /a", "GET /b"]));
    let country =
        json!({"name": "country", "type": "string", "in": "query", "required": true, "schema": {"enum": ["NO", "SE"]}});
    assert_eq!(service["operations"][0]["inputs"][0], country);
    assert_eq!(service["operations"][0]["inputs"][1]["schema"]["maximum"], 1e20);
}

#[test]
fn a_type_list_is_read_and_a_dangling_reference_warns_for_its_operation() {
    let fields = json!({"age": {"type": ["integer", "null"]}, "pet": {"$ref": "#/components/schemas/Gone"}});
    let reading = alone("a.json", with_body(json!({"properties": fields}), json!({})));
    assert_eq!(each(&services(&reading)[0]["operations"][0]["inputs"], "type"), json!(["integer", null]));
    assert_eq!(warnings(&reading), ["save: the reference #/components/schemas/Gone leads nowhere"]);
}

#[test]
fn cyclic_and_doubling_schemas_stay_small() {
    let to = |name: &str| json!({"$ref": format!("#/components/schemas/{name}")});
    let mut schemas = json!({
        "Folder": {"properties": {"children": {"items": to("Folder")}, "same": to("Loop"), "next": to("S0")}},
        "Loop": to("Loop"),
    });
    for level in 0..30 {
        let next = to(&format!("S{}", (level + 1) % 30));
        schemas[format!("S{level}")] = json!({"allOf": [next, next], "properties": {"left": next, "right": next}});
    }
    let services = services(&alone("a.json", with_body(to("Folder"), schemas)));
    assert_eq!(each(&services[0]["operations"][0]["inputs"], "name"), json!(["children", "same", "next"]));
    assert!(services.to_string().len() < 20_000);
}

#[test]
fn references_reach_saved_files_and_nothing_else() {
    let fields = json!({
        "a": {"$ref": "parts/pet.yaml#/Pet"}, "b": {"$ref": "../secret.json"},
        "c": {"$ref": "https://x.example/c.json"},
    });
    let document = with_body(json!({"properties": fields}), json!({"Age": {"type": "integer"}}));
    let pet = "Pet: {properties: {age: {$ref: '../api.json#/components/schemas/Age'}, tag: {$ref: '#/Tag'}}}\nTag: {type: string}";
    let reading =
        saved(&[("api.json", &document), ("parts/pet.yaml", pet), ("../secret.json", "{\"type\": \"string\"}")]);
    let inputs = &services(&reading)[0]["operations"][0]["inputs"];
    assert_eq!(inputs[0]["schema"], json!({"properties": {"age": {"type": "integer"}, "tag": {"type": "string"}}}));
    assert_eq!(each(inputs, "type"), json!(["object", null, null]));
    assert_eq!(reading.parts, ["parts/pet.yaml"]);
    assert!(warnings(&reading).concat().contains("outside the imported folder"));
    assert!(warnings(&alone("api.json", &document)).concat().contains("uploaded or downloaded"));
}

#[test]
fn postman_gives_names_and_shapes_but_no_values() {
    let request = json!({
        "method": "post",
        "header": [{"key": "X-Api-Key", "value": "hush1"}, {"key": "Accept", "value": "*/*"}],
        "url": {
            "raw": "{{base}}/boats/:boat/{{token}}?key=hush2",
            "variable": [{"key": "boat", "description": "Its number"}],
        },
        "body": {"mode": "raw", "raw": "{\"password\": \"hush3\", \"seats\": {{seats}}}"},
    });
    let collection = json!({"collection": {
        "info": {"name": "Harbour", "description": {"content": "Boats\n```\ncurl -u ann:hush4\n```"}},
        "auth": {"type": "bearer", "bearer": [{"key": "token", "value": "hush5"}]},
        "variable": [{"key": "base", "value": "https://ann:hush6@harbour.example"}, {"key": "token", "value": "hush7"}],
        "item": [{
            "name": "Boats",
            "item": [{"name": "Hire a boat", "request": request, "response": [{"code": 200, "body": "{\"cost\": 3}"}]}],
        }],
    }});
    let service = &services(&alone("a.json", collection.to_string()))[0];
    assert!(!service.to_string().contains("hush"), "{service}");
    assert_eq!(
        [&service["endpoint"], &service["auth"], &service["tags"][0]],
        ["https://harbour.example", "bearer", "Boats"]
    );
    let operation = &service["operations"][0];
    assert_eq!(
        [&operation["name"], &operation["method"], &operation["path"]],
        ["Hire a boat", "POST", "/boats/{boat}/{token}"]
    );
    assert_eq!(each(&operation["inputs"], "name"), json!(["boat", "token", "key", "X-Api-Key", "password", "seats"]));
    assert_eq!(operation["outputs"], json!([{"name": "cost", "type": "number"}]));
}

#[test]
fn a_tool_keeps_its_input_schema_in_any_envelope() {
    let crew = json!({
        "type": "array",
        "items": {"type": "object", "properties": {"rank": {"type": "string", "enum": ["mate"]}}, "required": ["rank"]},
    });
    let schema = json!({
        "type": "object", "properties": {"crew": crew, "knots": {"type": "integer", "minimum": 1, "default": 4}},
        "required": ["crew"],
    });
    let tools = json!([{"name": "set_sail", "description": "Leave port", "inputSchema": schema}]);
    for list in [json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": tools}}), json!({"tools": tools}), tools] {
        let service = &alone("harbour.tools.json", list.to_string()).found[0].service;
        assert_eq!([&service.name, &service.operations[0].name], ["harbour", "set_sail"]);
        assert_eq!(service.operations[0].input_schema(), schema);
    }
}

#[test]
fn registry_records_keep_endpoint_version_and_status() {
    let record = |name: &str, status: &str| {
        let remote = json!({
            "type": "sse", "url": "https://mcp.example/sse",
            "headers": [{"name": "X-Key", "isSecret": true, "value": "hush"}],
        });
        json!({
            "server": {"name": name, "version": "1.2.0", "remotes": [remote]},
            "_meta": {"io.modelcontextprotocol.registry/official": {"status": status}},
        })
    };
    let list = json!({"servers": [record("org.example/heron", "deprecated"), record("org.example/spam", "deleted")]});
    let expected = json!([{
        "id": "org.example/heron", "name": "heron", "description": "", "provider": "org.example", "kind": "mcp",
        "version": "1.2.0",
        "attributes": {"transport": "sse"}, "endpoint": "https://mcp.example/sse", "auth": "api_key",
        "deprecated": true,
    }]);
    assert_eq!(services(&alone("a.json", list.to_string())), expected);
}
