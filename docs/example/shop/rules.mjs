// How the shop is searched, on a server or in the page: one hit for each product, and the popular ones a little higher.
export const RULES = { search: { distinct: 'product', boost: { popularity: 1 } } };
