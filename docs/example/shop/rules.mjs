// How the shop is searched, on a server or in the page.
export const RULES = {
  // All that a visitor may read, and may filter, count and sort by.
  select: ['title', 'description', 'category', 'colour', 'price', 'inStock'],
  filterable: ['category', 'brand', 'colour', 'price', 'inStock', 'popularity'],
  // One hit for each product, with its matching colours. The popular ones stand a little higher.
  search: { distinct: { field: 'product', limit: 12 }, boost: { popularity: 1 }, corrections: true },
};
