//! The names of well-known rules. They are those that LifeViewer, which shows the patterns on the forums, gives them.

/// Each name with its notation. Both are in lower case.
const NAMES: &[(&str, &str)] = &[
    ("life", "b3/s23"),
    ("conway", "b3/s23"),
    ("conwayslife", "b3/s23"),
    ("conwaylife", "b3/s23"),
    ("gameoflife", "b3/s23"),
    ("conwaysgameoflife", "b3/s23"),
    ("2x2", "b36/s125"),
    ("34life", "b34/s34"),
    ("amoeba", "b357/s1358"),
    ("anneal", "b4678/s35678"),
    ("coral", "b3/s45678"),
    ("daynight", "b3678/s34678"),
    ("dayandnight", "b3678/s34678"),
    ("diamoeba", "b35678/s5678"),
    ("dotlife", "b3/s023"),
    ("drighlife", "b367/s23"),
    ("drylife", "b37/s23"),
    ("eightlife", "b3/s238"),
    ("flock", "b3/s12"),
    ("highlife", "b36/s23"),
    ("honeylife", "b38/s238"),
    ("ironlife", "b36/s238"),
    ("lifewithoutdeath", "b3/s012345678"),
    ("lowdeath", "b368/s238"),
    ("maze", "b3/s12345"),
    ("mazectric", "b3/s1234"),
    ("morley", "b368/s245"),
    ("move", "b368/s245"),
    ("pedestrianlife", "b38/s23"),
    ("pseudolife", "b357/s238"),
    ("replicator", "b1357/s1357"),
    ("seeds", "b2/s"),
    ("serviettes", "b234/s"),
    // The rest are non-totalistic.
    ("glimmeringgarden", "b3-jknr4ity5ijk6i8/s23-a4city6c7c"),
    ("goatflock", "b2in3/s123a"),
    ("justfriends", "b2-a/s12"),
    ("klife", "b34n/s23"),
    ("leaplife", "b2n3/s23-q"),
    ("omosso", "b2k3acijr4ijqy6i7c/s2aek3ijnqr4it5n"),
    ("salad", "b2i34c/s2-i3"),
    ("silverlife", "b367/s2-i34q"),
    ("snowflakes", "b2ci3ai4c8/s02ae3eijkq4iz5ar6i7e"),
    ("tdrylife", "b37/s2-i34q"),
    ("teightlife", "b3/s2-i34q8"),
    ("thighlife", "b36/s2-i34q"),
    ("tlife", "b3/s2-i34q"),
    ("tpedestrianlife", "b38/s2-i34q"),
    ("wildseas", "b2c3-cekq4ikt5i8/s2-in3-acky4aijry5eiky6i"),
];

/// A name as the table has it, without spaces or punctuation.
fn letters_of(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect()
}

/// The notation for a name. Both are in lower case.
pub(super) fn notation_of(name: &str) -> Option<&'static str> {
    let letters = letters_of(name);
    let (_, notation) = NAMES.iter().find(|(known, _)| *known == letters)?;
    Some(notation)
}

/// The known name that an unknown one in lower case is most likely a mistyping of, if any is near enough.
pub(super) fn nearest_name(name: &str) -> Option<&'static str> {
    /// A mistyped name has at most one wrong, missing, extra or swapped letter in this many.
    const LETTERS_PER_MISTAKE: usize = 4;

    let letters = letters_of(name);
    let mistakes = |known: &str| strsim::osa_distance(&letters, known);
    let names = NAMES.iter().map(|&(known, _)| known);
    let near = names.filter(|known| mistakes(known) <= known.len() / LETTERS_PER_MISTAKE);
    near.min_by_key(|known| mistakes(known))
}
