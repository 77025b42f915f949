// Part of a statement: whether `item` has all of $words.
all(word IN $words WHERE toLower(item.text) CONTAINS word.typed
  OR size(word.terms) > 0 AND all(term IN word.terms WHERE ' ' + item.terms + ' ' CONTAINS term))
