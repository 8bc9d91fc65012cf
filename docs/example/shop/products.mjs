// An invented catalogue, the same on every run. Each colour of a product is a document of its own.
const BRANDS = [
  'Alderwick',
  'Brightmoor',
  'Castellan',
  'Dunmere',
  'Eskvale',
  'Fernhollow',
  'Gallowtree',
  'Harrowby',
  'Ísafold',
  'Juniper & Reed',
];
const MODELS = ['One', 'Studio', 'Mini', 'Classic', 'Pro', 'Go', 'Nord'];
const COLOURS = ['Black', 'White', 'Navy', 'Olive', 'Coral', 'Silver'];

/** By category: a name, a typical price, and what may be said of it. */
const KINDS = {
  Audio: [
    ['wireless headphones', 140, ['Noise cancelling', 'A thirty-hour battery', 'Folds flat for travel']],
    ['portable speaker', 70, ['Waterproof', 'Pairs with a second one for stereo', 'Plays all day on one charge']],
    ['turntable', 220, ['A belt drive', 'The preamp is built in', 'Comes with a dust cover']],
  ],
  Kitchen: [
    ['electric kettle', 55, ['Five temperatures', 'Keeps warm for an hour', 'A quiet boil']],
    ['cafetière', 28, ['Heatproof glass', 'Makes eight cups of coffee', 'A double steel filter']],
    ['coffee grinder', 95, ['Conical burrs', 'Forty settings, from espresso to filter', 'Easy to clean']],
  ],
  Office: [
    ['desk lamp', 60, ['A wireless charging pad in the base', 'Dims smoothly', 'Warm or cool light']],
    ['mechanical keyboard', 110, ['Quiet keys', 'Wireless, with three computers at once', 'Backlit']],
    ['monitor stand', 40, ['Holds up to 20 kg', 'A groove for cables', 'Solid oak and steel']],
  ],
  Outdoors: [
    ['hiking backpack', 85, ['Holds 30 litres', 'A waterproof cover', 'A ventilated back']],
    ['water bottle', 22, ['Cold for a day, hot for twelve hours', 'Never leaks', 'Fits a bicycle cage']],
    ['camping lantern', 35, ['A rechargeable battery', 'A red light for the night', 'Hangs or stands']],
  ],
};

let seed = 1;
/** A whole number below `limit`, from the Park-Miller generator. */
function below(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

function variantsOf(category, [kind, typicalPrice, features], brand) {
  const title = `${brand} ${MODELS[below(MODELS.length)]} ${kind}`;
  const omitted = below(features.length);
  const description = `${features.filter((_, at) => at !== omitted).join('. ')}. Guaranteed for ${2 + below(4)} years.`;
  const price = (100 * Math.round((typicalPrice * (60 + below(100))) / 100) - 10) / 100;
  const first = below(COLOURS.length);
  const colours = Array.from({ length: 2 + below(3) }, (_, at) => COLOURS[(first + at) % COLOURS.length]);
  return colours.map((colour) => ({
    id: `${title}, ${colour}`,
    product: title,
    title,
    description,
    category,
    brand,
    colour,
    price,
    inStock: below(5) > 0,
    popularity: below(30) ** 2,
  }));
}

export const products = Object.entries(KINDS).flatMap(([category, kinds]) =>
  kinds.flatMap((kind) => BRANDS.flatMap((brand) => variantsOf(category, kind, brand))),
);
