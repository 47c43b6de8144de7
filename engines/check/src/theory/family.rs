use parlour_files::binary::Fact;

/// The positions that arise from a root when its sizes grow by fixed steps, again and again.
pub struct Family<'a> {
    /// About the root, and as many of the next as stand for all. After these, values and nimbers repeat,
    /// and lengths keep growing as they did.
    pub facts: Box<dyn Iterator<Item = Fact> + 'a>,
    /// What that takes on trust.
    pub lemmas: Vec<&'static str>,
}
