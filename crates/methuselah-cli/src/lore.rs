//! What the Life community already knows. It lives outside the library, where no search can reach it.

/// The names are those of Stephen Silver's Life Lexicon.
const OBJECTS: &[(&str, &str)] = &[];

/// How some methuselahs in LifeWiki's collection end, as `Measurement::fingerprint` gives it.
const ENDINGS: &[(u64, &str)] = &[];

pub fn object_name(apgcode: &str) -> Option<&'static str> {
    OBJECTS.iter().find(|object| object.0 == apgcode).map(|object| object.1)
}

pub fn relative(fingerprint: u64) -> Option<&'static str> {
    ENDINGS.iter().find(|ending| ending.0 == fingerprint).map(|ending| ending.1)
}
