//! The name that a mistyped one was probably meant to be.

/// Longer than any name that is typed by hand; comparing takes quadratic time.
const LONGEST: usize = 64;

/// The candidate nearest to `name`, if one is near enough to be a slip of the hand.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST {
        return None;
    }
    let fold = |name: &str| name.to_lowercase().replace('_', "");
    let folded = fold(name);
    let allowed = (name.chars().count() + 1) / 3;
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len() <= LONGEST)
        .map(|candidate| (strsim::osa_distance(&folded, &fold(candidate)), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, other)| (distance, strsim::osa_distance(name, other), other))
        .map(|(_, candidate)| candidate)
}
