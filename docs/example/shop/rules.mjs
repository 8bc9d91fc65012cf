// How the shop is searched, on a server or in the page.
export const RULES = {
  // All that a visitor may read, and may filter, count and sort by.
  select: ['title', 'description', 'colour', 'colours', 'price', 'inStock'],
  filterable: ['category', 'brand', 'colour', 'price', 'inStock', 'popularity'],
  // One hit for each product, and the popular ones a little higher.
  search: { distinct: 'product', boost: { popularity: 1 } },
};
