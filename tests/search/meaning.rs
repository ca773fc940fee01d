//! Goals that share no word with the service they want.

use signpost_language::embedding::Embedder;
use signpost_test_support::{Signpost, Value, ids, json};

use crate::{search, service, why};

fn catalog() -> Vec<Value> {
    let operations = json!([
        {"name": "listStations", "description": "Lists measuring stations"},
        {"name": "getPrecipitation", "description": "Expected showers and snowfall for the coming days"},
        {"name": "getSunrise", "description": "Times of dawn and dusk"},
    ]);
    vec![
        service("cars", "Wheels", "Rent a car by the day"),
        service("stays", "Pillow", "Book a hotel room"),
        service("food", "Crumb", "Order bread and cakes from a bakery"),
        json!({"id": "sky", "name": "Skyward", "description": "Weather forecasts", "operations": operations}),
    ]
}

#[test]
fn the_model_finds_the_service_and_its_operation() {
    let server = Signpost::with_model().with_services(&catalog()).serve();
    let found = search(&server.admin(), "is it going to rain");
    assert_eq!((ids(&found)[0], &found["match"]), ("sky", &json!("good")));
    assert_eq!(found["services"][0]["operations"][0]["name"], "getPrecipitation");

    let both = search(&server.admin(), "I need somewhere to sleep. After that I have to hire a vehicle.");
    assert!(ids(&both)[..2].contains(&"stays") && ids(&both)[..2].contains(&"cars"), "{both}");
}

#[test]
fn concepts_reach_words_that_the_catalog_lacks() {
    let signpost = Signpost::keywords_only().with_services(&catalog());
    let server = signpost.serve();
    for (goal, id, reason) in [("an automobile", "cars", "“car”"), ("a motel", "stays", "“hotel”")] {
        let found = search(&server.admin(), goal);
        assert_eq!(ids(&found), [id]);
        assert!(why(&found["services"][0]).contains(reason), "{found}");
    }
    drop(server);
    let plain = signpost.env("SIGNPOST_SEARCH__EXPAND", "false").serve();
    assert_eq!(search(&plain.admin(), "an automobile")["match"], "none");
}

#[test]
fn the_encoder_agrees_with_the_full_model() {
    // Importing fetches the model if it is not there yet.
    Signpost::with_model().with_services(&catalog());
    let embedder = Embedder::load(&dirs::cache_dir().unwrap().join("signpost/all-MiniLM-L6-v2")).unwrap();
    let too_long = "Reserve a room at an inn. ".repeat(40);
    // Each text's similarity to those above it, by onnxruntime on the model before it was quantised.
    let texts: [(&str, &[f32]); 8] = [
        ("book a hotel", &[]),
        ("somewhere to sleep tonight", &[0.299]),
        ("Café menus, 天気予報", &[0.292, 0.223]),
        ("is it going to rain", &[0.111, 0.261, 0.063]),
        ("send an invoice to a customer", &[0.116, 0.004, 0.041, 0.098]),
        ("listStations. Lists measuring stations", &[0.115, 0.012, 0.134, 0.014, 0.052]),
        ("track a parcel that has not arrived", &[-0.012, -0.050, 0.038, 0.039, 0.272, 0.135]),
        (&too_long, &[0.394, 0.167, 0.106, -0.002, -0.063, 0.185, -0.075]),
    ];
    let (vectors, mut errors) = (texts.map(|(text, _)| embedder.embed(text)), Vec::new());
    for (vector, (_, expected)) in vectors.iter().zip(texts) {
        errors
            .extend(vectors.iter().zip(expected).map(|(above, expected)| (vector.similarity(above) - expected).abs()));
    }
    let mean = errors.iter().sum::<f32>() / errors.len() as f32;
    // With the quantised model onnxruntime itself errs by 0.009 on average here, and by 0.034 at most.
    assert!(mean < 0.015 && errors.iter().all(|error| *error < 0.04), "a mean of {mean} in {errors:?}");
}

#[test]
fn a_place_does_not_outweigh_what_a_short_goal_asks_for() {
    let mut services = catalog();
    services.push(service("transit", "Maple Transit", "Canadian streetcar and subway times for Ontario"));
    let server = Signpost::with_model().with_services(&services).serve();
    assert_eq!(ids(&search(&server.admin(), "somewhere to stay in Toronto"))[0], "stays");
    assert_eq!(search(&server.admin(), "qwzx vbn")["match"], "none");
}
