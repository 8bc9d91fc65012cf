import { stopwords as english } from '@orama/stopwords/english';
import { stopwords as russian } from '@orama/stopwords/russian';

export const STOP_WORDS = { english: new Set(english), russian: new Set(russian) };

export function contentWords(query, language) {
  return (query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !STOP_WORDS[language].has(word));
}
