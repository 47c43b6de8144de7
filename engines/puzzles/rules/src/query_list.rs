use std::ops::Range;

/// A weighing or a guess, as numbers that its puzzle gives a meaning.
pub type Query = Vec<u32>;

/// The queries in one block of a [`QueryList`].
pub const LANES: usize = 64;

/// A byte for each query of a block. Loops over these compile to vector code.
pub type Lanes = [u8; LANES];

/// Queries of one length, stored by columns so that a whole block is answered at once.
///
/// ```
/// # use parlour_puzzle_rules::QueryList;
/// let mut list = QueryList::new(2, 0);
/// list.push(&[3, 1]);
/// assert_eq!((list.count(), list.query(0)), (1, vec![3, 1]));
/// ```
#[derive(Clone, Debug)]
pub struct QueryList {
    length: usize,
    columns: usize,
    count: usize,
    is_complete: bool,
    blocks: Vec<Lanes>,
}

impl QueryList {
    /// An empty list for queries of `length` numbers. Each is followed by `notes` more, in which
    /// the puzzle keeps whatever speeds its replies.
    pub fn new(length: usize, notes: usize) -> Self {
        Self { length, columns: length + notes, count: 0, is_complete: true, blocks: Vec::new() }
    }

    /// Marks the list as one that leaves out queries which may be better.
    #[must_use]
    pub fn partial(self) -> Self {
        Self { is_complete: false, ..self }
    }

    /// Adds a query, followed by its notes.
    pub fn push(&mut self, row: &[u8]) {
        let (block, lane) = (self.count / LANES, self.count % LANES);
        self.blocks.resize((block + 1) * self.columns, [0; LANES]);
        for (column, &number) in self.blocks[block * self.columns..].iter_mut().zip(row) {
            column[lane] = number;
        }
        self.count += 1;
    }

    /// The queries at the places that pass `keep`.
    #[must_use]
    #[doc(hidden)]
    pub fn filtered(&self, mut keep: impl FnMut(usize) -> bool) -> Self {
        let mut kept = Self { count: 0, blocks: Vec::new(), ..*self };
        for index in (0..self.count).filter(|&index| keep(index)) {
            kept.push(&self.row(index).collect::<Vec<_>>());
        }
        kept
    }

    /// Whether no query that matters is left out.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// How many queries there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// How many blocks they fill.
    #[doc(hidden)]
    pub fn block_count(&self) -> usize {
        self.count.div_ceil(LANES)
    }

    /// The places of a block's queries.
    #[doc(hidden)]
    pub fn indices(&self, block: usize) -> Range<usize> {
        block * LANES..self.count.min((block + 1) * LANES)
    }

    /// The columns of a block: first the queries' own, then the notes. Spare lanes hold 0.
    #[inline]
    #[doc(hidden)]
    pub fn columns(&self, block: usize) -> &[Lanes] {
        &self.blocks[block * self.columns..][..self.columns]
    }

    /// The query at a place.
    pub fn query(&self, index: usize) -> Query {
        self.row(index).take(self.length).map(u32::from).collect()
    }

    fn row(&self, index: usize) -> impl Iterator<Item = u8> {
        self.columns(index / LANES).iter().map(move |column| column[index % LANES])
    }
}
