//! Sheets and usage logs.

use jiff::tz::TimeZone;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Input, LIMIT, alone, each, read, refusal, seeded, services, warnings};

const CLEAN: &str = "name,description,category,price,parking,opened,zip\n\
    Crumb,\"Bread, cakes\",Food > Bakery,1250.5,true,2020-03-25,01234\nLoaf,Rolls,Food,3,false,2021-02-01,\n";

fn column(heading: &str, cells: &[&str]) -> (Value, Vec<String>) {
    let rows: String = cells.iter().map(|cell| format!("a\t{cell}\n")).collect();
    let reading = alone("a.tsv", format!("name\t{heading}\n{rows}"));
    (each(&each(&services(&reading), "attributes"), heading), warnings(&reading))
}

#[test]
fn extra_columns_become_typed_attributes() {
    let service = &services(&alone("a.csv", CLEAN))[0];
    assert_eq!(
        service["attributes"],
        json!({"price": 1250.5, "parking": true, "opened": "2020-03-25", "zip": "01234"})
    );
    assert_eq!(service["categories"], json!(["Food > Bakery"]));
}

#[test]
fn a_sheet_as_people_save_it_reads_like_the_clean_one() {
    let saved = "\u{feff}sep=;\r\nOur shops;;\r\n\r\n Service Name ;DESCRIPTION;Category;Price;Parking;Opened;ZIP;\r\n---;---\r\n\
        Crumb;Bread, cakes;Food > Bakery;1.250,50 €;Yes;25/03/2020;01234;\r\n;;;\r\nLoaf;Rolls;Food;3 €;NO;01/02/2021;N/A\r\nTotal;;;1.253,50 €\r\n";
    assert_eq!(services(&alone("A.CSV", saved)), services(&alone("a.csv", CLEAN)));
}

#[test]
fn a_workbook_reads_like_the_clean_sheet() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes for the reader").unwrap().write(1_000_000, 400, "far off").unwrap();
    let (sheet, dated) = (workbook.add_worksheet(), rust_xlsxwriter::Format::new().set_num_format("dd/mm/yyyy"));
    sheet.write(0, 1, "Our shops").unwrap().write_row(2, 1, CLEAN.lines().next().unwrap().split(',')).unwrap();
    sheet
        .write_row(3, 1, ["Crumb", "Bread, cakes", "Food > Bakery"])
        .unwrap()
        .write_row(5, 1, ["Loaf", "Rolls", "Food"])
        .unwrap();
    for (row, price, parking, day) in [(3, 1250.5, true, 43915), (5, 3.0, false, 44228)] {
        sheet
            .write(row, 4, price)
            .unwrap()
            .write(row, 5, parking)
            .unwrap()
            .write_with_format(row, 6, day, &dated)
            .unwrap();
    }
    sheet.write(3, 7, "01234").unwrap();
    let packed = workbook.save_to_buffer().unwrap();
    assert_eq!(services(&alone("upload", &packed)), services(&alone("a.csv", CLEAN)));
    let too_large = read(&Input::new("upload", &packed, packed.len() as u64)).unwrap_err();
    assert!(too_large.to_string().contains("imports.max_file_bytes"), "{too_large}");
}

#[test]
fn doubtful_cells_are_named_and_never_lost() {
    for (cells, values, warning) in [
        (&["1", "2", "ask"][..], json!([1.0, 2.0, "ask"]), "line 4: `fact`: kept as text: \"ask\" is not a number"),
        (&["1,234"], json!([1234.0]), "line 2: `fact`: \"1,234\" could be read two ways"),
        (
            &["01/02/2024"],
            json!(["01/02/2024"]),
            "line 2: `fact`: kept as text: \"01/02/2024\" could have the day or the month first",
        ),
        (&["3 SEPT 2024", "june 4, 2024", "Mart 5 2024"], json!(["2024-09-03", "2024-06-04", "Mart 5 2024"]), ""),
        (&["5 km", "7 kg"], json!(["5 km", "7 kg"]), ""),
        (&["(5)", "−1 000", "007"], json!(["(5)", "−1 000", "007"]), ""),
        (&["(5)", "−1 000"], json!([-5.0, -1000.0]), ""),
    ] {
        let (found, warnings) = column("fact", cells);
        assert_eq!(found, values);
        assert!(warnings.concat().starts_with(warning) && warnings.is_empty() == warning.is_empty(), "{warnings:?}");
    }
    assert_eq!(column("api_key", &["hush"]).0, json!([null]));
    assert_eq!(column("api_key", &["yes"]).0, json!([true]));
}

#[test]
fn rows_that_do_not_fit_are_reported() {
    let reading = alone("a.csv", "name,description\r\n\r\nCrumb,Bread, cakes\r\n,Nameless\r\nLoaf,Rolls\r\n");
    assert_eq!(each(&services(&reading), "name"), json!(["Loaf"]));
    let warnings = warnings(&reading);
    assert!(warnings[0].starts_with("line 3: skipped: it has 3 cells"), "{warnings:?}");
    assert_eq!(warnings[1], "line 4: skipped: it has no name");
    assert_eq!(
        refusal("a.csv", "name,description\nCrumb,\"Bread\nLoaf,Rolls\n"),
        "line 2: a quotation mark opens here and never closes"
    );
}

#[test]
fn logs_are_read_from_lines_and_rows_alike() {
    let expected = json!({
        "user": "7", "time": "2027-03-25T20:30:00-04:00", "service": "a",
        "context": {"city": "Leeds", "latitude": 53.8},
    });
    let zone = TimeZone::fixed(jiff::tz::offset(-4));
    for log in [
        expected.to_string().as_str(),
        r#"{"userId": 7, "timestamp": 1806021000, "service": "a", "city": "Leeds", "latitude": "53.8"}"#,
        "user,service,time,city,latitude\n7,a,2027-03-25 20:30:00-0400,Leeds,53.8",
        "User ID;Service;Date;Time;context.city;Latitude\n7;a;25.03.2027;8:30 PM;Leeds;53,8",
        "user,service,time,city,latitude\n7,a,\"Mar 26, 2027 00:30 UTC\",Leeds,53.8",
    ] {
        let reading = read(&Input { time_zone: Some(&zone), ..Input::new("stdin", log.as_bytes(), LIMIT) }).unwrap();
        assert_eq!(warnings(&reading), [""; 0]);
        assert_eq!(json!(reading.events[0].1), expected, "{log}");
    }
    let zoneless = alone("a.csv", "user,service,time\n7,a,2027-03-25 20:30");
    assert!(warnings(&zoneless)[0].contains("does not say its offset"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn grouped_amounts_keep_their_value(thousands in 1..999_u32, units in 0..999_u32, cents in 0..99_u32, style in 0..4_usize) {
        let (group, mark) = [(",", "."), (".", ","), (" ", ","), ("'", ".")][style];
        let exact: f64 = format!("{thousands}{units:03}.{cents:02}").parse().unwrap();
        prop_assert_eq!(column("price", &[&format!("{thousands}{group}{units:03}{mark}{cents:02}")]), (json!([exact]), vec![]));
    }

    #[test]
    fn any_text_survives_any_separator(text in "[a-z][a-z,;|\" \n]{0,20}[a-z]!", separator in prop::sample::select(b",;\t|".to_vec())) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["name", "description"]).and(writer.write_record(["Crumb", &text])).unwrap();
        prop_assert_eq!(&alone("a.csv", writer.into_inner().unwrap()).found[0].service.description, &text);
    }
}
