import { expect, it } from 'vitest';
import { Reach } from '../../src/analysis/constants.js';
import { overlapOf } from '../../src/analysis/word-match.js';
import { isForm } from '../../src/query/words/forms.js';
import { EVERY_LANGUAGE, Language } from '../../src/query/words/function-words.js';
import { inflectionsOf as inflectionsIn } from '../../src/query/words/inflections.js';

const inflectionsOf = (word) => inflectionsIn(word, EVERY_LANGUAGE | Language.any);

const pairs = (...lines) => lines.flatMap((line) => line.split(' ').map((pair) => pair.split(':')));

it.each(
  pairs(
    'tea:teas run:running box:boxes use:used shown:shows toys:toy city:cities make:making cells:cellular tumor:tumour',
    'tag:tage liegt:liegen gutem:guter jeu:jeux rosa:rose toman:tomar lago:laghi dom:domu yol:yollar goz:gozler',
    'дом:дома книгу:книга новый:новых знал:знать λογοσ:λογου νεο:νεοσ كتب:كتبت',
  ),
)('takes %s and %s for forms of one word', (typed, other) => {
  expect(isForm(typed, other)).toBe(true);
});

it.each(
  pairs(
    'tea:team tea:tear car:card car:cart car:carpet bee:beer pas:pass pan:panda top:topic team:tea',
    'lamp:lamb mail:main cart:card coat:coal bean:bear gold:golf clean:clear steal:steam cart:care ring:rinse',
    'кот:котлета стол:стоп',
  ),
)('keeps %s apart from %s', (typed, other) => {
  expect(isForm(typed, other)).toBe(false);
});

it.each(
  pairs(
    'boxes:box buses:bus tomatoes:tomato running:run cutting:cut stopped:stop adding:add falling:fall used:use',
    'fixed:fix trying:try dying:die seeing:see going:go mares:mar reyes:rey jeux:jeu katten:kat uhren:uhr',
    'домами:дом водой:вода كتابها:كتاب',
  ),
)('leads from %s to its base word, %s', (word, base) => {
  expect(inflectionsOf(word)).toContain(base);
});

it.each(
  pairs(
    'babies:baby dried:dry baking:bake using:use knives:knife wolves:wolf tvs:tv luces:luz chevaux:cheval',
    'leoes:leao paes:pao homens:homem bomen:boom dozen:doos huizen:huis brieven:brief laghi:lago amiche:amica گلها:گل',
  ),
)('links %s and %s both ways', (form, base) => {
  expect(inflectionsOf(form)).toContain(base);
  expect(inflectionsOf(base)).toContain(form);
});

it.each(
  pairs(
    'thing:the the:thing string:str ring:r his:hi bus:bu as:a is:i uses:us caring:car hoping:hop herring:her',
    'shed:she seed:see saves:safe caves:cafe cares:car wines:win beans:beam guns:gum token:took kitten:kit does:dao',
  ),
)('does not lead from %s to %s', (word, other) => {
  expect(inflectionsOf(word)).not.toContain(other);
});

it('lets every form of a short word through the sieve of the engines', () => {
  const letters = ['', ...'abcdefghijklmnopqrstuvwxyz'];
  const endings = letters.flatMap((a) => letters.flatMap((b) => letters.map((c) => a + b + c)));
  const forms = ['cat', 'bee', 'jeu', 'cow', 'lag', 'gibt', 'runs', 'rosa'].flatMap((typed) =>
    [...new Set(endings)].map((ending) => [typed, typed.slice(0, 3) + ending]).filter((pair) => isForm(...pair)),
  );
  expect(forms).toContainEqual(['cat', 'catted']);
  expect(forms.filter(([typed, other]) => !overlapOf(typed, other, Reach.forms))).toEqual([]);
});
