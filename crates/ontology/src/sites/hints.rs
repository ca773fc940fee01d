//! What an element's tag, role and class names suggest about its part in the page.

use dom_query::Element;
use rustc_hash::FxHashMap;
use signpost_language::words;

bitflags::bitflags! {
    /// A set of suggestions.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Hints: u32 {
        /// A `<nav>` element, or one with that role.
        const LANDMARK = 1;
        const MENU = 1 << 1;
        const PRIMARY = 1 << 2;
        const SUBMENU = 1 << 3;
        const HEADER = 1 << 4;
        const FOOTER = 1 << 5;
        const CONTENT = 1 << 6;
        const MOBILE = 1 << 7;
        /// Side bars and the small links above the main menu.
        const SECONDARY = 1 << 8;
        /// Filters and sorting for a list of results.
        const FILTER = 1 << 9;
        /// Breadcrumbs, carts, cookie banners and other parts that are never about the task.
        const CHROME = 1 << 10;
        const PROMOTION = 1 << 11;
        const HEADING = 1 << 12;
        /// Descriptions, badges and other text that accompanies a label.
        const NOTE = 1 << 13;
        /// Icons and text for screen readers.
        const UNSEEN = 1 << 14;
        const HIDDEN = 1 << 15;
        const CURRENT = 1 << 16;
        /// An entry of a list.
        const ENTRY = 1 << 17;
        const DIALOG = 1 << 18;
    }
}

impl Hints {
    /// `known` remembers the hints of each class name, since pages repeat them thousands of times.
    pub fn of(element: &Element, known: &mut FxHashMap<String, Self>) -> Self {
        let mut recall = |name: &str| match known.get(name) {
            Some(hints) => *hints,
            None => *known.entry(name.to_owned()).or_insert(of_name(name)),
        };
        let mut hints = of_tag(&element.name.local);
        for attribute in &element.attrs {
            let value: &str = &attribute.value;
            hints |= match &*attribute.name.local {
                "class" | "id" | "data-testid" => value.split_whitespace().map(&mut recall).collect(),
                "aria-label" if &*element.name.local == "nav" => of_name(&format!("{value} nav")),
                "role" => of_role(value),
                "hidden" => Self::HIDDEN,
                "style" if value.replace(' ', "").contains("display:none") => Self::HIDDEN,
                "aria-current" if value != "false" => Self::CURRENT,
                _ => Self::empty(),
            };
        }
        hints
    }
}

fn of_tag(tag: &str) -> Hints {
    match tag {
        "nav" => Hints::LANDMARK | Hints::MENU,
        "header" => Hints::HEADER,
        "footer" => Hints::FOOTER,
        "main" | "article" => Hints::CONTENT,
        "aside" => Hints::SECONDARY,
        "li" | "details" => Hints::ENTRY,
        "dt" | "legend" | "strong" | "b" => Hints::HEADING,
        "small" => Hints::NOTE,
        "dialog" => Hints::DIALOG,
        custom if custom.contains('-') => of_name(custom),
        _ => Hints::empty(),
    }
}

fn of_role(role: &str) -> Hints {
    match role {
        "navigation" => Hints::LANDMARK | Hints::MENU,
        "menubar" => Hints::MENU | Hints::PRIMARY,
        "menu" => Hints::MENU,
        "banner" => Hints::HEADER,
        "contentinfo" => Hints::FOOTER,
        "main" => Hints::CONTENT,
        "complementary" => Hints::SECONDARY,
        "heading" => Hints::HEADING,
        "dialog" => Hints::DIALOG,
        _ => Hints::empty(),
    }
}

/// The hints in one class name or id, such as `site-header__mainNav`.
fn of_name(name: &str) -> Hints {
    // Conditional utility classes and state flags say nothing about what the element is.
    if name.contains([':', '[']) || ["has-", "no-", "with-", "not-"].iter().any(|flag| name.starts_with(flag)) {
        return Hints::empty();
    }
    let words = words::split(name);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let ends_with = |wanted: &[&str]| words.last().is_some_and(|word| wanted.contains(&word.as_str()));
    let joined = words.concat();
    let spells = |wanted: &[&str]| wanted.iter().any(|part| joined.contains(part));
    let is = |wanted: &[&str]| wanted.contains(&joined.as_str());
    let menu = spells(&["menu", "navig", "navbar"])
        || words.iter().any(|word| word.starts_with("nav") || word.ends_with("nav"));
    let rules = [
        (menu, Hints::MENU),
        (menu && spells(&["main", "primary", "mega"]), Hints::PRIMARY),
        (has(&["sub", "subnav", "children", "panel"]) || spells(&["submenu", "dropdown", "flyout"]), Hints::SUBMENU),
        (has(&["header", "masthead", "hdr"]), Hints::HEADER),
        (spells(&["footer"]) || has(&["foot", "ftr"]), Hints::FOOTER),
        (is(&["content", "maincontent"]), Hints::CONTENT),
        (spells(&["mobile", "offcanvas", "hamburger", "drawer", "slideout", "pushmenu", "spmenu"]), Hints::MOBILE),
        (
            spells(&["sidebar", "sidenav", "sidemenu", "leftnav", "utility", "topbar", "toplinks", "eyebrow"]),
            Hints::SECONDARY,
        ),
        (
            menu && has(&["secondary", "util", "user", "meta", "aux", "left", "local", "quick", "section", "vertical"]),
            Hints::SECONDARY,
        ),
        (has(&["filter", "filters", "facet", "facets", "refinement", "refinements", "sort", "sorter"]), Hints::FILTER),
        (spells(&["breadcrumb", "pagination", "minicart", "onetrust", "newsletter", "localization"]), Hints::CHROME),
        (has(&["pager", "social", "cookie", "consent", "cart", "basket", "language", "languages"]), Hints::CHROME),
        (has(&["currency", "locale", "skip", "toc", "announcement"]) || ends_with(&["logo"]), Hints::CHROME),
        (
            has(&["promo", "promos", "promotion", "teaser", "callout", "advert", "carousel", "slideshow"]),
            Hints::PROMOTION,
        ),
        (ends_with(&["title", "heading", "header", "headline", "head", "subtitle", "subheading"]), Hints::HEADING),
        (is(&["fontbold", "fontsemibold", "fwbold"]), Hints::HEADING),
        (
            has(&["description", "desc", "badge", "tooltip", "hint", "error", "count", "tagline", "subtext"]),
            Hints::NOTE,
        ),
        (
            spells(&["sronly", "visuallyhidden", "screenreader", "offscreen", "elementinvisible", "showforsr"]),
            Hints::UNSEEN,
        ),
        (spells(&["materialicons", "materialsymbols", "assistive"]), Hints::UNSEEN),
        (is(&["hidden", "hide", "dnone"]), Hints::HIDDEN),
        (has(&["active", "current", "selected"]), Hints::CURRENT),
        (has(&["modal", "popup", "lightbox"]), Hints::DIALOG),
    ];
    rules.into_iter().filter(|(holds, _)| *holds).map(|(_, hint)| hint).collect()
}
