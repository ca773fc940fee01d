//! What agents use: MCP over both transports, and Agentic Resource Discovery.

mod ard;
mod mcp;

use signpost_test_support::{Signpost, json, stays};

/// Places to stay, one shipping API and one payroll API.
fn installation() -> Signpost {
    let track = json!({"name": "trackParcel", "description": "Track a parcel.", "method": "GET", "path": "/parcels/{code}",
                       "inputs": [{"name": "code", "in": "path", "type": "string", "required": true}]});
    let mut services = stays(24);
    services.push(
        json!({"id": "acme/ship it", "name": "Ship It", "description": "Send and track parcels.", "auth": "api_key",
                         "categories": ["Shipping"], "endpoint": "https://ship.example", "operations": [track]}),
    );
    services.push(json!({"id": "payday", "name": "Payday", "description": "Pay salaries.", "categories": ["Payroll"]}));
    Signpost::keywords_only().with_services(&services)
}
