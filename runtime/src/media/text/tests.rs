use super::*;

const STYLE: Style = Style { font: 0, size: 1.0, spacing: 10, room: None, align: 0 };

fn clusters(fonts: &mut Fonts, text: &str) -> Vec<u32> {
    fonts.lay_out(text, &STYLE, &[]).glyphs.iter().map(|glyph| glyph.cluster).collect()
}

#[test]
fn every_ascii_glyph_of_the_course_stays_in_its_box() {
    let manifest = Manifest { is_plain: true, ..Manifest::default() };
    let mut fonts = Fonts::new(&manifest);
    for character in '!'..='~' {
        let glyph = fonts.lay_out(&character.to_string(), &STYLE, &[]).glyphs[0];
        let outline = fonts.fonts[0].outline(glyph.id.unwrap().into(), Some(glyph.advance));
        let zeno::Bounds { min, max } = zeno::bounds(&outline, zeno::Fill::NonZero, None);
        let is_inside = glyph.is_fitted && min.x >= 0.0 && max.x <= glyph.advance;
        assert!(is_inside && min.x < max.x && min.y >= -34.0 && max.y <= 120.0, "{character}");
        assert!(character != 'E' || max.y.round() == 100.0);
    }
}

#[test]
fn the_bundled_fonts_have_accents_and_other_alphabets() {
    let fonts = BUNDLED.map(|file| Font::new(file).unwrap());
    assert!(fonts.iter().all(|font| "éñüßçøŁžőΩЖ€".chars().all(|character| font.has(character))));
    assert_eq!(fonts.map(|font| font.pixel_height), [None, Some(7)]);
}

#[test]
fn the_table_of_pairs_agrees_with_the_shaper() {
    let manifest = Manifest::default();
    let (mut fonts, mut random) = (Fonts::new(&manifest), fastrand::Rng::with_seed(19));
    for round in 0..600 {
        let text: String =
            (0..random.usize(..30)).map(|_| char::from(random.u8(11..128))).collect();
        let font = round % 2;
        let quickly = fonts
            .lay_out(&text, &Style { font: BUNDLED_HANDLES[font], ..STYLE }, &[])
            .glyphs
            .clone();
        assert_eq!(
            quickly,
            fonts.shaper.shape_anew(&fonts.fonts, &[font as u16], &text, false),
            "{text:?}"
        );
    }
}

#[test]
fn letters_that_run_to_the_left_are_reversed_but_numbers_are_not() {
    let manifest = Manifest::default();
    let mut fonts = Fonts::new(&manifest);
    assert_eq!(clusters(&mut fonts, "a \u{5d0}\u{5d1} b"), [0, 1, 4, 2, 6, 7]);
    assert_eq!(clusters(&mut fonts, "\u{5d0}\u{5d1} 12!"), [7, 5, 6, 4, 2, 0]);
}

#[test]
fn wrapping_loses_only_spaces_and_keeps_to_its_room() {
    const PIECES: [&str; 10] =
        ["a", "word", " ", "  ", "-", "\n", "門", "。", "o\u{302}", "\u{5d0}"];
    let manifest = Manifest::default();
    let (mut fonts, mut random) = (Fonts::new(&manifest), fastrand::Rng::with_seed(20));
    for _ in 0..2000 {
        let text: String =
            (0..random.usize(..25)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let width = random.f64() * 900.0 + 150.0;
        let layout = fonts.lay_out(&text, &Style { room: Style::room(width), ..STYLE }, &[]);
        let lines: Vec<_> =
            layout.lines.iter().map(|line| text[line.bytes.clone()].to_owned()).collect();
        assert_eq!(lines.concat().replace(' ', ""), text.replace([' ', '\n'], ""));
        for line in lines {
            // Kerning across a break is lost, which can add a little.
            let end = fonts.lay_out(line.trim_matches(' '), &STYLE, &[]).end(0.0);
            assert!(
                end <= width + 10.0 && !line.starts_with('\u{302}'),
                "{line:?} of {text:?} in {width}"
            );
        }
    }
}
