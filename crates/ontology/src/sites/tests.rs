//! The miner finds one main menu with its nesting however the page builds it, keeps boilerplate out, reads the task
//! form, and merges sites by their votes.

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::{Ontology, formats};

/// `[Men]` stands for a link.
fn html(markup: &str) -> String {
    markup.replace('[', "<a href='/to/somewhere'>").replace(']', "</a>")
}

fn site(markup: &str) -> Site {
    let mut site = Site::new("shop.example");
    site.add(Page::mine(&html(markup)).unwrap(), None);
    site
}

fn brief(items: &[Item]) -> String {
    let one = |item: &Item| match item.children.as_slice() {
        [] => item.label.clone(),
        children => format!("{}({})", item.label, brief(children)),
    };
    items.iter().map(one).join(", ")
}

#[track_caller]
fn check_menu(markup: &str, expected: &str) {
    assert_eq!(brief(&site(markup).items), expected);
}

#[track_caller]
fn check_fields(markup: &str, expected: &str) {
    let site = site(&format!("<nav>[Trains][Buses][Ferries]</nav>{markup}"));
    let fields = Item::walk(&site.items).flat_map(|(item, _)| &item.fields);
    assert_eq!(
        fields.map(|field| format!("{}{:?}", field.caption, field.choices)).join(", ").replace("[]", ""),
        expected
    );
}

#[test]
fn lists_nest_with_or_without_nav() {
    let menu = "<ul><li>[Tea]<ul><li>[Green]<li>[Black]</ul><li>[Coffee]<li>[Cocoa]<li>[Cups]</ul>";
    for wrapped in [format!("<nav>{menu}</nav>"), format!("<div id=topMenu>{menu}</div>"), menu.to_owned()] {
        check_menu(&wrapped, "Tea(Green, Black), Coffee, Cocoa, Cups");
    }
}

#[test]
fn a_mega_menu_nests_by_its_headings_and_loses_its_promotions() {
    check_menu(
        "<nav><ul><li><button>Men</button><div><h3>Shoes</h3><p>[Boots]<p>[All shoes]<h3>Coats</h3><p>[Parkas]\
         <div class=promo>[Meet the new boot]</div>[Extra 20% off]</div><li>[Women]<li>[Kids]</ul></nav>",
        "Men(Shoes(Boots), Coats(Parkas)), Women, Kids",
    );
}

#[test]
fn a_panel_elsewhere_belongs_to_the_button_that_opens_it() {
    check_menu(
        "<header><nav><button aria-controls=p>Loans</button>[Cards][Savings]</nav><div id=p>[Car][Student]</div></header>",
        "Loans(Car, Student), Cards, Savings",
    );
}

#[test]
fn a_mobile_copy_adds_only_its_submenus() {
    check_menu(
        "<header><nav class=main-nav>[Tea][Coffee][Cocoa][Cups]</nav></header>\
         <div class=mobile-menu><ul><li>[Tea]<ul><li><button>Back</button><li>[Green]</ul><li>[Coffee]<li>[Cocoa]</ul></div>",
        "Tea(Green), Coffee, Cocoa, Cups",
    );
}

#[test]
fn boilerplate_goes_with_all_below_it_but_its_lookalikes_stay() {
    check_menu(
        "<header>[Sign in]<div><ul><li>[Home]<li>[Books]<ul><li>[History]<li>[Home]</ul><li>[Bank accounts]<li>[Careers]\
         <li>[About us]<ul><li>[Offices]</ul><li>[Privacy screens]<li>[Privacy]</ul></div></header>\
         <footer><nav>[Alpha][Beta][Gamma][Delta][Epsilon]</nav></footer>",
        "Books(History, Home), Bank accounts, Privacy screens",
    );
}

#[test]
fn fields_get_their_captions_and_choices_with_or_without_a_form() {
    let fields = "<label for=a>From:</label><input id=a><table><tr><td>To *<td><input></table><input placeholder=Date>\
        <label>Class <select><option value=''>Choose<option>First<option>Standard</select></label>\
        <fieldset><legend>Trip</legend><label><input type=radio name=t>One way</label><input type=radio name=t> Return</fieldset>";
    for markup in [format!("<form>{fields}</form>"), fields.to_owned()] {
        check_fields(&markup, r#"From, To, Date, Class["First", "Standard"], Trip["One way", "Return"]"#);
    }
}

#[test]
fn search_sign_in_newsletter_and_contact_forms_are_no_task() {
    check_fields("<form><input name=q placeholder='What are you after?'></form>", "");
    check_fields("<form>Member number <input> PIN <input type=password></form>", "");
    check_fields("<form>Your address <input type=email></form>", "");
    check_fields("<form>Name <input> Company <input> Town <input> Question <textarea></textarea></form>", "");
}

#[test]
fn a_form_belongs_to_the_entry_that_it_is_named_after() {
    let site = site("<nav>[Trains][Buses][Ferries]</nav><h2>Find buses</h2><form>From <input> To <input></form>");
    assert_eq!(site.items.iter().map(|item| item.fields.len()).collect_vec(), [0, 2, 0]);
}

#[test]
fn pages_without_topics_say_why() {
    let error = |markup: &str| Page::mine(&html(markup)).unwrap_err();
    assert_eq!(error("<div id=root></div><script src=app.js></script>"), PageError::ScriptOnly);
    assert_eq!(
        error("<title>404 Not Found</title><nav>[A b][C d][E f]</nav>"),
        PageError::ErrorPage("404 Not Found".into())
    );
    assert_eq!(error("<p>Just a few words."), PageError::NothingFound);
    assert_eq!(error(&"<div>".repeat(200_000)), PageError::TooComplex);
    assert_eq!(error(&format!("<table>{}", "<div>".repeat(200_000))), PageError::TooComplex);
}

/// Merges sites given as `Parent > Child, ...`, and lists the links as `Parent > Child (sites)`.
fn merged(sites: &[&str]) -> Vec<String> {
    let item = |path: &str| {
        let leaf_first = path.rsplit(" > ").map(|label| Item { label: label.to_owned(), ..Item::default() });
        leaf_first.reduce(|child, parent| Item { children: vec![child], ..parent })
    };
    let site = |(number, paths): (usize, &&str)| Site {
        name: number.to_string(),
        items: Item::united(paths.split(", ").filter_map(item)),
    };
    let graph = Ontology::new(merge(&sites.iter().enumerate().map(site).collect_vec()));
    let line = |row: formats::Row| {
        let parent = row.parent.map(|parent| format!("{} > ", graph.topic(parent).label)).unwrap_or_default();
        format!("{parent}{} ({})", graph.topic(row.topic).label, graph.topic(row.topic).sources.len())
    };
    formats::rows(&graph).map(line).collect()
}

#[test]
fn synonyms_join_under_the_commonest_wording() {
    let sites = [
        "Ladies > Jackets and coats, Autos",
        "Women > Women's Coats & Jackets, Cars",
        "Shop Women > Coats & Jackets, Cars",
    ];
    assert_eq!(merged(&sites), ["Women (3)", "Women > Coats & Jackets (3)", "Cars (3)"]);
}

#[test]
fn the_less_supported_link_of_a_cycle_is_broken() {
    let sites = ["Garden > Tools > Saws", "Garden > Tools > Saws", "Garden > Saws > Tools"];
    assert_eq!(merged(&sites), ["Garden (3)", "Garden > Tools (3)", "Tools > Saws (3)", "Garden > Saws (3)"]);
}

#[test]
fn among_many_sites_a_lone_brand_goes_and_a_lone_plain_word_stays() {
    let sites = [
        "Shoes > Clogs, Zorbex > Shoes, Shoes > Lifestyle",
        "Shoes > Best sellers > Boots",
        "Shoes > Boots",
        "Shoes > Zorbex Air",
    ];
    assert_eq!(merged(&sites), ["Shoes (4)", "Shoes > Boots (2)", "Shoes > Clogs (1)"]);
}

#[test]
fn short_option_lists_become_topics() {
    let site = site(
        "<nav>[Rooms][Tours][Cars]</nav><h2>Rooms</h2><form>Kind <select><option>Cabin<option>Tent<option>Careers</select>\
        Guests <select><option>1<option>2</select></form>",
    );
    let links = merge(&[site]).links.into_iter().map(|(parent, child)| format!("{parent} {child}")).collect_vec();
    assert_eq!(links, ["room cabin", "room tent"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..Default::default() })]

    #[test]
    fn tag_soup_never_yields_boilerplate_or_a_cycle(pieces in prop::collection::vec(prop::sample::select(&[
        "<nav>", "</nav>", "<ul>", "</ul>", "<li>", "<div id=p>", "</div>", "<h2>", "</h2>", "<form>", "<input>", "<table>",
        "<select><option>", "<button aria-controls=p>", "</button>", "[Tea]", "[Cups]", "[Careers]", "[Sign in]", "Café ",
    ][..]), 0..60)) {
        let mut site = Site::new("soup");
        if let Ok(page) = Page::mine(&html(&pieces.concat())) {
            site.add(page, None);
        }
        prop_assert!(Item::walk(&site.items).all(|(item, _)| !["Careers", "Sign in", ""].contains(&item.label.as_str())));
        prop_assert!(merge(&[site]).break_cycles().is_empty());
    }
}
